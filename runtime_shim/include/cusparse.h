// cuSPARSE: sparse matrices in the CSR, CSC and COO formats. Valid C and C++.
// Only the routines that cuport has are declared. docs/libraries.md lists them.
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stddef.h>
#include <stdint.h>

#define CUSPARSEAPI
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 3
#define CUSPARSE_VER_BUILD 0
#define CUSPARSE_VERSION 12603

// clang-format off
typedef enum {
  CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_ALLOC_FAILED,
  CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_MAPPING_ERROR,
  CUSPARSE_STATUS_EXECUTION_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR,
  CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, CUSPARSE_STATUS_ZERO_PIVOT,
  CUSPARSE_STATUS_NOT_SUPPORTED, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES
} cusparseStatus_t;
typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC } cusparseAction_t;
typedef enum {
  CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_MATRIX_TYPE_SYMMETRIC, CUSPARSE_MATRIX_TYPE_HERMITIAN,
  CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;
typedef enum { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER } cusparseFillMode_t;
typedef enum { CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT } cusparseDiagType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum {
  CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE,
  CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} cusparseOperation_t;
typedef enum { CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN } cusparseDirection_t;
typedef enum { CUSPARSE_SOLVE_POLICY_NO_LEVEL, CUSPARSE_SOLVE_POLICY_USE_LEVEL } cusparseSolvePolicy_t;
typedef enum { CUSPARSE_FORMAT_CSR = 1, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO } cusparseFormat_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE } cusparseSpMatAttribute_t;

typedef enum { CUSPARSE_CSR2CSC_ALG_DEFAULT = 1, CUSPARSE_CSR2CSC_ALG1 = 1 } cusparseCsr2CscAlg_t;
typedef enum { CUSPARSE_SPARSETODENSE_ALG_DEFAULT } cusparseSparseToDenseAlg_t;
typedef enum { CUSPARSE_DENSETOSPARSE_ALG_DEFAULT } cusparseDenseToSparseAlg_t;
typedef enum {
  CUSPARSE_SPMV_ALG_DEFAULT, CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2,
  CUSPARSE_SPMV_COO_ALG2,
  // The names before CUDA 12.
  CUSPARSE_MV_ALG_DEFAULT = 0, CUSPARSE_COOMV_ALG, CUSPARSE_CSRMV_ALG1, CUSPARSE_CSRMV_ALG2
} cusparseSpMVAlg_t;
typedef enum {
  CUSPARSE_SPMM_ALG_DEFAULT, CUSPARSE_SPMM_COO_ALG1, CUSPARSE_SPMM_COO_ALG2, CUSPARSE_SPMM_COO_ALG3,
  CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_COO_ALG4, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3 = 12,
  CUSPARSE_MM_ALG_DEFAULT = 0, CUSPARSE_CSRMM_ALG1 = 4
} cusparseSpMMAlg_t;
typedef enum {
  CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC,
  CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC, CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2,
  CUSPARSE_SPGEMM_ALG3
} cusparseSpGEMMAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
typedef enum { CUSPARSE_SPSV_UPDATE_GENERAL, CUSPARSE_SPSV_UPDATE_DIAGONAL } cusparseSpSVUpdate_t;
typedef enum { CUSPARSE_SPSM_UPDATE_GENERAL, CUSPARSE_SPSM_UPDATE_DIAGONAL } cusparseSpSMUpdate_t;

typedef struct cusparseContext* cusparseHandle_t;
typedef struct cusparseMatDescr* cusparseMatDescr_t;
typedef struct cusparseSpVecDescr* cusparseSpVecDescr_t;
typedef struct cusparseDnVecDescr* cusparseDnVecDescr_t;
typedef struct cusparseSpMatDescr* cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr* cusparseDnMatDescr_t;
typedef const struct cusparseSpVecDescr* cusparseConstSpVecDescr_t;
typedef const struct cusparseDnVecDescr* cusparseConstDnVecDescr_t;
typedef const struct cusparseSpMatDescr* cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr* cusparseConstDnMatDescr_t;
typedef struct cusparseSpSVDescr* cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr* cusparseSpSMDescr_t;
typedef struct cusparseSpGEMMDescr* cusparseSpGEMMDescr_t;
typedef struct csrilu02Info* csrilu02Info_t;
typedef struct csric02Info* csric02Info_t;

#ifdef __cplusplus
extern "C" {
#endif

// Handles.
cusparseStatus_t cusparseCreate(cusparseHandle_t* handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int* value);
const char* cusparseGetErrorName(cusparseStatus_t status);
const char* cusparseGetErrorString(cusparseStatus_t status);

// The descriptor of the routines that have a letter for their type.
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* a);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t a);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t a, cusparseMatrixType_t type);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t a, cusparseFillMode_t fill);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t a, cusparseDiagType_t diagonal);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t a, cusparseIndexBase_t base);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t a);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t a);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t a);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t a);

// The descriptors of the generic routines, each plain and constant. For CSR, the major indices are
// the rows' offsets and the minor ones are columns; for CSC the reverse; for COO, rows and columns.
#define CUPORT_SPARSE_COMPRESSED(Format, Const, Void)                                              \
  cusparseStatus_t cusparseCreate##Const##Format(                                                  \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count, Void* major, \
      Void* minor, Void* values, cusparseIndexType_t major_type, cusparseIndexType_t minor_type,   \
      cusparseIndexBase_t base, cudaDataType type);                                                \
  cusparseStatus_t cusparse##Const##Format##Get(                                                   \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,            \
      Void** major, Void** minor, Void** values, cusparseIndexType_t* major_type,                  \
      cusparseIndexType_t* minor_type, cusparseIndexBase_t* base, cudaDataType* type);
#define CUPORT_SPARSE_DESCRIPTORS(Const, Void)                                                     \
  CUPORT_SPARSE_COMPRESSED(Csr, Const, Void)                                                       \
  CUPORT_SPARSE_COMPRESSED(Csc, Const, Void)                                                       \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                     \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count, Void* major, \
      Void* minor, Void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,         \
      cudaDataType type);                                                                          \
  cusparseStatus_t cusparse##Const##CooGet(                                                        \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,            \
      Void** major, Void** minor, Void** values, cusparseIndexType_t* index_type,                  \
      cusparseIndexBase_t* base, cudaDataType* type);                                              \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                   \
      cusparse##Const##SpVecDescr_t* x, int64_t size, int64_t count, Void* indices, Void* values,  \
      cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type);                \
  cusparseStatus_t cusparse##Const##SpVecGet(                                                      \
      cusparse##Const##SpVecDescr_t x, int64_t* size, int64_t* count, Void** indices,              \
      Void** values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,                   \
      cudaDataType* type);                                                                         \
  cusparseStatus_t cusparseCreate##Const##DnVec(                                                   \
      cusparse##Const##DnVecDescr_t* x, int64_t size, Void* values, cudaDataType type);            \
  cusparseStatus_t cusparse##Const##DnVecGet(                                                      \
      cusparse##Const##DnVecDescr_t x, int64_t* size, Void** values, cudaDataType* type);          \
  cusparseStatus_t cusparseCreate##Const##DnMat(                                                   \
      cusparse##Const##DnMatDescr_t* a, int64_t rows, int64_t columns, int64_t leading,            \
      Void* values, cudaDataType type, cusparseOrder_t order);                                     \
  cusparseStatus_t cusparse##Const##DnMatGet(                                                      \
      cusparse##Const##DnMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* leading,          \
      Void** values, cudaDataType* type, cusparseOrder_t* order);                                  \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t a, Void** values);\
  cusparseStatus_t cusparse##Const##SpVecGetValues(cusparse##Const##SpVecDescr_t x, Void** values);\
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t a, Void** values);\
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t x, Void** values);
CUPORT_SPARSE_DESCRIPTORS(, void)
CUPORT_SPARSE_DESCRIPTORS(Const, const void)

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t a);
cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t x);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t a);
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t x);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t a, void* values);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t x, void* values);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t a, void* values);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t x, void* values);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t a, void* major, void* minor, void* values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t a, void* major, void* minor, void* values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t a, void* major, void* minor, void* values);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t a, int64_t* rows, int64_t* columns,
                                      int64_t* count);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t a, cusparseFormat_t* format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t a, cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t x, cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t a, cusparseSpMatAttribute_t attribute,
                                           void* value, size_t bytes);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t a,
                                           cusparseSpMatAttribute_t attribute, void* value, size_t bytes);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t a, int batches, int64_t offsets_stride,
                                            int64_t entries_stride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t a, int batches, int64_t stride);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t a, int* batches);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t a, int batches, int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t a, int* batches, int64_t* stride);

// The stages of a routine share their first parameters, which these macros list.
#define CUPORT_SPMV                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha, cusparseConstSpMatDescr_t a,\
  cusparseConstDnVecDescr_t x, const void* beta, cusparseDnVecDescr_t y, cudaDataType type,        \
  cusparseSpMVAlg_t algorithm
cusparseStatus_t cusparseSpMV_bufferSize(CUPORT_SPMV, size_t* bytes);
cusparseStatus_t cusparseSpMV_preprocess(CUPORT_SPMV, void* buffer);
cusparseStatus_t cusparseSpMV(CUPORT_SPMV, void* buffer);

#define CUPORT_SPMM                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,  \
  cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,                      \
  cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t algorithm
cusparseStatus_t cusparseSpMM_bufferSize(CUPORT_SPMM, size_t* bytes);
cusparseStatus_t cusparseSpMM_preprocess(CUPORT_SPMM, void* buffer);
cusparseStatus_t cusparseSpMM(CUPORT_SPMM, void* buffer);

#define CUPORT_SDDMM                                                                               \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,  \
  cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,                      \
  cusparseSpMatDescr_t c, cudaDataType type, cusparseSDDMMAlg_t algorithm
cusparseStatus_t cusparseSDDMM_bufferSize(CUPORT_SDDMM, size_t* bytes);
cusparseStatus_t cusparseSDDMM_preprocess(CUPORT_SDDMM, void* buffer);
cusparseStatus_t cusparseSDDMM(CUPORT_SDDMM, void* buffer);

#define CUPORT_SPGEMM                                                                              \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,  \
  cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, const void* beta,                      \
  cusparseSpMatDescr_t c, cudaDataType type, cusparseSpGEMMAlg_t algorithm,                        \
  cusparseSpGEMMDescr_t state
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* state);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state);
cusparseStatus_t cusparseSpGEMM_workEstimation(CUPORT_SPGEMM, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t state, int64_t* products);
cusparseStatus_t cusparseSpGEMM_estimateMemory(CUPORT_SPGEMM, float fraction, size_t* bytes,
                                               void* buffer, size_t* compute_bytes);
cusparseStatus_t cusparseSpGEMM_compute(CUPORT_SPGEMM, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMM_copy(CUPORT_SPGEMM);

#define CUPORT_SPGEMM_PATTERN                                                                      \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,                     \
  cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c,                \
  cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t state
cusparseStatus_t cusparseSpGEMMreuse_workEstimation(CUPORT_SPGEMM_PATTERN, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMMreuse_nnz(CUPORT_SPGEMM_PATTERN, size_t* bytes2, void* buffer2,
                                         size_t* bytes3, void* buffer3, size_t* bytes4, void* buffer4);
cusparseStatus_t cusparseSpGEMMreuse_copy(CUPORT_SPGEMM_PATTERN, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMMreuse_compute(CUPORT_SPGEMM);

#define CUPORT_SPSV                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha, cusparseConstSpMatDescr_t a,\
  cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType type,                          \
  cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t state
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* state);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t state);
cusparseStatus_t cusparseSpSV_bufferSize(CUPORT_SPSV, size_t* bytes);
cusparseStatus_t cusparseSpSV_analysis(CUPORT_SPSV, void* buffer);
cusparseStatus_t cusparseSpSV_solve(CUPORT_SPSV);
cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t state,
                                           void* values, cusparseSpSVUpdate_t part);

#define CUPORT_SPSM                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,  \
  cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c,                \
  cudaDataType type, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t state
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t* state);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t state);
cusparseStatus_t cusparseSpSM_bufferSize(CUPORT_SPSM, size_t* bytes);
cusparseStatus_t cusparseSpSM_analysis(CUPORT_SPSM, void* buffer);
cusparseStatus_t cusparseSpSM_solve(CUPORT_SPSM);
cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle, cusparseSpSMDescr_t state,
                                           void* values, cusparseSpSMUpdate_t part);

// Sparse vectors.
cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha, cusparseConstSpVecDescr_t x,
                               const void* beta, cusparseDnVecDescr_t y);
cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y);
cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void* c, const void* s,
                             cusparseSpVecDescr_t x, cusparseDnVecDescr_t y);
#define CUPORT_SPVV                                                                                \
  cusparseHandle_t handle, cusparseOperation_t op_x, cusparseConstSpVecDescr_t x,                  \
  cusparseConstDnVecDescr_t y
cusparseStatus_t cusparseSpVV_bufferSize(CUPORT_SPVV, const void* result, cudaDataType type, size_t* bytes);
cusparseStatus_t cusparseSpVV(CUPORT_SPVV, void* result, cudaDataType type, void* buffer);

// Conversions.
#define CUPORT_TO_DENSE                                                                            \
  cusparseHandle_t handle, cusparseConstSpMatDescr_t a, cusparseDnMatDescr_t b,                    \
  cusparseSparseToDenseAlg_t algorithm
cusparseStatus_t cusparseSparseToDense_bufferSize(CUPORT_TO_DENSE, size_t* bytes);
cusparseStatus_t cusparseSparseToDense(CUPORT_TO_DENSE, void* buffer);

#define CUPORT_TO_SPARSE                                                                           \
  cusparseHandle_t handle, cusparseConstDnMatDescr_t a, cusparseSpMatDescr_t b,                    \
  cusparseDenseToSparseAlg_t algorithm
cusparseStatus_t cusparseDenseToSparse_bufferSize(CUPORT_TO_SPARSE, size_t* bytes);
cusparseStatus_t cusparseDenseToSparse_analysis(CUPORT_TO_SPARSE, void* buffer);
cusparseStatus_t cusparseDenseToSparse_convert(CUPORT_TO_SPARSE, void* buffer);

#define CUPORT_CSR2CSC                                                                             \
  cusparseHandle_t handle, int m, int n, int count, const void* values, const int* offsets,        \
  const int* columns, void* csc_values, int* csc_offsets, int* csc_rows, cudaDataType type,        \
  cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(CUPORT_CSR2CSC, size_t* bytes);
cusparseStatus_t cusparseCsr2cscEx2(CUPORT_CSR2CSC, void* buffer);

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rows, int count, int m,
                                  int* offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int count, int m,
                                  int* rows, cusparseIndexBase_t base);

// Sorts. Each moves the elements of `order` as it moves the entries.
#define CUPORT_SORT cusparseHandle_t handle, int m, int n, int count
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int count, int* order);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(CUPORT_SORT, const int* rows, const int* columns, size_t* bytes);
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(CUPORT_SORT, const int* offsets, const int* columns, size_t* bytes);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(CUPORT_SORT, const int* offsets, const int* rows, size_t* bytes);
cusparseStatus_t cusparseXcoosortByRow(CUPORT_SORT, int* rows, int* columns, int* order, void* buffer);
cusparseStatus_t cusparseXcoosortByColumn(CUPORT_SORT, int* rows, int* columns, int* order, void* buffer);
cusparseStatus_t cusparseXcsrsort(CUPORT_SORT, cusparseMatDescr_t a, const int* offsets, int* columns,
                                  int* order, void* buffer);
cusparseStatus_t cusparseXcscsort(CUPORT_SORT, cusparseMatDescr_t a, const int* offsets, int* rows,
                                  int* order, void* buffer);

// Routines with a letter for their type: counting, sums, and incomplete factorisations.
cusparseStatus_t cusparseXcsrgeam2Nnz(
    cusparseHandle_t handle, int m, int n, cusparseMatDescr_t a, int a_count, const int* a_offsets,
    const int* a_columns, cusparseMatDescr_t b, int b_count, const int* b_offsets,
    const int* b_columns, cusparseMatDescr_t c, int* c_offsets, int* c_count, void* buffer);
cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* state);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t state);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t state, int* row);
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t* state);
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t state);
cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t state, int* row);

#define CUPORT_GEAM(T)                                                                             \
  cusparseHandle_t handle, int m, int n, const T* alpha, cusparseMatDescr_t a, int a_count,        \
  const T* a_values, const int* a_offsets, const int* a_columns, const T* beta,                    \
  cusparseMatDescr_t b, int b_count, const T* b_values, const int* b_offsets, const int* b_columns,\
  cusparseMatDescr_t c
#define CUPORT_FACTOR(T, name)                                                                     \
  cusparseHandle_t handle, int m, int count, cusparseMatDescr_t a, T* values, const int* offsets,  \
  const int* columns, name##Info_t state
#define CUPORT_SPARSE_FACTOR(P, T, name)                                                           \
  cusparseStatus_t cusparse##P##name##_bufferSize(CUPORT_FACTOR(T, name), int* bytes);             \
  cusparseStatus_t cusparse##P##name##_bufferSizeExt(CUPORT_FACTOR(T, name), size_t* bytes);       \
  cusparseStatus_t cusparse##P##name##_analysis(CUPORT_FACTOR(const T, name),                      \
                                                cusparseSolvePolicy_t policy, void* buffer);       \
  cusparseStatus_t cusparse##P##name(CUPORT_FACTOR(T, name), cusparseSolvePolicy_t policy, void* buffer);
#define CUPORT_SPARSE_TYPED(P, T)                                                                  \
  cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, \
                                    int n, cusparseMatDescr_t a, const T* values, int leading,     \
                                    int* counts, int* total);                                      \
  cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(                                            \
      CUPORT_GEAM(T), const T* c_values, const int* c_offsets, const int* c_columns, size_t* bytes);\
  cusparseStatus_t cusparse##P##csrgeam2(CUPORT_GEAM(T), T* c_values, int* c_offsets,              \
                                         int* c_columns, void* buffer);                            \
  cusparseStatus_t cusparse##P##csrilu02_numericBoost(cusparseHandle_t handle, csrilu02Info_t state,\
                                                      int is_on, double* least, T* boost);         \
  CUPORT_SPARSE_FACTOR(P, T, csrilu02)                                                             \
  CUPORT_SPARSE_FACTOR(P, T, csric02)
CUPORT_SPARSE_TYPED(S, float)
CUPORT_SPARSE_TYPED(D, double)
CUPORT_SPARSE_TYPED(C, cuComplex)
CUPORT_SPARSE_TYPED(Z, cuDoubleComplex)
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
