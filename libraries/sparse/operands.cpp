#include "libraries/sparse/operands.h"

#include "libraries/routines.h"

#include <climits>
#include <cstring>
#include <memory>

namespace cuport::sparse {
namespace {

// An offset may be one more than this.
int size_from(int64_t size) {
  expect(size >= 0, "a size is negative");
  supports(size < INT_MAX, "sizes and numbers of entries must be below 2^31 - 1");
  return static_cast<int>(size);
}

void* aligned(const void* array, std::size_t element) {
  expect(reinterpret_cast<std::uintptr_t>(array) % element == 0, "an array is not aligned");
  return const_cast<void*>(array);
}

void* values_from(const void* values, cudaDataType type) {
  const unsigned size = size_of_data_type(value_of(type));
  expect(size != 0, "the type of the values is unknown");
  return aligned(values, size);
}

Indices indices_from(const void* indices, Coding coding) {
  return {static_cast<int*>(aligned(indices, sizeof(int) << coding.shift)), coding};
}

Coding coding_of(cusparseIndexType_t type, cusparseIndexBase_t base) {
  supports(type != CUSPARSE_INDEX_16U, "indices must have 32 or 64 bits");
  expect(value_of(type) == CUSPARSE_INDEX_32I || value_of(type) == CUSPARSE_INDEX_64I,
         "the type of the indices is unknown");
  return {up_to(base, CUSPARSE_INDEX_BASE_ONE), type == CUSPARSE_INDEX_64I};
}

cusparseIndexType_t index_type_of(const Indices& indices) {
  return indices.coding.shift ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

cusparseIndexBase_t index_base_of(const Sparse& matrix) {
  return static_cast<cusparseIndexBase_t>(matrix.major.coding.base);
}

Sparse sparse_of(cusparseFormat_t format, int64_t rows, int64_t columns, int64_t count,
                 const void* major, const void* minor, const void* values,
                 cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
                 cusparseIndexBase_t base, cudaDataType type) {
  const Sparse matrix = {format,
                         size_from(rows),
                         size_from(columns),
                         size_from(count),
                         indices_from(major, coding_of(major_type, base)),
                         indices_from(minor, coding_of(minor_type, base)),
                         values_from(values, type),
                         type};
  expect(count <= rows * columns, "there are more entries than places");
  return matrix;
}

template <class View> View operated(const View& view, cusparseOperation_t operation) {
  up_to(operation, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  View result = operation == CUSPARSE_OPERATION_NON_TRANSPOSE ? view : view.transposed();
  result.conjugates = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE &&
                      (view.type == CUDA_C_32F || view.type == CUDA_C_64F);
  return result;
}

void* moved(void* values, cudaDataType type, int64_t elements) {
  return values ? static_cast<char*>(values) + elements * size_of_data_type(type) : nullptr;
}

template <class Descriptor, class Fill>
cusparseStatus_t describe(const char* routine, Descriptor** made, const Fill& fill) {
  return checked(routine, [&] {
    Descriptor*& result = output(made);
    auto descriptor = std::make_unique<std::remove_const_t<Descriptor>>();
    fill(*descriptor);
    result = descriptor.release();
  });
}

template <class Descriptor> Descriptor& in_format(Descriptor* a, cusparseFormat_t format) {
  expect(given(a).view.format == format, "the matrix has another format");
  return *a;
}

// Stores nothing unless it can store all.
template <class... Results> auto outputs(Results*... results) {
  (output(results), ...);
  return [=](const auto&... values) { ((*results = values), ...); };
}

cusparseStatus_t set_pointers(const char* routine, cusparseSpMatDescr_t a, cusparseFormat_t format,
                              void* major, void* minor, void* values) {
  return checked(routine, [&] {
    Sparse view = in_format(a, format).view;
    view.major = indices_from(major, view.major.coding);
    view.minor = indices_from(minor, view.minor.coding);
    view.values = values_from(values, view.type);
    a->view = view;
  });
}

// Of the routines on sparse vectors, only SpVV has a buffer to ask about.
void foresee_vector_kernels(cudaDataType type) {
  if (type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_C_64F)
    with_number(type, []<class T>(T) { foresee(gather<T>, scatter<T>, combine<T>, rotate<T>); });
}

void check_batch(int batches, int64_t stride, int64_t least) {
  expect(batches > 0, "a batch must have at least one matrix");
  expect(stride == 0 || stride >= least, "the matrices of a batch overlap");
}

void check_attribute(cusparseSpMatAttribute_t attribute, const void* value, size_t bytes) {
  up_to(attribute, CUSPARSE_SPMAT_DIAG_TYPE);
  expect(value && bytes == sizeof(int), "an attribute's value is null or has another size");
}

} // namespace

long Sparse::major_count() const {
  return is_compressed() ? (format == CUSPARSE_FORMAT_CSR ? rows : columns) + 1L : count;
}

Sparse Sparse::transposed() const {
  Sparse result = *this;
  std::swap(result.rows, result.columns);
  if (is_compressed())
    result.format = format == CUSPARSE_FORMAT_CSR ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR;
  else
    std::swap(result.major, result.minor);
  return result;
}

Sparse Sparse::with(cusparseOperation_t operation) const { return operated(*this, operation); }

// A matrix with no entries needs no offsets either.
void Sparse::check_arrays(const Call& call) const {
  call.needs(major.data, count);
  call.needs(minor.data, count);
  call.needs(values, count);
}

Dense Dense::transposed() const {
  return {columns, rows, {steps.column, steps.row}, values, type, conjugates};
}

Dense Dense::with(cusparseOperation_t operation) const { return operated(*this, operation); }

Dense dense_of(int64_t rows, int64_t columns, int64_t leading, const void* values,
               cudaDataType type, cusparseOrder_t order) {
  const bool is_by_rows = value_of(order) == CUSPARSE_ORDER_ROW;
  expect(is_by_rows || value_of(order) == CUSPARSE_ORDER_COL, "the order is unknown");
  expect(leading >= (is_by_rows ? columns : rows), "the leading dimension is too small");
  return {size_from(rows), size_from(columns), is_by_rows ? Steps{leading, 1} : Steps{1, leading},
          values_from(values, type), type};
}

Sparse csr_of(int rows, int columns, int count, const int* offsets, const int* indices,
              const void* values, cusparseIndexBase_t base, cudaDataType type) {
  return sparse_of(CUSPARSE_FORMAT_CSR, rows, columns, count, offsets, indices, values,
                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, base, type);
}

cusparseIndexBase_t base_of(cusparseMatDescr_t descriptor) {
  if (given(descriptor).type != CUSPARSE_MATRIX_TYPE_GENERAL)
    throw Refusal{CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED};
  return descriptor->base;
}

cudaDataType common_type(std::initializer_list<cudaDataType> types) {
  for (const cudaDataType& type : types)
    supports(value_of(type) == value_of(*types.begin()),
             "the operands and the arithmetic must have one type");
  return *types.begin();
}

int common_batches(int result, int first, int second) {
  expect((first == 1 || first == result) && (second == 1 || second == result),
         "the batches have different sizes");
  return result;
}

} // namespace cuport::sparse

using namespace cuport::sparse;

Sparse cusparseSpMatDescr::batch(int index) const {
  Sparse one = view;
  if (batches == 1) return one;
  if (one.major.data) one.major.data += (index * major_stride) << one.major.coding.shift;
  if (one.minor.data) one.minor.data += (index * entries_stride) << one.minor.coding.shift;
  one.values = moved(one.values, one.type, index * entries_stride);
  return one;
}

Dense cusparseDnMatDescr::batch(int index) const {
  Dense one = view;
  if (batches != 1) one.values = moved(one.values, one.type, index * stride);
  return one;
}

// It is the last call before `nnz`, which has no buffer to ask about.
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* a) {
  foresee(find_nonzeros<float>, find_nonzeros<double>, starts_of_rows);
  return create(__func__, a);
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t a) { return destroy(a); }

#define MAT_FIELD(Name, Type, field, last)                                                         \
  cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t a, Type value) {                        \
    return checked(__func__, [&] { given(a).field = up_to(value, last); });                        \
  }                                                                                                \
  Type cusparseGetMat##Name(cusparseMatDescr_t a) { return a ? a->field : Type{}; }
MAT_FIELD(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
MAT_FIELD(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
MAT_FIELD(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
MAT_FIELD(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)

#define COMPRESSED(Format, FORMAT, Const, Void)                                                    \
  cusparseStatus_t cusparseCreate##Const##Format(                                                  \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count, Void* major, \
      Void* minor, Void* values, cusparseIndexType_t major_type, cusparseIndexType_t minor_type,   \
      cusparseIndexBase_t base, cudaDataType type) {                                               \
    return describe(__func__, a, [&](cusparseSpMatDescr& made) {                                   \
      made.view = sparse_of(FORMAT, rows, columns, count, major, minor, values, major_type,        \
                            minor_type, base, type);                                               \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##Format##Get(                                                   \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,            \
      Void** major, Void** minor, Void** values, cusparseIndexType_t* major_type,                  \
      cusparseIndexType_t* minor_type, cusparseIndexBase_t* base, cudaDataType* type) {            \
    return checked(__func__, [&] {                                                                 \
      const Sparse& v = in_format(a, FORMAT).view;                                                 \
      outputs(rows, columns, count, major, minor, values, major_type, minor_type, base,            \
              type)(v.rows, v.columns, v.count, v.major.data, v.minor.data, v.values,              \
                    index_type_of(v.major), index_type_of(v.minor), index_base_of(v), v.type);     \
    });                                                                                            \
  }

#define COORDINATES(Const, Void)                                                                   \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                     \
      cusparse##Const##SpMatDescr_t* a, int64_t rows, int64_t columns, int64_t count, Void* major, \
      Void* minor, Void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,         \
      cudaDataType type) {                                                                         \
    return describe(__func__, a, [&](cusparseSpMatDescr& made) {                                   \
      made.view = sparse_of(CUSPARSE_FORMAT_COO, rows, columns, count, major, minor, values,       \
                            index_type, index_type, base, type);                                   \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##CooGet(                                                        \
      cusparse##Const##SpMatDescr_t a, int64_t* rows, int64_t* columns, int64_t* count,            \
      Void** major, Void** minor, Void** values, cusparseIndexType_t* index_type,                  \
      cusparseIndexBase_t* base, cudaDataType* type) {                                             \
    return checked(__func__, [&] {                                                                 \
      const Sparse& v = in_format(a, CUSPARSE_FORMAT_COO).view;                                    \
      outputs(rows, columns, count, major, minor, values, index_type, base,                        \
              type)(v.rows, v.columns, v.count, v.major.data, v.minor.data, v.values,              \
                    index_type_of(v.major), index_base_of(v), v.type);                             \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                   \
      cusparse##Const##SpVecDescr_t* x, int64_t size, int64_t count, Void* indices, Void* values,  \
      cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {               \
    return describe(__func__, x, [&](cusparseSpVecDescr& made) {                                   \
      made.view = sparse_of(CUSPARSE_FORMAT_COO, size, 1, count, indices, nullptr, values,         \
                            index_type, index_type, base, type);                                   \
      foresee_vector_kernels(type);                                                                \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t x, int64_t* size,       \
                                             int64_t* count, Void** indices, Void** values,        \
                                             cusparseIndexType_t* index_type,                      \
                                             cusparseIndexBase_t* base, cudaDataType* type) {      \
    return checked(__func__, [&] {                                                                 \
      const Sparse& v = given(x).view;                                                             \
      outputs(size, count, indices, values, index_type, base,                                      \
              type)(v.rows, v.count, v.major.data, v.values, index_type_of(v.major),               \
                    index_base_of(v), v.type);                                                     \
    });                                                                                            \
  }

#define DENSE(Const, Void)                                                                         \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* x, int64_t size,    \
                                                Void* values, cudaDataType type) {                 \
    return describe(__func__, x, [&](cusparseDnVecDescr& made) {                                   \
      made.view = dense_of(size, 1, size, values, type, CUSPARSE_ORDER_COL);                       \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t x, int64_t* size,       \
                                             Void** values, cudaDataType* type) {                  \
    return checked(__func__, [&] {                                                                 \
      const Dense& v = given(x).view;                                                              \
      outputs(size, values, type)(v.rows, v.values, v.type);                                       \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t* a, int64_t rows,    \
                                                int64_t columns, int64_t leading, Void* values,    \
                                                cudaDataType type, cusparseOrder_t order) {        \
    return describe(__func__, a, [&](cusparseDnMatDescr& made) {                                   \
      made.view = dense_of(rows, columns, leading, values, type, order);                           \
      made.order = order;                                                                          \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t a, int64_t* rows,       \
                                             int64_t* columns, int64_t* leading, Void** values,    \
                                             cudaDataType* type, cusparseOrder_t* order) {         \
    return checked(__func__, [&] {                                                                 \
      const Dense& v = given(a).view;                                                              \
      outputs(rows, columns, leading, values, type, order)(                                        \
          v.rows, v.columns, a->order == CUSPARSE_ORDER_ROW ? v.steps.row : v.steps.column,        \
          v.values, v.type, a->order);                                                             \
    });                                                                                            \
  }

#define PLAIN_AND_CONSTANT(Const, Void)                                                            \
  COMPRESSED(Csr, CUSPARSE_FORMAT_CSR, Const, Void)                                                \
  COMPRESSED(Csc, CUSPARSE_FORMAT_CSC, Const, Void)                                                \
  COORDINATES(Const, Void) DENSE(Const, Void)
PLAIN_AND_CONSTANT(, void)
PLAIN_AND_CONSTANT(Const, const void)

#define VALUES(Kind)                                                                               \
  cusparseStatus_t cusparseDestroy##Kind(cusparseConst##Kind##Descr_t a) { return destroy(a); }    \
  cusparseStatus_t cusparse##Kind##GetValues(cusparse##Kind##Descr_t a, void** values) {           \
    return checked(__func__, [&] { output(values) = given(a).view.values; });                      \
  }                                                                                                \
  cusparseStatus_t cusparseConst##Kind##GetValues(cusparseConst##Kind##Descr_t a,                  \
                                                  const void** values) {                           \
    return checked(__func__, [&] { output(values) = given(a).view.values; });                      \
  }                                                                                                \
  cusparseStatus_t cusparse##Kind##SetValues(cusparse##Kind##Descr_t a, void* values) {            \
    return checked(__func__, [&] { a->view.values = values_from(values, given(a).view.type); });   \
  }
VALUES(SpMat)
VALUES(SpVec)
VALUES(DnMat)
VALUES(DnVec)

#define SET_POINTERS(Format, FORMAT)                                                               \
  cusparseStatus_t cusparse##Format##SetPointers(cusparseSpMatDescr_t a, void* major, void* minor, \
                                                 void* values) {                                   \
    return set_pointers(__func__, a, FORMAT, major, minor, values);                                \
  }
SET_POINTERS(Csr, CUSPARSE_FORMAT_CSR)
SET_POINTERS(Csc, CUSPARSE_FORMAT_CSC)
SET_POINTERS(Coo, CUSPARSE_FORMAT_COO)

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t a, int64_t* rows, int64_t* columns,
                                      int64_t* count) {
  return checked(__func__, [&] {
    const Sparse& view = given(a).view;
    outputs(rows, columns, count)(view.rows, view.columns, view.count);
  });
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t a, cusparseFormat_t* format) {
  return checked(__func__, [&] { output(format) = given(a).view.format; });
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t a, cusparseIndexBase_t* base) {
  return checked(__func__, [&] { output(base) = index_base_of(given(a).view); });
}

cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t x, cusparseIndexBase_t* base) {
  return checked(__func__, [&] { output(base) = index_base_of(given(x).view); });
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t a,
                                           cusparseSpMatAttribute_t attribute, void* value,
                                           size_t bytes) {
  return checked(__func__, [&] {
    check_attribute(attribute, value, bytes);
    const int option = up_to(value_at<int>(value), 1);
    if (attribute == CUSPARSE_SPMAT_FILL_MODE)
      given(a).fill = static_cast<cusparseFillMode_t>(option);
    else
      given(a).diagonal = static_cast<cusparseDiagType_t>(option);
  });
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t a,
                                           cusparseSpMatAttribute_t attribute, void* value,
                                           size_t bytes) {
  return checked(__func__, [&] {
    check_attribute(attribute, value, bytes);
    const int option = attribute == CUSPARSE_SPMAT_FILL_MODE ? value_of(given(a).fill)
                                                             : value_of(given(a).diagonal);
    std::memcpy(value, &option, bytes);
  });
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t a, int batches,
                                            int64_t offsets_stride, int64_t entries_stride) {
  return checked(__func__, [&] {
    check_batch(batches, offsets_stride, in_format(a, CUSPARSE_FORMAT_CSR).view.major_count());
    check_batch(batches, entries_stride, a->view.count);
    outputs(&a->batches, &a->major_stride, &a->entries_stride)(batches, offsets_stride,
                                                               entries_stride);
  });
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t a, int batches, int64_t stride) {
  return checked(__func__, [&] {
    check_batch(batches, stride, in_format(a, CUSPARSE_FORMAT_COO).view.count);
    outputs(&a->batches, &a->major_stride, &a->entries_stride)(batches, stride, stride);
  });
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t a, int* batches) {
  return checked(__func__, [&] { output(batches) = given(a).batches; });
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t a, int batches, int64_t stride) {
  return checked(__func__, [&] {
    const Dense& v = given(a).view;
    check_batch(batches, stride,
                a->order == CUSPARSE_ORDER_ROW ? v.steps.row * v.rows : v.steps.column * v.columns);
    outputs(&a->batches, &a->stride)(batches, stride);
  });
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t a, int* batches,
                                              int64_t* stride) {
  return checked(__func__, [&] { outputs(batches, stride)(given(a).batches, given(a).stride); });
}
