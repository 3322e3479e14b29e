// Descriptors, and the views of them that routines work with. A vector is a matrix of one column.
#pragma once

#include "libraries/sparse/call.h"

namespace cuport::sparse {

struct Indices {
  int* data = nullptr;
  Coding coding;
};

struct Sparse {
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  int rows = 0, columns = 0, count = 0;
  Indices major, minor; // As cusparse.h explains.
  void* values = nullptr;
  cudaDataType type = CUDA_R_32F;
  bool conjugates = false;

  bool is_compressed() const { return format != CUSPARSE_FORMAT_COO; }
  long major_count() const;
  Sparse transposed() const;
  Sparse with(cusparseOperation_t operation) const;
  void check_arrays(const Call& call) const;
  template <class T> T* as() const { return static_cast<T*>(values); }
};

struct Dense {
  int rows = 0, columns = 0;
  Steps steps{1, 0};
  void* values = nullptr;
  cudaDataType type = CUDA_R_32F;
  bool conjugates = false;

  long count() const { return long{rows} * columns; }
  Dense transposed() const;
  Dense with(cusparseOperation_t operation) const;
  template <class T> T* as() const { return static_cast<T*>(values); }
  template <class T> T* column(long j) const {
    return values ? as<T>() + j * steps.column : nullptr;
  }
};

// These two check what they are given.
Dense dense_of(int64_t rows, int64_t columns, int64_t leading, const void* values,
               cudaDataType type, cusparseOrder_t order);
Sparse csr_of(int rows, int columns, int count, const int* offsets, const int* indices,
              const void* values, cusparseIndexBase_t base, cudaDataType type);

// Also refuses a matrix that is not general.
cusparseIndexBase_t base_of(cusparseMatDescr_t descriptor);

// The one type that the operands and the arithmetic must share.
cudaDataType common_type(std::initializer_list<cudaDataType> types);

// The size of a result's batch, which each operand must have too unless it is a single matrix.
int common_batches(int result, int first, int second);

} // namespace cuport::sparse

struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

struct cusparseSpMatDescr {
  cuport::sparse::Sparse batch(int index) const;

  cuport::sparse::Sparse view;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  int batches = 1;
  int64_t major_stride = 0, entries_stride = 0;
};

struct cusparseDnMatDescr {
  cuport::sparse::Dense batch(int index) const;

  cuport::sparse::Dense view;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
  int batches = 1;
  int64_t stride = 0;
};

struct cusparseSpVecDescr {
  cuport::sparse::Sparse view; // In COO, with no minor indices.
};

struct cusparseDnVecDescr {
  cuport::sparse::Dense view;
};
