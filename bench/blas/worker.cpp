// One side of the SGEMM benchmark: an ordinary cuBLAS program, built once against NVIDIA's
// libraries and once against cuport's. It prints its device's name, then answers each line on
// standard input:
//
//   check M N K TA TB   the relative error of that product against double precision
//   time M N K TA TB    the seconds for one whole call, among calls in a row
#include <cublas_v2.h>
#include <cuda_runtime.h>

#ifdef CUPORT_WORKER
#include "libraries/blas/tools.h"
#endif

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr double kLeastSeconds = 0.01; // Of one timing.

template <class Status> void check(Status status, const char* call) {
  if (status != 0)
    throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

struct Shape {
  int m = 0, n = 0, k = 0;
  bool transpose_a = false, transpose_b = false;

  int lda() const { return transpose_a ? k : m; }
  int ldb() const { return transpose_b ? n : k; }
};

// Numbers uniform in [-1, 1) with full mantissas, on the host and the device. Every side draws the
// same ones.
class Numbers {
public:
  explicit Numbers(unsigned seed) : random_(seed) {}

  void grow_to(std::size_t count) {
    if (count <= host_.size()) return;
    host_.reserve(count);
    while (host_.size() < count)
      host_.push_back(static_cast<float>(static_cast<std::int64_t>(random_()) >> 8) * 0x1p-55F);
    void* memory = nullptr;
    device_.reset();
    check(cudaMalloc(&memory, count * sizeof(float)), "cudaMalloc");
    device_.reset(memory);
    check(cudaMemcpy(memory, host_.data(), count * sizeof(float), cudaMemcpyHostToDevice),
          "upload");
  }
  float* host() { return host_.data(); }
  float* device() const { return static_cast<float*>(device_.get()); }

private:
  std::mt19937_64 random_;
  std::vector<float> host_;
  std::unique_ptr<void, cudaError_t (*)(void*)> device_{nullptr, cudaFree};
};

// op(matrix) * x, for a matrix stored with no padding.
std::vector<double> times(const float* matrix, bool transposed, std::size_t rows,
                          const std::vector<double>& x) {
  std::vector<double> y(rows);
  if (transposed) {
    for (double& sum : y)
      for (const double factor : x) sum += *matrix++ * factor;
  } else {
    for (const double factor : x)
      for (double& sum : y) sum += *matrix++ * factor;
  }
  return y;
}

class Worker {
public:
  explicit Worker(bool clblast) : clblast_(clblast) {
    check(cublasCreate(&handle_), "cublasCreate");
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { cublasDestroy(handle_); }

  // For random signs x, |C x - A (B x)| / |A (B x)| estimates |C - A B| / |A B|, and every element
  // of C takes part. C starts as NaN.
  double error(const Shape& shape) {
    const std::size_t bytes = prepare(shape);
    check(cudaMemset(c_.device(), 0xff, bytes), "cudaMemset");
    multiply(shape);
    check(cudaMemcpy(c_.host(), c_.device(), bytes, cudaMemcpyDeviceToHost), "download");
    std::mt19937 random(4);
    std::vector<double> x(shape.n);
    for (double& sign : x) sign = random() % 2 ? 1 : -1;
    const std::vector<double> found = times(c_.host(), false, shape.m, x);
    const std::vector<double> exact = times(a_.host(), shape.transpose_a, shape.m,
                                            times(b_.host(), shape.transpose_b, shape.k, x));
    double difference = 0, size = 0;
    for (int row = 0; row < shape.m; ++row) {
      difference += std::pow(found[row] - exact[row], 2);
      size += std::pow(exact[row], 2);
    }
    return std::sqrt(difference / size);
  }

  // The shorter runs that come first are the warm-up.
  double seconds(const Shape& shape) {
    prepare(shape);
    multiply(shape);
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    for (int calls = 1;;) {
      const auto start = std::chrono::steady_clock::now();
      for (int call = 0; call < calls; ++call) multiply(shape);
      check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (taken.count() >= kLeastSeconds) return taken.count() / calls;
      calls = static_cast<int>(calls * std::min(1.2 * kLeastSeconds / taken.count(), 30.0)) + 1;
    }
  }

private:
  // Returns the bytes of C.
  std::size_t prepare(const Shape& shape) {
    const std::size_t m = shape.m, n = shape.n, k = shape.k;
    a_.grow_to(m * k);
    b_.grow_to(k * n);
    c_.grow_to(m * n);
    return m * n * sizeof(float);
  }

  void multiply(const Shape& shape) {
    if (clblast_) return multiply_with_clblast(shape);
    const float one = 1, zero = 0;
    check(cublasSgemm(handle_, shape.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                      shape.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, shape.m, shape.n, shape.k,
                      &one, a_.device(), shape.lda(), b_.device(), shape.ldb(), &zero, c_.device(),
                      shape.m),
          "cublasSgemm");
  }

  void multiply_with_clblast([[maybe_unused]] const Shape& shape) {
#ifdef CUPORT_WORKER
    if (cuport::blas::clblast_sgemm(shape.transpose_a, shape.transpose_b, shape.m, shape.n, shape.k,
                                    a_.device(), b_.device(),
                                    c_.device()) == cuport::blas::ClblastOutcome::Enqueued)
      return;
#endif
    throw std::runtime_error("CLBlast is not available");
  }

  bool clblast_;
  cublasHandle_t handle_ = nullptr;
  Numbers a_{1}, b_{2}, c_{3};
};

} // namespace

int main(int count, char** arguments) try {
  cudaDeviceProp properties = {};
  check(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties");
  Worker worker(count > 1 && std::string(arguments[1]) == "--clblast");
  std::cout << properties.name << '\n' << std::flush;
  std::string command;
  Shape shape;
  while (std::cin >> command >> shape.m >> shape.n >> shape.k >> shape.transpose_a >>
         shape.transpose_b)
    std::cout << (command == "check" ? worker.error(shape) : worker.seconds(shape)) << '\n'
              << std::flush;
} catch (const std::exception& error) {
  std::cerr << arguments[0] << ": " << error.what() << '\n';
  return 2;
}
