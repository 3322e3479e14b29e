// cuSPARSE against OpenBLAS, which works on the same matrices stored densely.
#include "tests/libraries/arrays.h"

#include <cusparse.h>

#include <algorithm>
#include <numeric>

namespace cuport::testing {
namespace {

using Ints = std::vector<int>;
constexpr cusparseFormat_t kCsr = CUSPARSE_FORMAT_CSR, kCsc = CUSPARSE_FORMAT_CSC;
constexpr cusparseFormat_t kFormats[] = {kCsr, kCsc, CUSPARSE_FORMAT_COO};
constexpr cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr cusparseOperation_t kOperations[] = {kPlain, CUSPARSE_OPERATION_TRANSPOSE,
                                               CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE};

struct Storage {
  cusparseFormat_t format = kCsr;
  int base = 0;
  bool is_wide = false, is_backwards = false; // The second is for the order within a line.

  cusparseIndexBase_t index_base() const { return static_cast<cusparseIndexBase_t>(base); }
  cusparseIndexType_t index_type() const {
    return is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
  }
  Buffer store(const Ints& indices) const {
    return is_wide ? Buffer(std::vector<int64_t>(indices.begin(), indices.end())) : Buffer(indices);
  }
};

// The elements of `pattern` that are not zero, with the values that `source` has there.
struct Entries {
  Entries(const Matrix& pattern, Storage storage) : Entries(pattern, storage, pattern) {}
  Entries(const Matrix& pattern, Storage storage, const Matrix& source) {
    const bool by_columns = storage.format == kCsc, has_offsets = storage.format <= kCsc;
    if (has_offsets) major.push_back(storage.base);
    for (int line = 0; line < (by_columns ? pattern.columns : pattern.rows); ++line) {
      const int length = by_columns ? pattern.rows : pattern.columns;
      for (int step = 0; step < length; ++step) {
        const int other = storage.is_backwards ? length - 1 - step : step;
        const int i = by_columns ? other : line, j = by_columns ? line : other;
        if (pattern(i, j) == 0.0) continue;
        if (!has_offsets) major.push_back(line + storage.base);
        minor.push_back(other + storage.base);
        values.push_back(source(i, j));
      }
      if (has_offsets) major.push_back(count() + storage.base);
    }
  }
  int count() const { return static_cast<int>(values.size()); }

  Ints major, minor;
  Numbers values;
};

struct SparseMatrix {
  SparseMatrix(const Type& type, const Matrix& dense, Storage how = {})
      : storage(how), host(dense, how), major(how.store(host.major)), minor(how.store(host.minor)),
        values(type, host.values) {
    if (how.format == CUSPARSE_FORMAT_COO) {
      EXPECT_OK(cusparseCreateCoo(&handle, dense.rows, dense.columns, host.count(), major.get(),
                                  minor.get(), values.get(), how.index_type(), how.index_base(),
                                  type.code));
    } else {
      EXPECT_OK((how.format == kCsr ? cusparseCreateCsr : cusparseCreateCsc)(
          &handle, dense.rows, dense.columns, host.count(), major.get(), minor.get(), values.get(),
          how.index_type(), how.index_type(), how.index_base(), type.code));
    }
    owner.reset(handle, cusparseDestroySpMat);
  }

  // Spoils the arrays, for a routine to fill again.
  void erase() const {
    for (void* array : {major.get(), minor.get(), values.get()})
      EXPECT_OK(cudaMemset(array, 0x7F, host.values.size() / 16));
  }
  void expect(const Entries& wanted, double tolerance = 0) const {
    EXPECT_EQ(major.read<char>(), storage.store(wanted.major).read<char>());
    EXPECT_EQ(minor.read<char>(), storage.store(wanted.minor).read<char>());
    EXPECT_TRUE(are_close(values.numbers(), wanted.values, tolerance));
  }

  Storage storage;
  Entries host;
  Buffer major, minor;
  Array values;
  cusparseSpMatDescr_t handle = nullptr;
  std::shared_ptr<void> owner;
};

struct DenseMatrix {
  DenseMatrix(const Type& type, const Matrix& dense, bool by_rows, int gap = 3)
      : by_rows(by_rows), gap(gap), values(type, dense.with(by_rows).padded(gap)) {
    EXPECT_OK(cusparseCreateDnMat(&handle, dense.rows, dense.columns,
                                  (by_rows ? dense.columns : dense.rows) + gap, values.get(),
                                  type.code, by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    owner.reset(handle, cusparseDestroyDnMat);
  }
  void expect(const Matrix& wanted, double tolerance = 0) const {
    EXPECT_TRUE(are_close(values.numbers(), wanted.with(by_rows).padded(gap), tolerance));
  }

  bool by_rows;
  int gap;
  Array values;
  cusparseDnMatDescr_t handle = nullptr;
  std::shared_ptr<void> owner;
};

struct DenseVector : Array {
  DenseVector(const Type& type, const Matrix& column) : Array(type, column.values) {
    EXPECT_OK(cusparseCreateDnVec(&handle, column.rows, get(), type.code));
    owner.reset(handle, cusparseDestroyDnVec);
  }

  cusparseDnVecDescr_t handle = nullptr;
  std::shared_ptr<void> owner;
};

class Sparse : public TypedTest {
protected:
  Sparse() {
    EXPECT_OK(cusparseCreate(&handle_));
    EXPECT_OK(cusparseCreateMatDescr(&general_));
  }
  ~Sparse() override {
    cusparseDestroyMatDescr(general_);
    cusparseDestroy(handle_);
  }

  // With many empty rows, and two full ones side by side.
  Matrix uneven(int rows, int columns, int one_in = 20) {
    Matrix result(rows, columns);
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < columns; ++j)
        if (i / 2 == rows / 4 || (i % 3 != 0 && below(one_in) == 0)) result(i, j) = number();
    return result;
  }
  Matrix dominant(int size, int one_in) {
    Matrix result = uneven(size, size, one_in);
    for (int i = 0; i < size; ++i) result(i, i) = 2.0 * size + number();
    return result;
  }
  Storage stored(cusparseFormat_t format) { return {format, below(2), below(2) == 0}; }

  // Chooses alpha, beta and the pointer mode.
  void new_scalars(bool keeps = true) {
    alpha_ = number();
    beta_ = keeps ? number() : 0;
    on_host_ = type_.encode({alpha_, beta_});
    on_device_ = Buffer(on_host_);
    const auto mode = static_cast<cusparsePointerMode_t>(below(2));
    scalars_ = mode == CUSPARSE_POINTER_MODE_HOST ? on_host_.data() : on_device_.get<char>();
    EXPECT_OK(cusparseSetPointerMode(handle_, mode));
  }
  template <class T = void> const T* alpha() const { return reinterpret_cast<const T*>(scalars_); }
  template <class T = void> const T* beta() const {
    return reinterpret_cast<const T*>(scalars_ + type_.size());
  }

  void check_vector_product(const Matrix& a, cusparseFormat_t format, cusparseOperation_t op,
                            cusparseSpMVAlg_t algorithm) {
    new_scalars(below(3) != 0);
    const Matrix operand = a.with(op), x = matrix(operand.columns, 1), y = matrix(operand.rows, 1);
    const SparseMatrix sparse(type_, a, stored(format));
    const DenseVector in(type_, x), out(type_, beta_ == 0.0 ? Matrix(y.rows, 1, {NAN, NAN}) : y);
    const auto call = [&](auto routine, auto last) {
      return routine(handle_, op, alpha(), sparse.handle, in.handle, beta(), out.handle, type_.code,
                     algorithm, last);
    };
    ASSERT_OK(call(cusparseSpMV_bufferSize, &bytes_));
    if (below(2) == 0) ASSERT_OK(call(cusparseSpMV_preprocess, buffer_.get()));
    ASSERT_OK(call(cusparseSpMV, buffer_.get()));
    EXPECT_TRUE(are_close(out.numbers(), product(alpha_, operand, x, beta_, y).values, 0))
        << a.rows << " rows, format " << format << ", operation " << op;
  }

  cusparseHandle_t handle_ = nullptr;
  cusparseMatDescr_t general_ = nullptr;
  Number alpha_, beta_;
  std::vector<char> on_host_;
  Buffer on_device_{on_host_}, buffer_{std::vector<char>(1024)};
  const char* scalars_ = nullptr;
  size_t bytes_ = 0;
};
FOR_EACH_TYPE(Sparse);

TEST_P(Sparse, MultipliesVectors) {
  for (const Matrix& a :
       {uneven(1, 1), Matrix(5, 7), uneven(700, 300), uneven(6, 9000), uneven(30000, 3, 4)})
    for (const auto format : kFormats)
      for (const auto op : kOperations)
        check_vector_product(a, format, op, CUSPARSE_SPMV_ALG_DEFAULT);
  // Many blocks share these, and some of their rows.
  for (const Matrix& a : {uneven(6, 40000), uneven(900, 200, 2), uneven(70000, 1, 50)})
    check_vector_product(a, kCsr, kPlain, CUSPARSE_SPMV_ALG_DEFAULT);
  check_vector_product(uneven(90, 700), CUSPARSE_FORMAT_COO, kPlain, CUSPARSE_SPMV_COO_ALG2);
  check_vector_product(uneven(90, 700), kCsr, kOperations[2], CUSPARSE_SPMV_CSR_ALG2);
}

TEST_P(Sparse, MultipliesAMatrixWhoseRowsChangeBetweenCalls) {
  constexpr int kRows = 150, kColumns = 1900;
  Matrix a(kRows, kColumns), mirrored = a;
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < i * i / 12; ++j) mirrored(kRows - 1 - i, j) = a(i, j) = number();
  new_scalars(false);
  const Matrix x = matrix(kColumns, 1), y = matrix(kRows, 1);
  const SparseMatrix sparse(type_, a);
  const DenseVector in(type_, x), out(type_, y);
  for (const Matrix& each : {a, mirrored, a}) {
    const SparseMatrix content(type_, each);
    const std::size_t count = content.host.count();
    ASSERT_OK(cudaMemcpy(sparse.major.get(), content.major.get(), (kRows + 1) * sizeof(int),
                         cudaMemcpyDefault));
    ASSERT_OK(cudaMemcpy(sparse.minor.get(), content.minor.get(), count * sizeof(int),
                         cudaMemcpyDefault));
    ASSERT_OK(cudaMemcpy(sparse.values.get(), content.values.get(), count * type_.size(),
                         cudaMemcpyDefault));
    ASSERT_OK(cusparseSpMV(handle_, kPlain, alpha(), sparse.handle, in.handle, beta(), out.handle,
                           type_.code, CUSPARSE_SPMV_ALG_DEFAULT, buffer_.get()));
    EXPECT_TRUE(are_close(out.numbers(), product(alpha_, each, x, 0, y).values, 0));
  }
}

TEST_P(Sparse, MultipliesLongAndEmptyRowsByMatrices) {
  for (const Matrix& a : {uneven(6, 16000), uneven(4000, 3, 4)})
    for (const int gap : {0, 3})
      for (const bool by_rows : {false, true}) {
        new_scalars(gap == 0);
        const int n = gap == 0 ? 72 : 5;
        const Matrix b = matrix(a.columns, n), c = matrix(a.rows, n);
        const SparseMatrix sparse(type_, a, stored(kCsr));
        const DenseMatrix in(type_, b, by_rows, gap), out(type_, c, by_rows, gap);
        ASSERT_OK(cusparseSpMM(handle_, kPlain, kPlain, alpha(), sparse.handle, in.handle, beta(),
                               out.handle, type_.code, CUSPARSE_SPMM_ALG_DEFAULT, buffer_.get()));
        out.expect(product(alpha_, a, b, beta_, c));
      }
}

TEST_P(Sparse, IsCapturedInAGraph) {
  new_scalars();
  const Matrix a = uneven(300, 700), x = matrix(700, 1), y = matrix(300, 1);
  const SparseMatrix sparse(type_, a);
  const DenseVector in(type_, x), out(type_, y);
  run_twice_as_graph([&](cudaStream_t stream) {
    EXPECT_OK(cusparseSetStream(handle_, stream));
    EXPECT_OK(cusparseSpMV(handle_, kPlain, alpha(), sparse.handle, in.handle, beta(), out.handle,
                           type_.code, CUSPARSE_SPMV_ALG_DEFAULT, buffer_.get()));
  });
  const Matrix once = product(alpha_, a, x, beta_, y);
  EXPECT_TRUE(are_close(out.numbers(), product(alpha_, a, x, beta_, once).values, 0));
}

TEST_P(Sparse, MultipliesMatrices) {
  for (const int n : {1, 3, 33, 140})
    for (const auto format : kFormats)
      for (const auto op_a : kOperations) {
        const cusparseOperation_t op_b = kOperations[below(3)];
        new_scalars(below(3) != 0);
        const Matrix a = n == 3 && format == kCsc ? Matrix(4, 9) : uneven(70, 150);
        const Matrix left = a.with(op_a), b = matrix(left.columns, n), c = matrix(left.rows, n);
        const SparseMatrix sparse(type_, a, stored(format));
        const DenseMatrix in(type_, b.with(op_b), below(2)), out(type_, c, below(2));
        ASSERT_OK(cusparseSpMM(handle_, op_a, op_b, alpha(), sparse.handle, in.handle, beta(),
                               out.handle, type_.code, CUSPARSE_SPMM_ALG_DEFAULT, buffer_.get()));
        out.expect(product(alpha_, left, b, beta_, c));
      }
}

TEST_P(Sparse, MultipliesBatches) {
  constexpr int kRows = 20, kDepth = 30, kColumns = 5, kBatches = 3;
  new_scalars();
  const Matrix a = uneven(kRows, kDepth, 4), b = matrix(kDepth, kColumns * kBatches);
  const Matrix c = matrix(kRows, kColumns * kBatches);
  const SparseMatrix sparse(type_, a);
  const auto batch = [&](const Array& values, int rows) {
    cusparseDnMatDescr_t made = nullptr;
    EXPECT_OK(cusparseCreateDnMat(&made, rows, kColumns, rows, values.get(), type_.code,
                                  CUSPARSE_ORDER_COL));
    EXPECT_OK(cusparseDnMatSetStridedBatch(made, kBatches, int64_t{rows} * kColumns));
    return std::shared_ptr<cusparseDnMatDescr>(made, cusparseDestroyDnMat);
  };
  const Array in = array(b.values), out = array(c.values);
  ASSERT_OK(cusparseSpMM(handle_, kPlain, kPlain, alpha(), sparse.handle, batch(in, kDepth).get(),
                         beta(), batch(out, kRows).get(), type_.code, CUSPARSE_SPMM_CSR_ALG2,
                         buffer_.get()));
  EXPECT_TRUE(are_close(out.numbers(), product(alpha_, a, b, beta_, c).values, 0));
}

TEST_P(Sparse, SamplesAProduct) {
  for (const int k : {0, 1, 7, 32, 200})
    for (const auto op_a : kOperations) {
      const cusparseOperation_t op_b = kOperations[below(3)];
      const int gap = k == 32 ? 4 : 3;
      new_scalars();
      const Matrix a = matrix(60, k), b = matrix(k, 45), c = uneven(60, 45, 6);
      const SparseMatrix out(type_, c, stored(kFormats[below(3)]));
      const DenseMatrix left(type_, a.with(op_a), below(2), gap),
          right(type_, b.with(op_b), below(2), gap);
      ASSERT_OK(cusparseSDDMM(handle_, op_a, op_b, alpha(), left.handle, right.handle, beta(),
                              out.handle, type_.code, CUSPARSE_SDDMM_ALG_DEFAULT, buffer_.get()));
      out.expect({c, out.storage, product(alpha_, a, b, beta_, c)});
    }
}

Matrix sizes_of(Matrix matrix) {
  for (Number& each : matrix.values) each = std::abs(each);
  return matrix;
}

// The rows of the second matrix are short enough to merge, unless B's are not sorted.
TEST_P(Sparse, MultipliesTwoSparseMatrices) {
  for (int round = 0; round < 8; ++round) {
    const bool reuses = round % 2 != 0;
    const Matrix a = round < 2 ? uneven(90, 300) : round < 6 ? uneven(90, 32, 3) : Matrix(3, 4);
    new_scalars(reuses);
    const Matrix b = uneven(a.columns, 70), pattern = product(sizes_of(a), sizes_of(b));
    const Storage storage = stored(kCsr);
    const SparseMatrix left(type_, a, storage);
    const SparseMatrix right(type_, b, {kCsr, storage.base, storage.is_wide, round / 2 == 2});
    const SparseMatrix c(type_, Matrix(a.rows, b.columns), storage), room(type_, pattern, storage);
    cusparseSpGEMMDescr_t state = nullptr;
    ASSERT_OK(cusparseSpGEMM_createDescr(&state));
    const auto call = [&](auto routine, auto... last) {
      return routine(handle_, kPlain, kPlain, alpha(), left.handle, right.handle, beta(), c.handle,
                     type_.code, CUSPARSE_SPGEMM_DEFAULT, state, last...);
    };
    const auto on_pattern = [&](auto routine, auto... last) {
      return routine(handle_, kPlain, kPlain, left.handle, right.handle, c.handle,
                     CUSPARSE_SPGEMM_DEFAULT, state, last...);
    };
    EXPECT_EQ(call(cusparseSpGEMMreuse_compute), CUSPARSE_STATUS_INVALID_VALUE);
    const std::array<void*, 2> buffers = {nullptr, buffer_.get()};
    for (void* each : buffers)
      ASSERT_OK(reuses ? on_pattern(cusparseSpGEMMreuse_workEstimation, &bytes_, each)
                       : call(cusparseSpGEMM_workEstimation, &bytes_, each));
    for (void* each : buffers)
      ASSERT_OK(
          reuses ? on_pattern(cusparseSpGEMMreuse_nnz, &bytes_, each, &bytes_, each, &bytes_, each)
                 : call(cusparseSpGEMM_compute, &bytes_, each));
    int64_t rows = 0, columns = 0, count = 0;
    ASSERT_OK(cusparseSpMatGetSize(c.handle, &rows, &columns, &count));
    ASSERT_EQ(count, room.host.count());
    room.erase();
    ASSERT_OK(
        cusparseCsrSetPointers(c.handle, room.major.get(), room.minor.get(), room.values.get()));
    if (reuses) {
      for (void* each : buffers) ASSERT_OK(on_pattern(cusparseSpGEMMreuse_copy, &bytes_, each));
      ASSERT_OK(cudaMemset(room.values.get(), 0, count * type_.size()));
      ASSERT_OK(call(cusparseSpGEMMreuse_compute));
    }
    ASSERT_OK(call(reuses ? cusparseSpGEMMreuse_compute : cusparseSpGEMM_copy));
    room.expect({pattern, storage, product(alpha_ * (1.0 + beta_), a, b, 0, pattern)},
                4 * type_.epsilon());
    cusparseSpGEMM_destroyDescr(state);
  }
}

// The values are small and whole, so that every narrow type holds them.
TEST_P(Sparse, TakesNarrowValues) {
  if (type_.is_complex) return;
  const Type single = kTypes[0];
  const auto whole = [](Matrix each) {
    for (Number& value : each.values) value = std::round(3 * value.real());
    return each;
  };
  const float alpha = 1, beta = 2;
  for (const Type& type : kNarrowTypes) {
    const Type& result = type.code == CUDA_R_8I ? single : type;
    const Matrix a = whole(uneven(20, 12, 3)), b = whole(matrix(12, 5)), c = whole(matrix(20, 5));
    const SparseMatrix sparse(type, a, stored(kFormats[below(3)]));
    const DenseMatrix in(type, b, below(2)), out(result, c, below(2));
    const auto multiply = [&](cudaDataType compute) {
      return cusparseSpMM(handle_, kPlain, kPlain, &alpha, sparse.handle, in.handle, &beta,
                          out.handle, compute, CUSPARSE_SPMM_ALG_DEFAULT, buffer_.get());
    };
    EXPECT_EQ(multiply(CUDA_R_64F), CUSPARSE_STATUS_NOT_SUPPORTED);
    ASSERT_OK(multiply(CUDA_R_32F));
    out.expect(product(alpha, a, b, beta, c));

    const Matrix x = whole(matrix(12, 1)), y = whole(matrix(20, 1));
    const DenseVector from(type, x), to(result, y);
    ASSERT_OK(cusparseSpMV(handle_, kPlain, &alpha, sparse.handle, from.handle, &beta, to.handle,
                           CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, buffer_.get()));
    EXPECT_TRUE(are_close(to.numbers(), product(alpha, a, x, beta, y).values, 0));

    const DenseMatrix left(type, c, below(2)), dense(type, whole(matrix(20, 12)), below(2));
    const SparseMatrix sampled(result, a);
    ASSERT_OK(cusparseSDDMM(handle_, kPlain, kOperations[1], &alpha, left.handle, in.handle, &beta,
                            sampled.handle, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, buffer_.get()));
    sampled.expect({a, {}, product(alpha, c, b.with(1), beta, a)});

    ASSERT_OK(cusparseSparseToDense(handle_, sparse.handle, dense.handle, {}, buffer_.get()));
    dense.expect(a);
    sparse.erase();
    for (const auto stage : {cusparseDenseToSparse_analysis, cusparseDenseToSparse_convert})
      ASSERT_OK(stage(handle_, dense.handle, sparse.handle, {}, buffer_.get()));
    sparse.expect(sparse.host);
  }
}

TEST_P(Sparse, AddsTwoSparseMatrices) {
  const int m = 300, n = 40;
  const Matrix a = uneven(m, n, 5), b = uneven(m, n, 9);
  Matrix pattern(m, n), sum(m, n);
  new_scalars();
  for (std::size_t i = 0; i < sum.values.size(); ++i) {
    pattern.values[i] = std::abs(a.values[i]) + std::abs(b.values[i]);
    sum.values[i] = alpha_ * a.values[i] + beta_ * b.values[i];
  }
  const Storage storage = {kCsr, 1};
  ASSERT_OK(cusparseSetMatIndexBase(general_, storage.index_base()));
  const SparseMatrix x(type_, a, storage), y(type_, b, storage), z(type_, pattern, storage);
  const Buffer count(Ints{-1});
  z.erase();
  ASSERT_OK(cusparseXcsrgeam2Nnz(handle_, m, n, general_, x.host.count(), x.major.get<int>(),
                                 x.minor.get<int>(), general_, y.host.count(), y.major.get<int>(),
                                 y.minor.get<int>(), general_, z.major.get<int>(), count.get<int>(),
                                 buffer_.get()));
  EXPECT_EQ(count.read<int>(), Ints{z.host.count()});
#define ARRAYS(T, of) of.values.get<T>(), of.major.get<int>(), of.minor.get<int>()
#define ADD(P, T)                                                                                  \
  cusparse##P##csrgeam2(handle_, m, n, alpha<T>(), general_, x.host.count(), ARRAYS(T, x),         \
                        beta<T>(), general_, y.host.count(), ARRAYS(T, y), general_, ARRAYS(T, z), \
                        buffer_.get())
  ASSERT_OK(IN_TYPE(ADD));
  z.expect({pattern, storage, sum});
}

Matrix triangle_of(Matrix a, bool is_upper, bool is_unit) {
  for (int j = 0; j < a.columns; ++j)
    for (int i = 0; i < a.rows; ++i)
      if (i == j ? is_unit : (i > j) == is_upper) a(i, j) = i == j;
  return a;
}

TEST_P(Sparse, SolvesTriangles) {
  for (int round = 0; round < 24; ++round) {
    vendor = round < 12 ? 0 : kNvidia; // Its blocks wait for each other.
    int is_upper = round % 2, is_unit = round / 2 % 2;
    const cusparseOperation_t op = kOperations[round / 4 % 3], op_b = kOperations[below(3)];
    const Matrix a = dominant(200, 150), t = triangle_of(a, is_upper, is_unit).with(op);
    const SparseMatrix sparse(type_, a, stored(kFormats[below(3)]));
    ASSERT_OK(cusparseSpMatSetAttribute(sparse.handle, CUSPARSE_SPMAT_FILL_MODE, &is_upper, 4));
    ASSERT_OK(cusparseSpMatSetAttribute(sparse.handle, CUSPARSE_SPMAT_DIAG_TYPE, &is_unit, 4));
    new_scalars();
    const auto scaled = [&](const Matrix& x) { return product(0, t, x, alpha_, x); };

    const Matrix x = matrix(t.rows, 1), xs = matrix(t.rows, 17);
    const DenseVector b(type_, product(t, x));
    cusparseSpSVDescr_t one = nullptr;
    ASSERT_OK(cusparseSpSV_createDescr(&one));
    ASSERT_OK(cusparseSpSV_analysis(handle_, op, alpha(), sparse.handle, b.handle, b.handle,
                                    type_.code, CUSPARSE_SPSV_ALG_DEFAULT, one, buffer_.get()));
    ASSERT_OK(cusparseSpSV_solve(handle_, op, alpha(), sparse.handle, b.handle, b.handle,
                                 type_.code, CUSPARSE_SPSV_ALG_DEFAULT, one));
    EXPECT_TRUE(are_close(b.numbers(), scaled(x).values, 64 * type_.epsilon()));
    cusparseSpSV_destroyDescr(one);

    const DenseMatrix bs(type_, product(t, xs).with(op_b), below(2)), out(type_, xs, below(2));
    cusparseSpSMDescr_t many = nullptr;
    ASSERT_OK(cusparseSpSM_createDescr(&many));
    ASSERT_OK(cusparseSpSM_analysis(handle_, op, op_b, alpha(), sparse.handle, bs.handle,
                                    out.handle, type_.code, CUSPARSE_SPSM_ALG_DEFAULT, many,
                                    buffer_.get()));
    ASSERT_OK(cusparseSpSM_solve(handle_, op, op_b, alpha(), sparse.handle, bs.handle, out.handle,
                                 type_.code, CUSPARSE_SPSM_ALG_DEFAULT, many));
    out.expect(scaled(xs), 64 * type_.epsilon());
    cusparseSpSM_destroyDescr(many);
  }
}

// Those are the bits that mark an element as not solved yet.
TEST_P(Sparse, SolvesATriangleForNumbersThatHaveAllBitsSet) {
  vendor = kNvidia;
  constexpr int kSize = 300;
  Matrix a(kSize, kSize);
  for (int i = 0; i < kSize; ++i) a(i, i) = a(i, i / 150) = 1;
  const SparseMatrix sparse(type_, a);
  const DenseVector b(type_, matrix(kSize, 1)), x(type_, matrix(kSize, 1));
  ASSERT_OK(cudaMemset(b.get(), 0xFF, type_.size()));
  new_scalars();
  cusparseSpSVDescr_t state = nullptr;
  ASSERT_OK(cusparseSpSV_createDescr(&state));
  const auto call = [&](auto routine, auto... last) {
    return routine(handle_, kPlain, alpha(), sparse.handle, b.handle, x.handle, type_.code,
                   CUSPARSE_SPSV_ALG_DEFAULT, state, last...);
  };
  ASSERT_OK(call(cusparseSpSV_analysis, buffer_.get()));
  ASSERT_OK(call(cusparseSpSV_solve));
  for (const Number each : x.numbers()) EXPECT_TRUE(std::isnan(each.real()));
  cusparseSpSV_destroyDescr(state);
}

// What defines a factorisation without fill-in: the factors' product is right on the pattern.
TEST_P(Sparse, FactorsIncompletely) {
  constexpr int m = 120;
  Matrix a = dominant(m, 9);
  for (int j = 0; j < m; ++j)
    for (int i = 0; i <= j; ++i) a(i, j) = i == j ? a(i, i).real() : std::conj(a(j, i));
  csrilu02Info_t csrilu02 = nullptr;
  csric02Info_t csric02 = nullptr;
  ASSERT_OK(cusparseCreateCsrilu02Info(&csrilu02));
  ASSERT_OK(cusparseCreateCsric02Info(&csric02));
#define FACTOR(P, T, name, stage)                                                                  \
  cusparse##P##name##stage(handle_, m, sparse.host.count(), general_, ARRAYS(T, sparse), name,     \
                           CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer_.get())
#define LU(P, T) FACTOR(P, T, csrilu02, _analysis) + FACTOR(P, T, csrilu02, )
#define CHOLESKY(P, T) FACTOR(P, T, csric02, _analysis) + FACTOR(P, T, csric02, )
  for (const bool is_lu : {true, false}) {
    const SparseMatrix sparse(type_, a);
    ASSERT_OK(is_lu ? IN_TYPE(LU) : IN_TYPE(CHOLESKY));
    const Numbers values = sparse.values.numbers();
    Matrix factors(m, m);
    for (int i = 0; i < m; ++i)
      for (int k = sparse.host.major[i]; k < sparse.host.major[i + 1]; ++k)
        factors(i, sparse.host.minor[k]) = values[k];
    const Matrix lower = triangle_of(factors, false, is_lu);
    const Matrix whole = product(lower, is_lu ? triangle_of(factors, true, false) : lower.with(2));
    EXPECT_TRUE(are_close(Entries(a, {}, whole).values, sparse.host.values, 32 * type_.epsilon()));
  }
  int row = 0;
  EXPECT_OK(cusparseXcsric02_zeroPivot(handle_, csric02, &row));
  EXPECT_EQ(row, -1);
  a(40, 40) = 0;
  const SparseMatrix sparse(type_, a);
  ASSERT_OK(IN_TYPE(LU));
  EXPECT_EQ(cusparseXcsrilu02_zeroPivot(handle_, csrilu02, &row), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT_EQ(row, 40);
  cusparseDestroyCsrilu02Info(csrilu02);
  cusparseDestroyCsric02Info(csric02);
}

// A program gets such a matrix when it mirrors a triangle. The factors are those of an H100.
TEST_P(Sparse, TakesTheFirstOfTwoDiagonalEntries) {
  const Buffer offsets(Ints{0, 4, 8, 12, 13}), columns(Ints{0, 0, 1, 2, 0, 1, 1, 2, 0, 1, 2, 2, 3});
  const Array values(type_, {4, 5, 1, 2, 3, 7, 11, 1, 2, 1, 13, 17, 1});
  csrilu02Info_t state = nullptr;
  ASSERT_OK(cusparseCreateCsrilu02Info(&state));
#define STAGE(P, T, stage)                                                                         \
  cusparse##P##csrilu02##stage(handle_, 4, 13, general_, values.get<T>(), offsets.get<int>(),      \
                               columns.get<int>(), state, CUSPARSE_SOLVE_POLICY_USE_LEVEL,         \
                               buffer_.get())
#define ANALYSE(P, T) STAGE(P, T, _analysis)
#define ELIMINATE(P, T) STAGE(P, T, )
  ASSERT_OK(IN_TYPE(ANALYSE));
  ASSERT_OK(IN_TYPE(ELIMINATE));
  EXPECT_TRUE(are_close(values.numbers(),
                        {4, 5, 1, 2, 0.75, 6.25, 11, -0.5, 0.5, 0.08, 12.04, 17, 1},
                        4 * type_.epsilon()));
  cusparseDestroyCsrilu02Info(state);
}

TEST_P(Sparse, ConvertsDenseMatrices) {
  const Matrix a = uneven(130, 450);
  for (const auto format : kFormats)
    for (const bool by_rows : {false, true}) {
      const SparseMatrix sparse(type_, a, stored(format));
      const DenseMatrix dense(type_, matrix(a.rows, a.columns), by_rows, format == kCsr ? 0 : 3);
      ASSERT_OK(cusparseSparseToDense(handle_, sparse.handle, dense.handle, {}, buffer_.get()));
      dense.expect(a);
      sparse.erase();
      for (const auto stage : {cusparseDenseToSparse_analysis, cusparseDenseToSparse_convert})
        ASSERT_OK(stage(handle_, dense.handle, sparse.handle, {}, buffer_.get()));
      sparse.expect(sparse.host);
    }
  for (const auto direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
    Ints lengths = Entries(a, {kFormats[direction]}).major;
    const int wanted = lengths.back();
    std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
    lengths.erase(lengths.begin());
    const Buffer counts(Ints(lengths.size(), -1));
    const Array values = array(a.padded(2));
    int total = 0;
#define COUNT(P, T)                                                                                \
  cusparse##P##nnz(handle_, direction, a.rows, a.columns, general_, values.get<T>(), a.rows + 2,   \
                   counts.get<int>(), &total)
    ASSERT_OK(IN_TYPE(COUNT));
    EXPECT_EQ(total, wanted);
    EXPECT_EQ(counts.read<int>(), lengths);
  }
}

TEST_P(Sparse, ConvertsFormats) {
  const Matrix a = uneven(333, 500);
  for (const int base : {0, 1}) {
    const SparseMatrix csr(type_, a, {kCsr, base}), csc(type_, a, {kCsc, base});
    const SparseMatrix coo(type_, a, {CUSPARSE_FORMAT_COO, base});
    const int count = csr.host.count();
    const cusparseIndexBase_t first = csr.storage.index_base();
    csc.erase();
    ASSERT_OK(cusparseCsr2cscEx2(handle_, a.rows, a.columns, count, ARRAYS(void, csr),
                                 ARRAYS(void, csc), type_.code, CUSPARSE_ACTION_NUMERIC, first,
                                 CUSPARSE_CSR2CSC_ALG1, buffer_.get()));
    csc.expect(csc.host);
    coo.erase();
    ASSERT_OK(cusparseXcsr2coo(handle_, csr.major.get<int>(), count, a.rows, coo.major.get<int>(),
                               first));
    EXPECT_EQ(coo.major.read<int>(), coo.host.major);
    csr.erase();
    ASSERT_OK(cusparseXcoo2csr(handle_, coo.major.get<int>(), count, a.rows, csr.major.get<int>(),
                               first));
    EXPECT_EQ(csr.major.read<int>(), csr.host.major);
  }
}

Ints gathered(const Ints& from, const Ints& order) {
  Ints result;
  for (const int k : order) result.push_back(from[k]);
  return result;
}

TEST_P(Sparse, Sorts) {
  const Matrix a = uneven(256, 600);
  const Entries coo(a, {CUSPARSE_FORMAT_COO}), csr(a, {kCsr});
  for (int routine = 0; routine < 4; ++routine) {
    Ints shuffle(coo.count());
    std::iota(shuffle.begin(), shuffle.end(), 0);
    const Ints identity = shuffle;
    if (routine < 2) std::ranges::shuffle(shuffle, random_);
    for (int i = 0; i < a.rows; ++i)
      std::shuffle(shuffle.begin() + csr.major[i], shuffle.begin() + csr.major[i + 1], random_);
    const Buffer lines(routine < 2 ? gathered(coo.major, shuffle) : csr.major);
    const Buffer others(gathered(coo.minor, shuffle)), order(shuffle);
    int *const major = lines.get<int>(), *const minor = others.get<int>(),
               *const p = order.get<int>();
    const int m = a.rows, n = a.columns, count = coo.count();
    void* const buffer = buffer_.get();
    ASSERT_OK(cusparseCreateIdentityPermutation(handle_, count, p));
    if (routine == 0)
      ASSERT_OK(cusparseXcoosortByRow(handle_, m, n, count, major, minor, p, buffer));
    if (routine == 1)
      ASSERT_OK(cusparseXcoosortByColumn(handle_, n, m, count, minor, major, p, buffer));
    if (routine == 2)
      ASSERT_OK(cusparseXcsrsort(handle_, m, n, count, general_, major, minor, p, buffer));
    if (routine == 3)
      ASSERT_OK(cusparseXcscsort(handle_, n, m, count, general_, major, minor, p, buffer));
    EXPECT_EQ(lines.read<int>(), routine < 2 ? coo.major : csr.major);
    EXPECT_EQ(others.read<int>(), coo.minor);
    EXPECT_EQ(gathered(shuffle, order.read<int>()), identity);
  }
}

TEST_P(Sparse, WorksOnVectors) {
  const Matrix x = uneven(9000, 1, 2), y = matrix(x.rows, 1);
  const SparseMatrix stored_x(type_, x, stored(CUSPARSE_FORMAT_COO));
  const Storage storage = stored_x.storage;
  cusparseSpVecDescr_t sparse = nullptr;
  ASSERT_OK(cusparseCreateSpVec(&sparse, x.rows, stored_x.host.count(), stored_x.major.get(),
                                stored_x.values.get(), storage.index_type(), storage.index_base(),
                                type_.code));
  DenseVector dense(type_, y);
  std::vector<char> dot(type_.size());
  ASSERT_OK(cusparseSpVV(handle_, kOperations[2], sparse, dense.handle, dot.data(), type_.code,
                         buffer_.get()));
  EXPECT_TRUE(are_close(type_.decode(dot), product(x.with(2), y).values, 0));

  new_scalars();
  ASSERT_OK(cusparseAxpby(handle_, alpha(), sparse, beta(), dense.handle));
  EXPECT_TRUE(are_close(dense.numbers(), product(alpha_, x, {1, 1, 1}, beta_, y).values, 0));

  Matrix scattered = y, turned_y = y;
  for (int i = 0; i < x.rows; ++i) {
    if (x(i, 0) == 0.0) continue;
    scattered(i, 0) = x(i, 0);
    turned_y(i, 0) = alpha_ * y(i, 0) - beta_ * x(i, 0);
  }
  dense = {type_, y};
  ASSERT_OK(cusparseScatter(handle_, sparse, dense.handle));
  EXPECT_TRUE(are_close(dense.numbers(), scattered.values, 0));
  dense = {type_, y};
  ASSERT_OK(cusparseRot(handle_, alpha(), beta(), sparse, dense.handle));
  EXPECT_TRUE(are_close(dense.numbers(), turned_y.values, 0));
  stored_x.expect({x, storage, product(alpha_, x, {1, 1, 1}, beta_, y)});
  ASSERT_OK(cusparseGather(handle_, dense.handle, sparse));
  stored_x.expect({x, storage, turned_y});
  cusparseDestroySpVec(sparse);
}

TEST_P(Sparse, RefusesBadArgumentsAndChangesNothing) {
  new_scalars();
  const Matrix y = matrix(4, 1);
  const SparseMatrix a(type_, uneven(4, 5));
  const DenseVector in(type_, matrix(5, 1)), out(type_, y);
  const auto multiply = [&](cusparseHandle_t handle, cusparseOperation_t op, const void* factor,
                            cudaDataType type) {
    return cusparseSpMV(handle, op, factor, a.handle, in.handle, beta(), out.handle, type,
                        CUSPARSE_SPMV_ALG_DEFAULT, buffer_.get());
  };
  EXPECT_EQ(multiply(nullptr, kPlain, alpha(), type_.code), CUSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(multiply(handle_, kOperations[1], alpha(), type_.code), CUSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(multiply(handle_, kPlain, nullptr, type_.code), CUSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(multiply(handle_, kPlain, alpha(), CUDA_R_16F), CUSPARSE_STATUS_NOT_SUPPORTED);
  EXPECT_TRUE(are_close(out.numbers(), y.values, 0));
  cusparseDnMatDescr_t dense = nullptr;
  EXPECT_EQ(cusparseCreateDnMat(&dense, 4, 4, 3, out.get(), type_.code, CUSPARSE_ORDER_COL),
            CUSPARSE_STATUS_INVALID_VALUE);
  EXPECT_EQ(dense, nullptr);
}

} // namespace
} // namespace cuport::testing
