// cuSOLVER's entry points: they check their arguments, and describe them as matrices.
#include "libraries/solver/entry.h"
#include "libraries/solver/factor.h"

#include <cusolverDn.h>

#include <algorithm>
#include <climits>

struct cusolverDnContext {
  cusolverDnContext() {
    if (cublasLtCreate(&blas) != CUBLAS_STATUS_SUCCESS)
      throw cuport::libraries::Refusal{CUSOLVER_STATUS_NOT_INITIALIZED};
  }
  cusolverDnContext(const cusolverDnContext&) = delete;
  cusolverDnContext& operator=(const cusolverDnContext&) = delete;
  ~cusolverDnContext() { cublasLtDestroy(blas); }

  cuport::libraries::Session session;
  cublasLtHandle_t blas = nullptr;
};

struct cusolverDnParams {};

namespace cuport::solver {
namespace {

// One call, whose operands are all of one type. Each routine checks them all before it starts.
class Call : public Algebra {
public:
  Call(cusolverDnContext& context, const char* routine, Mode mode, cudaDataType type, int* info)
      : Algebra(context.session, context.blas, routine, mode), type_(type), info_(info) {
    with_number(type, [](auto) {});
    expect(info || is_rehearsal(), "the pointer for info is null");
  }

  Call& also_of(std::initializer_list<cudaDataType> types) {
    for (const cudaDataType type : types) expect(type == type_, "the operands have several types");
    return *this;
  }

  void potrf(cublasFillMode_t fill, int64_t n, const void* a, int64_t lda) {
    const Matrix whole = matrix(a, n, n, lda);
    // The transpose of the matrix is its conjugate, whose lower factor is the transpose of U.
    const Matrix lower = is_upper(fill) ? whole.transposed() : whole;
    factor_cholesky(start(), lower, info_);
  }

  void potrs(cublasFillMode_t fill, int64_t n, int64_t nrhs, const void* a, int64_t lda, void* b,
             int64_t ldb) {
    const Matrix whole = matrix(a, n, n, lda), x = matrix(b, n, nrhs, ldb);
    const Matrix lower = is_upper(fill) ? whole.adjoint() : whole;
    solve_cholesky(start(), lower, x);
  }

  void getrf(int64_t m, int64_t n, const void* a, int64_t lda, Pivots pivots) {
    const Matrix whole = matrix(a, m, n, lda);
    factor_lu(start(), whole, pivots, info_);
  }

  void getrs(cublasOperation_t operation, int64_t n, int64_t nrhs, const void* a, int64_t lda,
             Pivots pivots, void* b, int64_t ldb) {
    const Matrix whole = matrix(a, n, n, lda), x = matrix(b, n, nrhs, ldb);
    one_of(operation, 3);
    solve_lu(start(), whole, pivots, operation, x);
  }

  void geqrf(int64_t m, int64_t n, const void* a, int64_t lda, const void* tau) {
    const Matrix whole = matrix(a, m, n, lda), factors = column(tau, std::min(m, n));
    factor_qr(start(), whole, factors);
  }

  void ormqr(cublasSideMode_t side, cublasOperation_t operation, int m, int n, int k, const void* a,
             int lda, const void* tau, const void* c, int ldc) {
    const bool is_right = one_of(side, 2) == CUBLAS_SIDE_RIGHT;
    const bool is_adjoint = one_of(operation, 3) != CUBLAS_OP_N;
    expect(operation != CUBLAS_OP_T || type_ == CUDA_R_32F || type_ == CUDA_R_64F,
           "a complex Q cannot be transposed without being conjugated");
    const Matrix reflections = matrix(a, is_right ? n : m, k, lda), factors = column(tau, k);
    const Matrix result = matrix(c, m, n, ldc);
    expect(k <= reflections.rows, "there are more reflections than Q has rows");
    // The transpose of C Q is the conjugate of Q's adjoint, times the transpose of C.
    apply_q(start(), reflections.conjugated(is_right), factors.conjugated(is_right),
            is_adjoint != is_right, is_right ? result.transposed() : result);
  }

  void orgqr(int m, int n, int k, const void* a, int lda, const void* tau) {
    const Matrix whole = matrix(a, m, n, lda), factors = column(tau, k);
    expect(k <= n && n <= m, "the sizes must be in the order m >= n >= k");
    make_q(start(), whole, factors);
  }

private:
  static bool is_upper(cublasFillMode_t fill) { return one_of(fill, 2) == CUBLAS_FILL_MODE_UPPER; }

  Matrix matrix(const void* values, int64_t rows, int64_t columns, int64_t leading) const {
    expect(rows >= 0 && columns >= 0, "a size is negative");
    expect(leading >= std::max<int64_t>(rows, 1), "a leading dimension is too small");
    supports(std::max(leading, columns) <= INT_MAX, "each size must be below 2^31");
    expect(values || rows == 0 || columns == 0 || is_rehearsal(), "an array is null");
    return {const_cast<void*>(values),
            type_,
            static_cast<int>(rows),
            static_cast<int>(columns),
            {1, leading, 0}};
  }
  Matrix column(const void* values, int64_t size) const {
    return matrix(values, size, 1, std::max<int64_t>(size, 1));
  }

  Algebra& start() {
    clear(info_, sizeof(int));
    return *this;
  }

  cudaDataType type_;
  int* info_;
};

template <class Body>
cusolverStatus_t run(const char* routine, cusolverDnHandle_t handle, cudaDataType type, int* info,
                     const Body& body) {
  return checked(routine, [&] {
    Call call(context_of(handle), routine, Work::Mode::Real, type, info);
    body(call);
  });
}

// The handle has the scratch memory, so a buffer is never used. Asking for its size is the time to
// build kernels: programs leave it out of their timings.
template <class Body, class... Size>
cusolverStatus_t rehearse(const char* routine, cusolverDnHandle_t handle, cudaDataType type,
                          const Body& body, Size*... sizes) {
  return checked(routine, [&] {
    Call call(context_of(handle), routine, Work::Mode::Rehearsal, type, nullptr);
    (output(sizes), ...);
    body(call);
    ((*sizes = 16), ...);
  });
}

Pivots pivots_of(const int* rows) { return {const_cast<int*>(rows)}; }
Pivots pivots_of(const int64_t* rows) {
  return {reinterpret_cast<int*>(const_cast<int64_t*>(rows)), {0, 1}};
}

} // namespace
} // namespace cuport::solver

using namespace cuport::solver;

cusolverStatus_t cusolverGetVersion(int* version) {
  return checked(__func__, [&] { output(version) = CUSOLVER_VERSION; });
}

cusolverStatus_t cusolverGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
  return checked(__func__, [&] { output(value) = kParts[one_of(property, 3)]; });
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) { return create(__func__, handle); }

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return checked(__func__, [&] { delete &context_of(handle); });
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return checked(__func__, [&] { context_of(handle).session.stream = stream; });
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream) {
  return checked(__func__, [&] { output(stream) = context_of(handle).session.stream; });
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) {
  return create(__func__, params);
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) {
  delete params;
  return CUSOLVER_STATUS_SUCCESS;
}

#define RUN(type, ...)                                                                             \
  {                                                                                                \
    return run(__func__, handle, type, info, [&](Call& call) { call.__VA_ARGS__; });               \
  }
#define SIZE(type, ...)                                                                            \
  {                                                                                                \
    return rehearse(__func__, handle, type, [&](Call& call) { call.__VA_ARGS__; }, size);          \
  }
#define X_SIZES(...)                                                                               \
  {                                                                                                \
    const auto body = [&](Call& call) { call.also_of({compute_type}).__VA_ARGS__; };               \
    return rehearse(__func__, handle, type, body, device_bytes, host_bytes);                       \
  }

// clang-format off
#define TYPED(P, T, type, mqr, gqr)                                                                \
  cusolverStatus_t cusolverDn##P##potrf_bufferSize(CUPORT_POTRF(T), int* size)                     \
      SIZE(type, potrf(fill, n, a, lda))                                                           \
  cusolverStatus_t cusolverDn##P##potrf(CUPORT_POTRF(T), T*, int, int* info)                       \
      RUN(type, potrf(fill, n, a, lda))                                                            \
  cusolverStatus_t cusolverDn##P##potrs(CUPORT_POTRS(T))                                           \
      RUN(type, potrs(fill, n, nrhs, a, lda, b, ldb))                                              \
  cusolverStatus_t cusolverDn##P##getrf_bufferSize(CUPORT_GENERAL(T), int* size)                   \
      SIZE(type, getrf(m, n, a, lda, {}))                                                          \
  cusolverStatus_t cusolverDn##P##getrf(CUPORT_GENERAL(T), T*, int* pivots, int* info)             \
      RUN(type, getrf(m, n, a, lda, pivots_of(pivots)))                                            \
  cusolverStatus_t cusolverDn##P##getrs(CUPORT_GETRS(T))                                           \
      RUN(type, getrs(operation, n, nrhs, a, lda, pivots_of(pivots), b, ldb))                      \
  cusolverStatus_t cusolverDn##P##geqrf_bufferSize(CUPORT_GENERAL(T), int* size)                   \
      SIZE(type, geqrf(m, n, a, lda, nullptr))                                                     \
  cusolverStatus_t cusolverDn##P##geqrf(CUPORT_GENERAL(T), T* tau, T*, int, int* info)             \
      RUN(type, geqrf(m, n, a, lda, tau))                                                          \
  cusolverStatus_t cusolverDn##P##mqr##_bufferSize(CUPORT_ORMQR(T, const T), int* size)            \
      SIZE(type, ormqr(side, operation, m, n, k, a, lda, tau, c, ldc))                             \
  cusolverStatus_t cusolverDn##P##mqr(CUPORT_ORMQR(T, T), T*, int, int* info)                      \
      RUN(type, ormqr(side, operation, m, n, k, a, lda, tau, c, ldc))                              \
  cusolverStatus_t cusolverDn##P##gqr##_bufferSize(CUPORT_ORGQR(T, const T), int* size)            \
      SIZE(type, orgqr(m, n, k, a, lda, tau))                                                      \
  cusolverStatus_t cusolverDn##P##gqr(CUPORT_ORGQR(T, T), T*, int, int* info)                      \
      RUN(type, orgqr(m, n, k, a, lda, tau))
TYPED(S, float, CUDA_R_32F, ormqr, orgqr)
TYPED(D, double, CUDA_R_64F, ormqr, orgqr)
TYPED(C, cuComplex, CUDA_C_32F, unmqr, ungqr)
TYPED(Z, cuDoubleComplex, CUDA_C_64F, unmqr, ungqr)

#define X_START cusolverDnHandle_t handle, cusolverDnParams_t
#define X_BUFFERS cudaDataType compute_type, void*, size_t, void*, size_t, int* info
cusolverStatus_t cusolverDnXpotrf_bufferSize(X_START, cublasFillMode_t fill, int64_t n,
                                             CUPORT_X_A(const void), CUPORT_X_SIZES)
    X_SIZES(potrf(fill, n, a, lda))
cusolverStatus_t cusolverDnXpotrf(X_START, cublasFillMode_t fill, int64_t n, CUPORT_X_A(void), X_BUFFERS)
    RUN(type, also_of({compute_type}).potrf(fill, n, a, lda))
cusolverStatus_t cusolverDnXpotrs(X_START, cublasFillMode_t fill, int64_t n, int64_t nrhs,
                                  CUPORT_X_A(const void), CUPORT_X_B)
    RUN(type, also_of({b_type}).potrs(fill, n, nrhs, a, lda, b, ldb))
cusolverStatus_t cusolverDnXgetrf_bufferSize(X_START, int64_t m, int64_t n, CUPORT_X_A(const void),
                                             CUPORT_X_SIZES)
    X_SIZES(getrf(m, n, a, lda, {}))
cusolverStatus_t cusolverDnXgetrf(X_START, int64_t m, int64_t n, CUPORT_X_A(void), int64_t* pivots,
                                  X_BUFFERS)
    RUN(type, also_of({compute_type}).getrf(m, n, a, lda, pivots_of(pivots)))
cusolverStatus_t cusolverDnXgetrs(X_START, cublasOperation_t operation, int64_t n, int64_t nrhs,
                                  CUPORT_X_A(const void), const int64_t* pivots, CUPORT_X_B)
    RUN(type, also_of({b_type}).getrs(operation, n, nrhs, a, lda, pivots_of(pivots), b, ldb))
cusolverStatus_t cusolverDnXgeqrf_bufferSize(X_START, int64_t m, int64_t n, CUPORT_X_A(const void),
                                             cudaDataType tau_type, const void* tau, CUPORT_X_SIZES)
    X_SIZES(also_of({tau_type}).geqrf(m, n, a, lda, tau))
cusolverStatus_t cusolverDnXgeqrf(X_START, int64_t m, int64_t n, CUPORT_X_A(void),
                                  cudaDataType tau_type, void* tau, X_BUFFERS)
    RUN(type, also_of({tau_type, compute_type}).geqrf(m, n, a, lda, tau))
    // clang-format on
