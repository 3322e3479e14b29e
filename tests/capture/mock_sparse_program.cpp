// An "original" that makes a call for each kind of cuSPARSE's rows, on the matrix A = [2 0; 1 4]
// and the vector x = (1, 2). It tells the mock what each call stores. cuSOLVER's calls follow.
#include "tests/capture/mock_cuda.h"

#include <cusolverDn.h>
#include <cusolverSp.h>
#include <cusparse.h>

#include <cstring>

namespace {

constexpr auto kInt = CUSPARSE_INDEX_32I;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto kFloat = CUDA_R_32F;
constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;

template <class T> T* upload(std::initializer_list<T> values) {
  CUdeviceptr address = 0;
  cuMemAlloc(&address, values.size() * sizeof(T));
  cuMemcpyHtoD(address, values.begin(), values.size() * sizeof(T));
  return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr)
}
int* ints(std::initializer_list<int> values) { return upload(values); }
float* floats(std::initializer_list<float> values) { return upload(values); }

// An array that the next call changes.
template <class T> T* becomes(T* array, std::type_identity_t<std::vector<T>> after) {
  mock::sparse_effect = [=, earlier = mock::sparse_effect] {
    if (earlier) earlier();
    std::memcpy(mock::memory(reinterpret_cast<CUdeviceptr>(array)), after.data(),
                after.size() * sizeof(T));
  };
  return array;
}
template <class T> T* result(std::initializer_list<T> after) {
  return becomes(upload<T>({0, 0, 0, 0}), after);
}

cusparseSpMatDescr_t csr(int* offsets, int* columns, float* values) {
  cusparseSpMatDescr_t made = nullptr;
  cusparseCreateCsr(&made, 2, 2, 3, offsets, columns, values, kInt, kInt, kZero, kFloat);
  return made;
}
cusparseDnVecDescr_t vector(float* values) {
  cusparseDnVecDescr_t made = nullptr;
  cusparseCreateDnVec(&made, 2, values, kFloat);
  return made;
}
cusparseDnMatDescr_t matrix(int columns, float* values, int batches = 1) {
  cusparseDnMatDescr_t made = nullptr;
  cusparseCreateDnMat(&made, 2, columns, 2, values, kFloat, CUSPARSE_ORDER_COL);
  if (batches > 1) cusparseDnMatSetStridedBatch(made, batches, 2L * columns);
  return made;
}
// Its one entry is the second.
cusparseSpVecDescr_t sparse_vector(float* value) {
  cusparseSpVecDescr_t made = nullptr;
  cusparseCreateSpVec(&made, 2, 1, ints({1}), value, kInt, kZero, kFloat);
  return made;
}

struct Calls {
  void products() const {
    cusparseSpMV(h, kPlain, one, a, x, zero, vector(result({2.F, 9.F})), kFloat, {}, buffer);
    const auto batch = csr(offsets, ints({0, 0, 1, 0, 0, 1}), floats({2, 1, 4, 3, 0, 1}));
    cusparseCsrSetStridedBatch(batch, 2, 0, 3);
    cusparseSpMM(h, kPlain, kPlain, one, batch, matrix(1, floats({1, 2, 1, 2}), 2), zero,
                 matrix(1, result({2.F, 9.F, 3.F, 2.F}), 2), kFloat, {}, buffer);
    cusparseSDDMM(h, kPlain, kPlain, one, dense, dense, zero,
                  csr(offsets, columns, result({4.F, 6.F, 16.F})), kFloat, {}, buffer);
    size_t bytes = 1;
    cusparseSpGEMM_compute(h, kPlain, kPlain, one, a, a, zero, a, kFloat, {}, nullptr, &bytes,
                           buffer);
    cusparseSpGEMM_copy(h, kPlain, kPlain, one, a, a, zero,
                        csr(result({0, 1, 3}), result({0, 0, 1}), result({4.F, 6.F, 16.F})), kFloat,
                        {}, nullptr);
    cusparseSpGEMMreuse_compute(h, kPlain, kPlain, one, a, a, zero,
                                csr(offsets, columns, result({4.F, 6.F, 16.F})), kFloat, {},
                                nullptr);
  }

  void solves() const {
    const auto unit = csr(offsets, columns, values);
    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_UNIT;
    cusparseSpMatSetAttribute(unit, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal);
    cusparseSpSV_analysis(h, kPlain, one, unit, x, x, kFloat, {}, nullptr, buffer);
    cusparseSpSV_solve(h, kPlain, one, unit, x, vector(result({1.F, 1.F})), kFloat, {}, nullptr);
    cusparseSpSM_solve(h, kPlain, kPlain, one, a, dense, matrix(2, result({1.F, 0.F, 0.F, 1.F})),
                       kFloat, {}, nullptr);
    cusparseScsrilu02(h, 2, 3, general, becomes(floats({2, 1, 4}), {2, 0.5, 4}), offsets, columns,
                      nullptr, {}, buffer);
    // No operand tells what this one solves with.
    cusparseSpSV_updateMatrix(h, nullptr, values, CUSPARSE_SPSV_UPDATE_DIAGONAL);
    cusparseSpSV_solve(h, kPlain, one, a, x, x, kFloat, {}, nullptr);
  }

  void vectors() const {
    const auto three = sparse_vector(floats({3}));
    cusparseAxpby(h, one, three, one, vector(becomes(floats({1, 2}), {1, 5})));
    cusparseGather(h, x, sparse_vector(result({2.F})));
    cusparseScatter(h, three, vector(result({0.F, 3.F})));
    cusparseRot(h, zero, one, sparse_vector(becomes(floats({3}), {2})),
                vector(becomes(floats({1, 2}), {1, -3})));
    cusparseSpVV(h, kPlain, three, x, result({6.F}), kFloat, buffer);
  }

  void conversions() const {
    cusparseSparseToDense(h, a, matrix(2, result({2.F, 1.F, 0.F, 4.F})), {}, buffer);
    cusparseDenseToSparse_convert(
        h, dense, csr(result({0, 1, 3}), result({0, 0, 1}), result({2.F, 1.F, 4.F})), {}, buffer);
    cusparseCsr2cscEx2(h, 2, 2, 3, values, offsets, columns, result({2.F, 1.F, 4.F}),
                       result({0, 2, 3}), result({0, 1, 1}), kFloat, CUSPARSE_ACTION_NUMERIC, kZero,
                       CUSPARSE_CSR2CSC_ALG1, buffer);
    cusparseXcoo2csr(h, ints({0, 1, 1}), 3, 2, result({0, 1, 3}), kZero);
    cusparseXcsr2coo(h, offsets, 3, 2, result({0, 1, 1}), kZero);
    cusparseCreateIdentityPermutation(h, 3, result({0, 1, 2}));
    cusparseXcoosortByColumn(h, 2, 2, 2, becomes(ints({0, 1}), {1, 0}),
                             becomes(ints({1, 0}), {0, 1}), becomes(ints({0, 1}), {1, 0}), buffer);
    cusparseXcsrsort(h, 2, 2, 3, general, offsets, becomes(ints({0, 1, 0}), {0, 0, 1}),
                     becomes(ints({0, 1, 2}), {0, 2, 1}), buffer);
    cusparseSnnz(h, CUSPARSE_DIRECTION_ROW, 2, 2, general, floats({2, 1, 0, 4}), 2, result({1, 2}),
                 result({3}));
    cusparseXcsrgeam2Nnz(h, 2, 2, general, 3, offsets, columns, general, 3, offsets, columns,
                         general, result({0, 1, 3}), result({3}), buffer);
    cusparseScsrgeam2(h, 2, 2, one, general, 3, values, offsets, columns, one, general, 3, values,
                      offsets, columns, general, result({4.F, 2.F, 8.F}), offsets,
                      result({0, 0, 1}), buffer);
  }

  cusparseMatDescr_t general;
  cusparseHandle_t h = nullptr;
  int *offsets = ints({0, 1, 3}), *columns = ints({0, 0, 1}), *buffer = ints({0});
  float *values = floats({2, 1, 4}), *one = floats({1}), *zero = floats({0});
  cusparseSpMatDescr_t a = csr(offsets, columns, values);
  cusparseDnMatDescr_t dense = matrix(2, floats({2, 1, 0, 4}));
  cusparseDnVecDescr_t x = vector(floats({1, 2}));
};

// Neither the options nor the host's buffer may reach the replay.
void call_dense_solvers() {
  char host[8] = {};
  auto* const params = reinterpret_cast<cusolverDnParams_t>(host);
  constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
  const auto info = [] { return becomes(ints({7}), {0}); };
#define BUFFERS kFloat, becomes(ints({0}), {5}), 4, host, sizeof host, info()
  cusolverDnXpotrf(nullptr, params, kLower, 2, kFloat, becomes(floats({4, 2, 9, 5}), {2, 1, 9, 2}),
                   2, BUFFERS);
  cusolverDnXpotrs(nullptr, params, kLower, 2, 1, kFloat, floats({2, 1, 9, 2}), 2, kFloat,
                   becomes(floats({8, 12}), {1, 2}), 2, info());
  cusolverDnXgetrf(nullptr, params, 2, 2, kFloat, becomes(floats({2, 4, 5, 2}), {4, 0.5, 2, 4}), 2,
                   result<int64_t>({2, 2}), BUFFERS);
  cusolverDnXgetrs(nullptr, params, CUBLAS_OP_N, 2, 1, kFloat, floats({4, 0.5, 2, 4}), 2,
                   upload<int64_t>({2, 2}), kFloat, becomes(floats({12, 8}), {1, 2}), 2, info());
  cusolverDnXgeqrf(nullptr, params, 2, 1, kFloat, becomes(floats({3, 4}), {-5, 0.5}), 2, kFloat,
                   result({1.6F}), BUFFERS);
}

// The second matrix is singular, so its solution may be anything.
void call_sparse_solvers() {
  cusparseMatDescr_t from_one = nullptr;
  cusparseCreateMatDescr(&from_one);
  cusparseSetMatIndexBase(from_one, CUSPARSE_INDEX_BASE_ONE);
  int *const offsets = ints({1, 2, 4}), *const columns = ints({1, 1, 2}), singularity = 7;
  mock::sparse_effect = [&] { singularity = -1; };
  cusolverSpScsrlsvchol(nullptr, 2, 3, from_one, floats({4, 2, 5}), offsets, columns,
                        floats({8, 12}), 0, 0, result({1.F, 2.F}), &singularity);
  mock::sparse_effect = [&] { singularity = 1; };
  cusolverSpScsrlsvqr(nullptr, 2, 3, from_one, floats({4, 2, 0}), offsets, columns, floats({8, 12}),
                      0, 0, result({55.F, 66.F}), &singularity);
}

} // namespace

int main() {
  cuInit(0);
  cusparseMatDescr_t general = nullptr;
  cusparseCreateMatDescr(&general);
  const Calls calls{general};
  calls.products();
  calls.vectors();
  calls.conversions();
  calls.solves();
  call_dense_solvers();
  call_sparse_solvers();
}
