// cuBLAS's dot and axpy, and cuSOLVER's factorisations.
#include "trial.h"

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <cmath>

namespace trial {
namespace {

template <class T> double dot_error(int n, const Array<T>& x, const Array<T>& y, double result) {
  long double exact = 0;
  for (int i = 0; i < n; ++i) exact += static_cast<double>(x[i]) * y[i];
  return std::abs(static_cast<double>(result - exact)) / std::sqrt(n);
}

template <class T, class Dot, class Axpy> void time_vectors_of(int scale, Dot dot, Axpy axpy) {
  const auto x = Array<T>::random(4L << scale, 1), y = Array<T>::random(x.size(), 2);
  const Array<T> sum(x.size());
  cublasHandle_t handle = nullptr;
  CHECK(cublasCreate(&handle));
  const auto owner = owning(handle, cublasDestroy);
  for (int power = scale - 10; power <= scale + 2; power += 2) {
    const int n = 1 << power;
    const std::string suffix = '/' + name_of<T>() + '/' + std::to_string(n);
    T result = 0;
    if (is_wanted("dot" + suffix)) {
      Case("dot" + suffix)
          .run([&] { CHECK(dot(handle, n, x.device(), 1, y.device(), 1, &result)); },
               [&] { return dot_error(n, x, y, result); }, kLimit<T>);
    }
    if (!is_wanted("axpy" + suffix)) continue;
    const T alpha = 0.75;
    CHECK(cudaMemcpy(sum.device(), y.device(), n * sizeof(T), cudaMemcpyDeviceToDevice));
    const auto axpy_error = [&] {
      sum.download(n);
      return error_of(
          n, [&](long i) { return sum[i]; }, [&](long i) { return alpha * x[i] + y[i]; });
    };
    Case("axpy" + suffix)
        .run([&] { CHECK(axpy(handle, n, &alpha, x.device(), 1, sum.device(), 1)); }, axpy_error,
             kLimit<T>);
  }
}

// The result stays on the device, so the host waits for no call.
template <class T> void time_queued_dots(int scale, cudaDataType type) {
  const auto x = Array<T>::random(4L << scale, 1), y = Array<T>::random(x.size(), 2);
  const Array<T> result(1);
  cublasHandle_t handle = nullptr;
  CHECK(cublasCreate(&handle));
  const auto owner = owning(handle, cublasDestroy);
  CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  for (int power = scale - 10; power <= scale + 2; power += 2) {
    const int n = 1 << power;
    const std::string name = "queued_dot/" + name_of<T>() + '/' + std::to_string(n);
    const auto call = [&] {
      CHECK(cublasDotEx(handle, n, x.device(), type, 1, y.device(), type, 1, result.device(), type,
                        CUDA_R_32F));
    };
    const auto error = [&] {
      result.download();
      return dot_error(n, x, y, result[0]);
    };
    if (is_wanted(name)) Case(name).run(call, error, kLimit<T>);
  }
}

// Each call copies a matrix of doubles, factors it and solves for one vector.
class System {
public:
  System(int n, bool is_definite)
      : n_(n), a_(Array<double>::random(long{n} * n, 1)), b_(Array<double>::random(n, 2)),
        factors_(a_.size()), x_(n), tau_(n), pivots_(n), info_(1) {
    for (long j = 0; is_definite && j < n; ++j) {
      for (long i = 0; i < j; ++i) a_[j * n + i] = a_[i * n + j];
      a_[j * n + j] = n;
    }
    a_.upload();
    CHECK(cusolverDnCreate(&solver_));
    CHECK(cublasCreate(&blas_));
    owners_ = {owning(solver_, cusolverDnDestroy), owning(blas_, cublasDestroy)};
  }

  void cholesky(Case trial) {
    constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;
    int size = 0;
    CHECK(cusolverDnDpotrf_bufferSize(solver_, kLower, n_, f(), n_, &size));
    double* const work = buffer(trial, size);
    run(trial, [&] {
      CHECK(cusolverDnDpotrf(solver_, kLower, n_, f(), n_, work, size, info()));
      CHECK(cusolverDnDpotrs(solver_, kLower, n_, 1, f(), n_, x_.device(), n_, info()));
    });
  }

  void lu(Case trial) {
    int size = 0;
    CHECK(cusolverDnDgetrf_bufferSize(solver_, n_, n_, f(), n_, &size));
    double* const work = buffer(trial, size);
    run(trial, [&] {
      CHECK(cusolverDnDgetrf(solver_, n_, n_, f(), n_, work, pivots_.device(), info()));
      CHECK(cusolverDnDgetrs(solver_, CUBLAS_OP_N, n_, 1, f(), n_, pivots_.device(), x_.device(),
                             n_, info()));
    });
  }

  void qr(Case trial) {
    int size = 0, other = 0;
    CHECK(cusolverDnDgeqrf_bufferSize(solver_, n_, n_, f(), n_, &size));
    CHECK(cusolverDnDormqr_bufferSize(solver_, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, n_, 1, n_, f(), n_,
                                      tau_.device(), x_.device(), n_, &other));
    size = std::max(size, other);
    double* const work = buffer(trial, size);
    run(trial, [&] {
      CHECK(cusolverDnDgeqrf(solver_, n_, n_, f(), n_, tau_.device(), work, size, info()));
      CHECK(cusolverDnDormqr(solver_, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, n_, 1, n_, f(), n_,
                             tau_.device(), x_.device(), n_, work, size, info()));
      CHECK(cublasDtrsv(blas_, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n_, f(),
                        n_, x_.device(), 1));
    });
  }

private:
  double* f() const { return factors_.device(); }
  int* info() const { return info_.device(); }
  static double* buffer(Case& trial, int size) {
    return static_cast<double*>(trial.buffer(size * sizeof(double)));
  }
  static void copy(const Array<double>& to, const Array<double>& from) {
    CHECK(cudaMemcpyAsync(to.device(), from.device(), to.size() * sizeof(double),
                          cudaMemcpyDeviceToDevice, nullptr));
  }

  void run(Case& trial, const Action& solve) const {
    const auto call = [&] {
      copy(factors_, a_);
      copy(x_, b_);
      solve();
    };
    const auto product = [&](long i) {
      double sum = 0;
      for (long j = 0; j < n_; ++j) sum += a_[j * n_ + i] * x_[j];
      return sum;
    };
    const auto residual = [&] {
      x_.download();
      return error_of(n_, product, [&](long i) { return b_[i]; });
    };
    trial.run(call, residual, 1e-8); // Random matrices are not well conditioned.
  }

  int n_;
  Array<double> a_, b_, factors_, x_, tau_;
  Array<int> pivots_, info_;
  cusolverDnHandle_t solver_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  std::vector<std::shared_ptr<void>> owners_;
};

} // namespace

void time_vectors(int scale) {
  time_vectors_of<float>(scale, cublasSdot, cublasSaxpy);
  time_vectors_of<double>(scale, cublasDdot, cublasDaxpy);
  time_queued_dots<float>(scale, CUDA_R_32F);
  time_queued_dots<Half>(scale, CUDA_R_16F);
}

void time_solvers(int scale) {
  for (const int n : {1 << (scale / 2 - 4), 1 << (scale / 2 - 2), 1 << scale / 2}) {
    const std::string size = std::to_string(n);
    if (is_wanted("cholesky/" + size)) System(n, true).cholesky(Case("cholesky/" + size));
    if (is_wanted("lu/" + size)) System(n, false).lu(Case("lu/" + size));
    if (is_wanted("qr/" + size)) System(n, false).qr(Case("qr/" + size));
  }
}

} // namespace trial
