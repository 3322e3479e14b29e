// One cublasSgemm of any shape, checked against double precision and then timed. docs/cublas.md
// gives the method.
//
//   sgemm MxNxK[:NT]
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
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

class Multiplier {
public:
  Multiplier() { check(cublasCreate(&handle_), "cublasCreate"); }
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;
  ~Multiplier() { cublasDestroy(handle_); }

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
    const float one = 1, zero = 0;
    check(cublasSgemm(handle_, shape.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                      shape.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, shape.m, shape.n, shape.k,
                      &one, a_.device(), shape.lda(), b_.device(), shape.ldb(), &zero, c_.device(),
                      shape.m),
          "cublasSgemm");
  }

  cublasHandle_t handle_ = nullptr;
  Numbers a_{1}, b_{2}, c_{3};
};

Shape parse_shape(const char* text) {
  Shape shape;
  int used = 0;
  std::sscanf(text, "%9dx%9dx%9d%n", &shape.m, &shape.n, &shape.k, &used);
  const std::string rest = text + used;
  const bool has_flags = rest == ":NN" || rest == ":NT" || rest == ":TN" || rest == ":TT";
  if (std::min({shape.m, shape.n, shape.k}) < 1 || !(rest.empty() || has_flags))
    throw std::runtime_error("give one shape, such as 1024x512x64:NT");
  shape.transpose_a = has_flags && rest[1] == 'T';
  shape.transpose_b = has_flags && rest[2] == 'T';
  return shape;
}

} // namespace

int main(int count, char** arguments) try {
  const Shape shape = parse_shape(count == 2 ? arguments[1] : "");
  Multiplier multiplier;
  const double error = multiplier.error(shape);
  std::printf("error %.2e\n", error);
  // FP32's errors grow with the root of k. One wrong element, TF32 or a NaN is far over this.
  if (!(error <= 0x1p-23 * (2 + std::sqrt(shape.k)))) {
    std::puts("FAIL");
    return 1;
  }
  const double seconds = multiplier.seconds(shape);
  std::printf("call %.3f us %.2f TFLOPS\nPASS\n", 1e6 * seconds,
              2e-12 * shape.m * shape.n * shape.k / seconds);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", arguments[0], error.what());
  return 2;
}
