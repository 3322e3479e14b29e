// cuSPARSE's routines on CSR matrices, with their default algorithms.
#include "matrices.h"

#include <cusparse.h>

#include <algorithm>
#include <numeric>

namespace trial {
namespace {

constexpr cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr cusparseIndexType_t kInt = CUSPARSE_INDEX_32I;
constexpr cusparseIndexBase_t kZero = CUSPARSE_INDEX_BASE_ZERO;

// Each matrix takes its numbers from the front of these.
template <class T> struct Numbers {
  explicit Numbers(int scale, int columns)
      : values(Array<T>::random(9L << (scale - 3), 1)),
        in(Array<T>::random(long{columns} << (scale - 3), 2)), out(in.size()) {}

  Array<T> values, in, out;
};

// One case with its handle, and with descriptors that last as long as it does.
template <class T> class Routine {
public:
  Routine(const std::string& name, const Pattern& pattern, const Numbers<T>& numbers)
      : pattern_(pattern), rows_(pattern.rows()), values_(numbers.values), in_(numbers.in),
        out_(numbers.out), trial_(name) {
    CHECK(cusparseCreate(&handle_));
    owners_.push_back(owning(handle_, cusparseDestroy));
    a_ = matrix(pattern.count(), pattern.offsets.device(), pattern.columns.device(),
                values_.device());
    out_.poison();
  }

  void multiply_vector(bool preprocesses) {
    const auto x = vector(in_), y = vector(out_);
    const auto call = [&](auto routine, auto last) {
      CHECK(routine(handle_, kPlain, &one_, a_, x, &zero_, y, kType, CUSPARSE_SPMV_ALG_DEFAULT,
                    last));
    };
    call(cusparseSpMV_bufferSize, &bytes_);
    void* const buffer = trial_.buffer(bytes_);
    if (preprocesses) call(cusparseSpMV_preprocess, buffer);
    trial_.run([&] { call(cusparseSpMV, buffer); }, [&] { return product_error(1, true); },
               kLimit<T>);
  }

  // NVIDIA's manual recommends an algorithm for each order.
  void multiply_matrix(int n, bool by_rows) {
    const auto b = dense(in_, rows_, n, by_rows), c = dense(out_, rows_, n, by_rows);
    const auto call = [&](auto routine, auto last) {
      CHECK(routine(handle_, kPlain, kPlain, &one_, a_, b, &zero_, c, kType,
                    by_rows ? CUSPARSE_SPMM_CSR_ALG2 : CUSPARSE_SPMM_CSR_ALG1, last));
    };
    call(cusparseSpMM_bufferSize, &bytes_);
    void* const buffer = trial_.buffer(bytes_);
    trial_.run([&] { call(cusparseSpMM, buffer); }, [&] { return product_error(n, by_rows); },
               kLimit<T>);
  }

  void sample_product(int k) {
    const auto left = dense(in_, rows_, k, true), right = dense(in_, k, rows_, false);
    const auto c = matrix(pattern_.count(), pattern_.offsets.device(), pattern_.columns.device(),
                          out_.device());
    const auto call = [&](auto routine, auto last) {
      CHECK(routine(handle_, kPlain, kPlain, &one_, left, right, &zero_, c, kType,
                    CUSPARSE_SDDMM_ALG_DEFAULT, last));
    };
    CHECK(cudaMemset(out_.device(), 0, pattern_.count() * sizeof(T)));
    call(cusparseSDDMM_bufferSize, &bytes_);
    void* const buffer = trial_.buffer(bytes_);
    const auto entry = [&](long at) {
      const int* const offsets = pattern_.offsets.host();
      const long row = std::upper_bound(offsets, offsets + rows_, at) - offsets - 1;
      double sum = 0;
      for (long i = 0; i < k; ++i)
        sum += in_[row * k + i] * in_[long{k} * pattern_.columns[at] + i];
      return sum;
    };
    const auto error = [&] {
      out_.download(pattern_.count());
      return error_of(pattern_.count(), of(out_), entry);
    };
    trial_.run([&] { call(cusparseSDDMM, buffer); }, error, kLimit<T>);
  }

  // The lower triangle, with ones on the diagonal. The analysis is not timed.
  void solve_triangle(int n) {
    cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_UNIT;
    CHECK(cusparseSpMatSetAttribute(a_, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    CHECK(cusparseSpMatSetAttribute(a_, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    const auto solved = [&](long at) {
      return in_[at] -
             row_times(at / n, [&](long j) { return j < at / n ? out_[j * n + at % n] : 0; });
    };
    const auto error = [&] {
      out_.download(long{rows_} * n);
      return error_of(long{rows_} * n, of(out_), solved);
    };
    trial_.run(n == 1 ? vector_solver() : matrix_solver(n), error, kLimit<T>);
  }

  // Both stages of A + 0.5 A.
  void add(const Array<int>& offsets, const Array<int>& columns) {
    const int count = pattern_.count(), *const starts = pattern_.offsets.device(),
              *const places = pattern_.columns.device();
    const cusparseMatDescr_t any = general();
    const T half = 0.5;
    const auto call = [&](auto routine, auto last) {
      CHECK(routine(handle_, rows_, rows_, &one_, any, count, values_.device(), starts, places,
                    &half, any, count, values_.device(), starts, places, any, out_.device(),
                    offsets.device(), columns.device(), last));
    };
    call(cusparseScsrgeam2_bufferSizeExt, &bytes_);
    void* const buffer = trial_.buffer(bytes_);
    const auto both = [&] {
      int total = 0;
      CHECK(cusparseXcsrgeam2Nnz(handle_, rows_, rows_, any, count, starts, places, any, count,
                                 starts, places, any, offsets.device(), &total, buffer));
      call(cusparseScsrgeam2, buffer);
    };
    const auto error = [&] {
      out_.download(count);
      columns.download(count);
      return error_of(count, of(out_), [&](long k) { return 1.5 * values_[k]; }) +
             error_of(count, of(columns), of(pattern_.columns));
    };
    trial_.run(both, error, kLimit<T>);
  }

  void transpose(const Array<int>& offsets, const Array<int>& rows) {
    const int count = pattern_.count();
    const auto call = [&](auto routine, auto last) {
      CHECK(routine(handle_, rows_, rows_, count, values_.device(), pattern_.offsets.device(),
                    pattern_.columns.device(), out_.device(), offsets.device(), rows.device(),
                    kType, CUSPARSE_ACTION_NUMERIC, kZero, CUSPARSE_CSR2CSC_ALG1, last));
    };
    call(cusparseCsr2cscEx2_bufferSize, &bytes_);
    void* const buffer = trial_.buffer(bytes_);
    const auto error = [&] {
      offsets.download(rows_ + 1);
      rows.download(count);
      out_.download(count);
      std::vector<double> sums(rows_);
      for (int column = 0; column < rows_; ++column)
        for (int k = offsets[column]; k < offsets[column + 1]; ++k)
          sums[rows[k]] += 1.0 * out_[k] * in_[column];
      return error_of(
          rows_, [&](long row) { return sums[row]; },
          [&](long row) { return row_times(row, of(in_)); });
    };
    trial_.run([&] { call(cusparseCsr2cscEx2, buffer); }, error, kLimit<T>);
  }

  // To a dense matrix by rows, or from one in both stages.
  void convert(bool is_to_dense, const Array<int>& offsets, const Array<int>& columns) {
    const Array<T> whole(long{rows_} * rows_);
    const auto b = dense(whole, rows_, rows_, true);
    const auto c = matrix(0, offsets.device(), nullptr, nullptr);
    constexpr auto kTo = CUSPARSE_SPARSETODENSE_ALG_DEFAULT;
    constexpr auto kFrom = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    CHECK(cusparseSparseToDense_bufferSize(handle_, a_, b, kTo, &bytes_));
    void* buffer = trial_.buffer(bytes_);
    const auto spread = [&] { CHECK(cusparseSparseToDense(handle_, a_, b, kTo, buffer)); };
    const auto dense_error = [&] {
      whole.download();
      const auto found = [&](long row) {
        return std::inner_product(&whole[row * rows_], &whole[row * rows_] + rows_, in_.host(),
                                  0.0);
      };
      return error_of(rows_, found, [&](long row) { return row_times(row, of(in_)); });
    };
    if (is_to_dense) return trial_.run(spread, dense_error, kLimit<T>);
    spread();
    CHECK(cusparseDenseToSparse_bufferSize(handle_, b, c, kFrom, &bytes_));
    buffer = trial_.buffer(bytes_);
    const auto gather = [&] {
      CHECK(cusparseDenseToSparse_analysis(handle_, b, c, kFrom, buffer));
      CHECK(cusparseCsrSetPointers(c, offsets.device(), columns.device(), out_.device()));
      CHECK(cusparseDenseToSparse_convert(handle_, b, c, kFrom, buffer));
    };
    trial_.run(
        gather,
        [&] {
          return result_error(offsets, columns, [&](long row) { return row_times(row, of(in_)); });
        },
        kLimit<T>);
  }

  // Every stage of A A, with buffers that the first call allocates.
  void square(const Array<int>& offsets, const Array<int>& columns) {
    void* buffers[2] = {};
    std::size_t sizes[2] = {};
    const auto multiply = [&] {
      const auto c = matrix(0, offsets.device(), nullptr, nullptr);
      cusparseSpGEMMDescr_t state = nullptr;
      CHECK(cusparseSpGEMM_createDescr(&state));
      const auto owner = owning(state, cusparseSpGEMM_destroyDescr);
      const auto call = [&](auto routine, auto... last) {
        CHECK(routine(handle_, kPlain, kPlain, &one_, a_, a_, &zero_, c, kType,
                      CUSPARSE_SPGEMM_DEFAULT, state, last...));
      };
      for (const int i : {0, 1}) {
        const auto stage = i == 0 ? cusparseSpGEMM_workEstimation : cusparseSpGEMM_compute;
        call(stage, &sizes[i], nullptr);
        if (!buffers[i]) buffers[i] = trial_.buffer(sizes[i]);
        call(stage, &sizes[i], buffers[i]);
      }
      CHECK(cusparseCsrSetPointers(c, offsets.device(), columns.device(), out_.device()));
      call(cusparseSpGEMM_copy);
    };
    const auto wanted = [&](long row) {
      return row_times(row, [&](long j) { return row_times(j, of(in_)); });
    };
    const auto error = [&] { return result_error(offsets, columns, wanted); };
    trial_.run(multiply, error, kLimit<T>);
  }

  // Each call copies in the rows reversed, and sorts them.
  void sort(const Array<int>& reversed, const Array<int>& columns, const Array<int>& order) {
    const int count = pattern_.count(), *offsets = pattern_.offsets.device();
    for (int row = 0; row < rows_; ++row) {
      const int *const all = pattern_.columns.host(), begin = pattern_.offsets[row];
      std::reverse_copy(all + begin, all + pattern_.offsets[row + 1], reversed.host() + begin);
    }
    reversed.upload();
    const cusparseMatDescr_t any = general();
    CHECK(cusparseXcsrsort_bufferSizeExt(handle_, rows_, rows_, count, offsets, columns.device(),
                                         &bytes_));
    void* const buffer = trial_.buffer(bytes_);
    const auto call = [&] {
      CHECK(cudaMemcpyAsync(columns.device(), reversed.device(), count * sizeof(int),
                            cudaMemcpyDeviceToDevice, nullptr));
      CHECK(cusparseXcsrsort(handle_, rows_, rows_, count, any, offsets, columns.device(),
                             order.device(), buffer));
    };
    const auto error = [&] {
      columns.download(count);
      return error_of(count, of(columns), of(pattern_.columns));
    };
    trial_.run(call, error, 0);
  }

private:
  static constexpr cudaDataType kType = kTypeOf<T>;

  template <class Element> static auto of(const Array<Element>& array) {
    return [&array](long i) -> double { return array[i]; };
  }

  Action vector_solver() {
    cusparseSpSVDescr_t state = nullptr;
    CHECK(cusparseSpSV_createDescr(&state));
    owners_.push_back(owning(state, cusparseSpSV_destroyDescr));
    const auto call = [this, state, b = vector(in_), x = vector(out_)](auto routine, auto... last) {
      CHECK(routine(handle_, kPlain, &one_, a_, b, x, kType, CUSPARSE_SPSV_ALG_DEFAULT, state,
                    last...));
    };
    call(cusparseSpSV_bufferSize, &bytes_);
    call(cusparseSpSV_analysis, trial_.buffer(bytes_));
    return [call] { call(cusparseSpSV_solve); };
  }
  Action matrix_solver(int n) {
    cusparseSpSMDescr_t state = nullptr;
    CHECK(cusparseSpSM_createDescr(&state));
    owners_.push_back(owning(state, cusparseSpSM_destroyDescr));
    const auto b = dense(in_, rows_, n, true), x = dense(out_, rows_, n, true);
    const auto call = [this, state, b, x](auto routine, auto... last) {
      CHECK(routine(handle_, kPlain, kPlain, &one_, a_, b, x, kType, CUSPARSE_SPSM_ALG_DEFAULT,
                    state, last...));
    };
    call(cusparseSpSM_bufferSize, &bytes_);
    call(cusparseSpSM_analysis, trial_.buffer(bytes_));
    return [call] { call(cusparseSpSM_solve); };
  }

  cusparseMatDescr_t general() {
    cusparseMatDescr_t made = nullptr;
    CHECK(cusparseCreateMatDescr(&made));
    owners_.push_back(owning(made, cusparseDestroyMatDescr));
    return made;
  }
  cusparseSpMatDescr_t matrix(int count, int* offsets, int* columns, T* values) {
    cusparseSpMatDescr_t made = nullptr;
    CHECK(cusparseCreateCsr(&made, rows_, rows_, count, offsets, columns, values, kInt, kInt, kZero,
                            kType));
    owners_.push_back(owning(made, cusparseDestroySpMat));
    return made;
  }
  cusparseDnVecDescr_t vector(const Array<T>& array) {
    cusparseDnVecDescr_t made = nullptr;
    CHECK(cusparseCreateDnVec(&made, rows_, array.device(), kType));
    owners_.push_back(owning(made, cusparseDestroyDnVec));
    return made;
  }
  cusparseDnMatDescr_t dense(const Array<T>& array, int rows, int columns, bool by_rows) {
    cusparseDnMatDescr_t made = nullptr;
    CHECK(cusparseCreateDnMat(&made, rows, columns, by_rows ? columns : rows, array.device(), kType,
                              by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    owners_.push_back(owning(made, cusparseDestroyDnMat));
    return made;
  }

  template <class Vector> double row_times(long row, const Vector& x) const {
    double sum = 0;
    for (int k = pattern_.offsets[row]; k < pattern_.offsets[row + 1]; ++k)
      sum += static_cast<double>(values_[k]) * x(pattern_.columns[k]);
    return sum;
  }

  // Compares a sparse result's product with a vector. Its rows may be in any order.
  double result_error(const Array<int>& offsets, const Array<int>& columns,
                      const std::function<double(long)>& wanted) const {
    offsets.download(rows_ + 1);
    columns.download(offsets[rows_]);
    out_.download(offsets[rows_]);
    const auto found = [&](long row) {
      double sum = 0;
      for (int k = offsets[row]; k < offsets[row + 1]; ++k) sum += out_[k] * in_[columns[k]];
      return sum;
    };
    return error_of(rows_, found, wanted);
  }

  // Compares C w with A (B w), where the weights w all differ.
  double product_error(long n, bool by_rows) const {
    const auto weighed = [&](const Array<T>& matrix, long row) {
      double sum = 0;
      for (long j = 0; j < n; ++j)
        sum += static_cast<double>(n + j) * matrix[by_rows ? row * n + j : j * rows_ + row];
      return sum;
    };
    std::vector<double> x(rows_);
    in_parallel(rows_, [&](long row) { x[row] = weighed(in_, row); });
    out_.download(n * rows_);
    return error_of(
        rows_, [&](long row) { return weighed(out_, row); },
        [&](long row) { return row_times(row, [&](long j) { return x[j]; }); });
  }

  const Pattern& pattern_;
  const int rows_;
  const Array<T>&values_, &in_, &out_;
  const T one_ = 1, zero_ = 0;
  Case trial_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t a_ = nullptr;
  std::size_t bytes_ = 0;
  std::vector<std::shared_ptr<void>> owners_;
};

template <class T, class... Parameters, class... Arguments>
void time(const std::string& name, const Pattern& pattern, const Numbers<T>& numbers,
          void (Routine<T>::*member)(Parameters...), const Arguments&... arguments) {
  if (is_wanted(name)) (Routine<T>(name, pattern, numbers).*member)(arguments...);
}

using Single = Routine<float>;
using Double = Routine<double>;

} // namespace

void time_sparse_products(int scale) {
  const Numbers<float> floats(scale, 64);
  const Numbers<double> doubles(scale, 16);
  for (const std::string& name : pattern_names()) {
    const Pattern a = pattern_of(name, scale);
    time("spmv/float/" + name, a, floats, &Single::multiply_vector, false);
    time("spmv/double/" + name, a, doubles, &Double::multiply_vector, false);
    time("spmv/preprocessed/" + name, a, floats, &Single::multiply_vector, true);
    time("spmm/rows/" + name, a, floats, &Single::multiply_matrix, 64, true);
    time("spmm/double/" + name, a, doubles, &Double::multiply_matrix, 16, true);
    time("spmm/columns/" + name, a, floats, &Single::multiply_matrix, 16, false);
  }
}

void time_other_sparse_routines(int scale) {
  const Numbers<float> numbers(scale, 32);
  // Small values keep the solutions of the triangles finite.
  in_parallel(numbers.values.size(), [&](long i) { numbers.values[i] /= 16; });
  numbers.values.upload();
  const Array<int> first(numbers.values.size()), second(numbers.out.size()), third(first.size());
  for (const std::string name : {"stencil7", "band", "random"}) {
    const Pattern a = pattern_of(name, scale), smaller = pattern_of(name, scale - 4);
    time("sddmm/" + name, a, numbers, &Single::sample_product, 32);
    time("spsv/" + name, a, numbers, &Single::solve_triangle, 1);
    time("spsm/" + name, smaller, numbers, &Single::solve_triangle, 32);
    time("spgemm/" + name, smaller, numbers, &Single::square, first, second);
    time("csrsort/" + name, a, numbers, &Single::sort, first, second, third);
    time("csrgeam/" + name, a, numbers, &Single::add, first, second);
    time("csr2csc/" + name, a, numbers, &Single::transpose, first, second);
  }
  const Pattern a = pattern_of("long_rows", scale);
  time("csrgeam/long_rows", a, numbers, &Single::add, first, second);
  time("to_dense/long_rows", a, numbers, &Single::convert, true, first, second);
  time("from_dense/long_rows", a, numbers, &Single::convert, false, first, second);
}

} // namespace trial
