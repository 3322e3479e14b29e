// The types and symbols of cuBLASLt. Valid C and C++. Programs include cublasLt.h.
#ifndef CUPORT_LT_API_H_
#define CUPORT_LT_API_H_

#include <cublas_api.h>

typedef struct cublasLtContext* cublasLtHandle_t;

// clang-format off
// A descriptor holds each attribute in the word that has its number.
typedef struct { uint64_t data[8]; } cublasLtMatrixLayoutOpaque_t, *cublasLtMatrixLayout_t;
typedef struct { uint64_t data[32]; } cublasLtMatmulDescOpaque_t, *cublasLtMatmulDesc_t;
typedef struct { uint64_t data[16]; } cublasLtMatmulPreferenceOpaque_t, *cublasLtMatmulPreference_t;
typedef struct { uint64_t data[8]; } cublasLtMatmulAlgo_t;

typedef struct {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
  int reserved[4];
} cublasLtMatmulHeuristicResult_t;

typedef enum {
  CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW, CUBLASLT_ORDER_COL32, CUBLASLT_ORDER_COL4_4R2_8C,
  CUBLASLT_ORDER_COL32_2R_4R4
} cublasLtOrder_t;

typedef enum {
  CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
  CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST
} cublasLtPointerMode_t;

// The bit 128 asks for the auxiliary matrix, and 16 for the gradient of the bias.
typedef enum {
  CUBLASLT_EPILOGUE_DEFAULT = 1, CUBLASLT_EPILOGUE_BIAS = 4,
  CUBLASLT_EPILOGUE_RELU = 2, CUBLASLT_EPILOGUE_RELU_BIAS = 6,
  CUBLASLT_EPILOGUE_RELU_AUX = 130, CUBLASLT_EPILOGUE_RELU_AUX_BIAS = 134,
  CUBLASLT_EPILOGUE_DRELU = 136, CUBLASLT_EPILOGUE_DRELU_BGRAD = 152,
  CUBLASLT_EPILOGUE_GELU = 32, CUBLASLT_EPILOGUE_GELU_BIAS = 36,
  CUBLASLT_EPILOGUE_GELU_AUX = 160, CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
  CUBLASLT_EPILOGUE_DGELU = 192, CUBLASLT_EPILOGUE_DGELU_BGRAD = 208,
  CUBLASLT_EPILOGUE_BGRADA = 256, CUBLASLT_EPILOGUE_BGRADB = 512
} cublasLtEpilogue_t;

typedef enum {
  CUBLASLT_REDUCTION_SCHEME_NONE, CUBLASLT_REDUCTION_SCHEME_INPLACE, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE,
  CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE = 4, CUBLASLT_REDUCTION_SCHEME_MASK = 7
} cublasLtReductionScheme_t;

typedef enum { CUBLASLT_SEARCH_BEST_FIT, CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID } cublasLtMatmulSearch_t;

// The settings of an algorithm that programs name most. cuport's has no use for them.
typedef enum {
  CUBLASLT_MATMUL_TILE_UNDEFINED, CUBLASLT_MATMUL_TILE_8x8, CUBLASLT_MATMUL_TILE_8x16,
  CUBLASLT_MATMUL_TILE_16x8, CUBLASLT_MATMUL_TILE_8x32, CUBLASLT_MATMUL_TILE_16x16,
  CUBLASLT_MATMUL_TILE_32x8, CUBLASLT_MATMUL_TILE_8x64, CUBLASLT_MATMUL_TILE_16x32,
  CUBLASLT_MATMUL_TILE_32x16, CUBLASLT_MATMUL_TILE_64x8, CUBLASLT_MATMUL_TILE_32x32,
  CUBLASLT_MATMUL_TILE_32x64, CUBLASLT_MATMUL_TILE_64x32, CUBLASLT_MATMUL_TILE_32x128,
  CUBLASLT_MATMUL_TILE_64x64, CUBLASLT_MATMUL_TILE_128x32, CUBLASLT_MATMUL_TILE_64x128,
  CUBLASLT_MATMUL_TILE_128x64, CUBLASLT_MATMUL_TILE_64x256, CUBLASLT_MATMUL_TILE_128x128,
  CUBLASLT_MATMUL_TILE_256x64, CUBLASLT_MATMUL_TILE_64x512, CUBLASLT_MATMUL_TILE_128x256,
  CUBLASLT_MATMUL_TILE_256x128, CUBLASLT_MATMUL_TILE_512x64, CUBLASLT_MATMUL_TILE_64x96,
  CUBLASLT_MATMUL_TILE_96x64, CUBLASLT_MATMUL_TILE_96x128, CUBLASLT_MATMUL_TILE_128x160,
  CUBLASLT_MATMUL_TILE_160x128, CUBLASLT_MATMUL_TILE_192x128, CUBLASLT_MATMUL_TILE_128x192,
  CUBLASLT_MATMUL_TILE_128x96, CUBLASLT_MATMUL_TILE_32x256, CUBLASLT_MATMUL_TILE_256x32
} cublasLtMatmulTile_t;

typedef enum {
  CUBLASLT_MATMUL_STAGES_UNDEFINED, CUBLASLT_MATMUL_STAGES_16x1, CUBLASLT_MATMUL_STAGES_16x2,
  CUBLASLT_MATMUL_STAGES_16x3, CUBLASLT_MATMUL_STAGES_16x4, CUBLASLT_MATMUL_STAGES_16x5,
  CUBLASLT_MATMUL_STAGES_16x6, CUBLASLT_MATMUL_STAGES_32x1, CUBLASLT_MATMUL_STAGES_32x2,
  CUBLASLT_MATMUL_STAGES_32x3, CUBLASLT_MATMUL_STAGES_32x4, CUBLASLT_MATMUL_STAGES_32x5,
  CUBLASLT_MATMUL_STAGES_32x6, CUBLASLT_MATMUL_STAGES_64x1, CUBLASLT_MATMUL_STAGES_64x2,
  CUBLASLT_MATMUL_STAGES_64x3, CUBLASLT_MATMUL_STAGES_64x4, CUBLASLT_MATMUL_STAGES_64x5,
  CUBLASLT_MATMUL_STAGES_64x6, CUBLASLT_MATMUL_STAGES_128x1, CUBLASLT_MATMUL_STAGES_128x2,
  CUBLASLT_MATMUL_STAGES_128x3, CUBLASLT_MATMUL_STAGES_128x4, CUBLASLT_MATMUL_STAGES_128x5,
  CUBLASLT_MATMUL_STAGES_128x6
} cublasLtMatmulStages_t;

// The attributes, as X(name, number, bytes, default). cublasLt...Create sets some of them.
#define CUPORT_LT_LAYOUT_ATTRIBUTES(X)                                                             \
  X(TYPE, 0, 4, 0) X(ORDER, 1, 4, 0) X(ROWS, 2, 8, 0) X(COLS, 3, 8, 0) X(LD, 4, 8, 0)              \
  X(BATCH_COUNT, 5, 4, 1) X(STRIDED_BATCH_OFFSET, 6, 8, 0) X(PLANE_OFFSET, 7, 8, 0)
#define CUPORT_LT_MATMUL_ATTRIBUTES(X)                                                             \
  X(COMPUTE_TYPE, 0, 4, 0) X(SCALE_TYPE, 1, 4, 0) X(POINTER_MODE, 2, 4, 0) X(TRANSA, 3, 4, 0)      \
  X(TRANSB, 4, 4, 0) X(TRANSC, 5, 4, 0) X(FILL_MODE, 6, 4, CUBLAS_FILL_MODE_FULL)                  \
  X(EPILOGUE, 7, 4, CUBLASLT_EPILOGUE_DEFAULT) X(BIAS_POINTER, 8, 8, 0)                            \
  X(BIAS_BATCH_STRIDE, 10, 8, 0) X(EPILOGUE_AUX_POINTER, 11, 8, 0) X(EPILOGUE_AUX_LD, 12, 8, 0)    \
  X(EPILOGUE_AUX_BATCH_STRIDE, 13, 8, 0) X(ALPHA_VECTOR_BATCH_STRIDE, 14, 8, 0)                    \
  X(SM_COUNT_TARGET, 15, 4, 0) X(A_SCALE_POINTER, 17, 8, 0) X(B_SCALE_POINTER, 18, 8, 0)           \
  X(C_SCALE_POINTER, 19, 8, 0) X(D_SCALE_POINTER, 20, 8, 0) X(AMAX_D_POINTER, 21, 8, 0)            \
  X(EPILOGUE_AUX_DATA_TYPE, 22, 4, 0xffffffff) X(EPILOGUE_AUX_SCALE_POINTER, 23, 8, 0)             \
  X(EPILOGUE_AUX_AMAX_POINTER, 24, 8, 0) X(FAST_ACCUM, 25, 1, 0) X(BIAS_DATA_TYPE, 26, 4, 0xffffffff)
#define CUPORT_LT_PREFERENCE_ATTRIBUTES(X)                                                         \
  X(SEARCH_MODE, 0, 4, 0) X(MAX_WORKSPACE_BYTES, 1, 8, 0) X(REDUCTION_SCHEME_MASK, 3, 4, 7)        \
  X(MIN_ALIGNMENT_A_BYTES, 5, 4, 256) X(MIN_ALIGNMENT_B_BYTES, 6, 4, 256)                          \
  X(MIN_ALIGNMENT_C_BYTES, 7, 4, 256) X(MIN_ALIGNMENT_D_BYTES, 8, 4, 256)                          \
  X(MAX_WAVES_COUNT, 9, 4, 0) X(IMPL_MASK, 12, 8, UINT64_MAX)
#define CUPORT_LT_CONFIG_ATTRIBUTES(X)                                                             \
  X(ID, 0, 4, 0) X(TILE_ID, 1, 4, 0) X(SPLITK_NUM, 2, 4, 0) X(REDUCTION_SCHEME, 3, 4, 0)           \
  X(CTA_SWIZZLING, 4, 4, 0) X(CUSTOM_OPTION, 5, 4, 0) X(STAGES_ID, 6, 4, 0)                        \
  X(INNER_SHAPE_ID, 7, 2, 0) X(CLUSTER_SHAPE_ID, 8, 2, 0)
// These cannot be set.
#define CUPORT_LT_CAP_ATTRIBUTES(X)                                                                \
  X(SPLITK_SUPPORT, 0, 4, 0) X(REDUCTION_SCHEME_MASK, 1, 4, 0) X(CTA_SWIZZLING_SUPPORT, 2, 4, 0)   \
  X(STRIDED_BATCH_SUPPORT, 3, 4, 1) X(OUT_OF_PLACE_RESULT_SUPPORT, 4, 4, 1)                        \
  X(UPLO_SUPPORT, 5, 4, 0) X(TILE_IDS, 6, 0, 0) X(CUSTOM_OPTION_MAX, 7, 4, 0)                      \
  X(CUSTOM_MEMORY_ORDER, 10, 4, 0) X(POINTER_MODE_MASK, 11, 4, 3)                                  \
  X(EPILOGUE_MASK, 12, 4, CUBLASLT_EPILOGUE_RELU_BIAS | CUBLASLT_EPILOGUE_GELU)                    \
  X(STAGES_IDS, 13, 0, 0) X(LD_NEGATIVE, 14, 4, 0)

#define CUPORT_LT_ENUMERATOR(name, number, ...) CUBLASLT_MATRIX_LAYOUT_##name = number,
typedef enum { CUPORT_LT_LAYOUT_ATTRIBUTES(CUPORT_LT_ENUMERATOR) } cublasLtMatrixLayoutAttribute_t;
#undef CUPORT_LT_ENUMERATOR
#define CUPORT_LT_ENUMERATOR(name, number, ...) CUBLASLT_MATMUL_DESC_##name = number,
typedef enum { CUPORT_LT_MATMUL_ATTRIBUTES(CUPORT_LT_ENUMERATOR) } cublasLtMatmulDescAttributes_t;
#undef CUPORT_LT_ENUMERATOR
#define CUPORT_LT_ENUMERATOR(name, number, ...) CUBLASLT_MATMUL_PREF_##name = number,
typedef enum { CUPORT_LT_PREFERENCE_ATTRIBUTES(CUPORT_LT_ENUMERATOR) } cublasLtMatmulPreferenceAttributes_t;
#undef CUPORT_LT_ENUMERATOR
#define CUPORT_LT_ENUMERATOR(name, number, ...) CUBLASLT_ALGO_CONFIG_##name = number,
typedef enum { CUPORT_LT_CONFIG_ATTRIBUTES(CUPORT_LT_ENUMERATOR) } cublasLtMatmulAlgoConfigAttributes_t;
#undef CUPORT_LT_ENUMERATOR
#define CUPORT_LT_ENUMERATOR(name, number, ...) CUBLASLT_ALGO_CAP_##name = number,
typedef enum { CUPORT_LT_CAP_ATTRIBUTES(CUPORT_LT_ENUMERATOR) } cublasLtMatmulAlgoCapAttributes_t;
#undef CUPORT_LT_ENUMERATOR

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle);
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle);
size_t cublasLtGetVersion(void);
size_t cublasLtGetCudartVersion(void);
cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int* value);
const char* cublasLtGetStatusName(cublasStatus_t status);
const char* cublasLtGetStatusString(cublasStatus_t status);

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld);
cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld);
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation, cublasComputeType_t compute, cudaDataType scale);
cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t operation, cublasComputeType_t compute, cudaDataType scale);
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference);
cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference);

#define CUPORT_LT_DECLARE(Name, Attribute)                                                         \
  cublasStatus_t Name##Destroy(Name##_t descriptor);                                               \
  cublasStatus_t Name##SetAttribute(Name##_t descriptor, Attribute attribute, const void* value, size_t bytes); \
  cublasStatus_t Name##GetAttribute(Name##_t descriptor, Attribute attribute, void* value, size_t bytes, size_t* written);
CUPORT_LT_DECLARE(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
CUPORT_LT_DECLARE(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
CUPORT_LT_DECLARE(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)
#undef CUPORT_LT_DECLARE

#define CUPORT_LT_TYPES cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType scale, cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d
cublasStatus_t cublasLtMatmulAlgoGetIds(CUPORT_LT_TYPES, int wanted, int ids[], int* found);
cublasStatus_t cublasLtMatmulAlgoInit(CUPORT_LT_TYPES, int id, cublasLtMatmulAlgo_t* algorithm);
cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoCapAttributes_t attribute, void* value, size_t bytes, size_t* written);
cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoConfigAttributes_t attribute, const void* value, size_t bytes);
cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoConfigAttributes_t attribute, void* value, size_t bytes, size_t* written);
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int wanted, cublasLtMatmulHeuristicResult_t results[], int* found);
cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d, const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result);
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void* alpha, const void* a, cublasLtMatrixLayout_t layout_a, const void* b, cublasLtMatrixLayout_t layout_b, const void* beta, const void* c, cublasLtMatrixLayout_t layout_c, void* d, cublasLtMatrixLayout_t layout_d, const cublasLtMatmulAlgo_t* algorithm, void* workspace, size_t workspace_bytes, cudaStream_t stream);

// cuport's own, with which `cuport verify` replays a call.
#define CUPORT_LT_DECLARE(name, suffix, operation, ...) cublasStatus_t name##suffix(cublasHandle_t __VA_ARGS__);
CUPORT_BLAS_LT(CUPORT_LT_DECLARE, CUPORT_PARAMETER)
#undef CUPORT_LT_DECLARE

#ifdef __cplusplus
}
#endif
// clang-format on

#endif
