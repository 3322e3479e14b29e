// Products by cuBLAS's interface, each checked against double precision and then timed.
// docs/performance.md gives the method.
//
//   sgemm [--hold SECONDS] PRODUCT...
//
//   1024x512x64:NT        cublasSgemm, as m x n x k and the transposes
//   64x64x64:NN:1000      a strided batch of that many
//   4096x1x512:TN:sgemv   cublasSgemv or cublasDgemv, with 4096 results
//   random:7              48 shapes, drawn with that seed
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <memory>
#include <random>
#include <regex>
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
  std::string name;
  int m = 0, n = 0, k = 0, batch = 1;
  bool transpose_a = false, transpose_b = false, is_gemv = false, is_double = false;

  int lda() const { return transpose_a ? k : m; }
  int ldb() const { return transpose_b ? n : k; }
  // The elements of one matrix.
  long long a_size() const { return 1LL * m * k; }
  long long b_size() const { return 1LL * k * n; }
  long long c_size() const { return 1LL * m * n; }
};

// Memory on the host and on the device.
template <class T> struct Array {
  explicit Array(std::size_t count) : host(count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
    device.reset(static_cast<T*>(memory));
  }

  // Uniform in [-1, 1), with full mantissas. Every side draws the same numbers.
  void randomize(std::uint64_t state) {
    for (T& value : host) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      value = static_cast<T>(static_cast<std::int64_t>(state) >> 8) * 0x1p-55F;
    }
    check(cudaMemcpy(device.get(), host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice),
          "upload");
  }

  std::vector<T> host;
  std::unique_ptr<T, cudaError_t (*)(void*)> device{nullptr, cudaFree};
};

// op(matrix) * x, for a matrix stored with no padding.
template <class T>
std::vector<double> times(const T* matrix, bool transposed, std::size_t rows,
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

cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

template <class T, class Gemv>
void call_gemv(Gemv gemv, cublasHandle_t handle, const Shape& s, const T* a, const T* x, T* y) {
  const T one = 1, zero = 0;
  check(gemv(handle, operation(s.transpose_a), s.lda(), s.transpose_a ? s.m : s.k, &one, a, s.lda(),
             x, 1, &zero, y, 1),
        "GEMV");
}

void call(cublasHandle_t handle, const Shape& s, const double* a, const double* b, double* c) {
  call_gemv(cublasDgemv, handle, s, a, b, c);
}

void call(cublasHandle_t handle, const Shape& s, const float* a, const float* b, float* c) {
  if (s.is_gemv) return call_gemv(cublasSgemv, handle, s, a, b, c);
  const float one = 1, zero = 0;
  const cublasOperation_t op_a = operation(s.transpose_a), op_b = operation(s.transpose_b);
  check(s.batch == 1 ? cublasSgemm(handle, op_a, op_b, s.m, s.n, s.k, &one, a, s.lda(), b, s.ldb(),
                                   &zero, c, s.m)
                     : cublasSgemmStridedBatched(handle, op_a, op_b, s.m, s.n, s.k, &one, a,
                                                 s.lda(), s.a_size(), b, s.ldb(), s.b_size(), &zero,
                                                 c, s.m, s.c_size(), s.batch),
        "SGEMM");
}

template <class T> class Multiplier {
public:
  explicit Multiplier(const std::vector<Shape>& shapes)
      : a_(largest(shapes, &Shape::a_size)), b_(largest(shapes, &Shape::b_size)),
        c_(largest(shapes, &Shape::c_size)) {
    a_.randomize(1);
    b_.randomize(2);
    check(cublasCreate(&handle_), "cublasCreate");
  }
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;
  ~Multiplier() { cublasDestroy(handle_); }

  // For random signs x, |C x - A (B x)| / |A (B x)| estimates |C - A B| / |A B|, and every element
  // of C takes part. C starts as NaN.
  double error(const Shape& shape) {
    const std::size_t bytes = shape.c_size() * shape.batch * sizeof(T);
    check(cudaMemset(c_.device.get(), 0xff, bytes), "cudaMemset");
    time_calls(shape, 1);
    check(cudaMemcpy(c_.host.data(), c_.device.get(), bytes, cudaMemcpyDeviceToHost), "download");
    std::mt19937 random(4);
    std::vector<double> x(shape.n);
    for (double& sign : x) sign = random() % 2 ? 1 : -1;
    double difference = 0, size = 0;
    for (int i = 0; i < shape.batch; ++i) {
      const std::vector<double> found = times(&c_.host[i * shape.c_size()], false, shape.m, x);
      const std::vector<double> exact =
          times(&a_.host[i * shape.a_size()], shape.transpose_a, shape.m,
                times(&b_.host[i * shape.b_size()], shape.transpose_b, shape.k, x));
      for (int row = 0; row < shape.m; ++row) {
        difference += std::pow(found[row] - exact[row], 2);
        size += std::pow(exact[row], 2);
      }
    }
    return std::sqrt(difference / size);
  }

  // Of one call. The shorter runs that come first are the warm-up. With `hold`, the calls go on for
  // that long, and the second half counts.
  double seconds(const Shape& shape, double hold) {
    int calls = 1;
    time_calls(shape, calls);
    double taken = time_calls(shape, calls);
    while (taken < kLeastSeconds) {
      calls = static_cast<int>(calls * std::min(1.2 * kLeastSeconds / taken, 30.0)) + 1;
      taken = time_calls(shape, calls);
    }
    if (hold == 0) return taken / calls;
    calls = static_cast<int>(calls * hold / 2 / taken) + 1;
    time_calls(shape, calls);
    return time_calls(shape, calls) / calls;
  }

private:
  static std::size_t largest(const std::vector<Shape>& shapes, long long (Shape::*size)() const) {
    long long most = 1;
    for (const Shape& shape : shapes) most = std::max(most, (shape.*size)() * shape.batch);
    return most;
  }

  double time_calls(const Shape& shape, int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i)
      call(handle_, shape, a_.device.get(), b_.device.get(), c_.device.get());
    check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  cublasHandle_t handle_ = nullptr;
  Array<T> a_, b_, c_;
};

// Adds the logarithm of each time to `logarithms`. False if a result is wrong.
template <class T> bool measure(const std::vector<Shape>& shapes, double hold, double& logarithms) {
  if (shapes.empty()) return true;
  Multiplier<T> multiplier(shapes);
  for (const Shape& shape : shapes) {
    const double error = multiplier.error(shape);
    // Errors grow with the root of k. One wrong element, TF32 or a NaN is far over this.
    if (!(error <= std::numeric_limits<T>::epsilon() * (2 + std::sqrt(shape.k)))) {
      std::printf("%s has an error of %.2e\n", shape.name.c_str(), error);
      return false;
    }
    const double microseconds = 1e6 * multiplier.seconds(shape, hold);
    logarithms += std::log(microseconds);
    std::printf("%-26s %10.3f us %6.2f TFLOPS, error %.2e\n", shape.name.c_str(), microseconds,
                2e-6 * shape.m * shape.n * shape.k * shape.batch / microseconds, error);
  }
  return true;
}

Shape parse_shape(const std::string& text) {
  static const std::regex form("([1-9]\\d{0,8})x([1-9]\\d{0,8})x([1-9]\\d{0,8})"
                               "(?::([NT])([NT])(?::([1-9]\\d{0,8})|:([sd])gemv)?)?");
  std::smatch part;
  if (!std::regex_match(text, part, form) || (part[7].matched && part[2] != "1"))
    throw std::runtime_error("'" + text + "' is not a product such as 1024x512x64:NT, " +
                             "64x64x64:NN:1000, 4096x1x512:TN:sgemv or random:7");
  const Shape shape = {text,
                       std::stoi(part[1]),
                       std::stoi(part[2]),
                       std::stoi(part[3]),
                       part[6].matched ? std::stoi(part[6]) : 1,
                       part[4] == "T",
                       part[5] == "T",
                       part[7].matched,
                       part[7] == "d"};
  if (std::max({shape.a_size(), shape.b_size(), shape.c_size()}) > (1LL << 40) / shape.batch)
    throw std::runtime_error(text + " is too large");
  return shape;
}

// From 128 to 8192, evenly in the logarithm. Two shapes in three are multiples of 8.
std::vector<std::string> random_shapes(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::string> names(48);
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const char* after : {"x", "x", ":"}) {
      const auto side = static_cast<int>(128 * std::exp2(6 * 0x1p-32 * random()));
      names[i] += std::to_string(i % 3 == 0 ? side : side / 8 * 8) + after;
    }
    names[i] += {"NT"[i / 2 % 2], "NT"[i % 2]};
  }
  return names;
}

} // namespace

int main(int count, char** arguments) try {
  std::vector<Shape> floats, doubles;
  double hold = 0;
  for (int i = 1; i < count; ++i) {
    std::vector<std::string> names = {arguments[i]};
    if (names[0] == "--hold") {
      hold = ++i < count ? std::atof(arguments[i]) : 0;
      if (!(hold > 0 && hold <= 600)) throw std::runtime_error("--hold takes up to 600 seconds");
      continue;
    }
    if (std::regex_match(names[0], std::regex("random:\\d{1,9}")))
      names = random_shapes(std::stoi(names[0].substr(7)));
    for (const std::string& name : names) {
      const Shape shape = parse_shape(name);
      (shape.is_double ? doubles : floats).push_back(shape);
    }
  }
  const auto shapes = static_cast<double>(floats.size() + doubles.size());
  if (shapes == 0) throw std::runtime_error("give a product, such as 1024x512x64:NT");
  double logarithms = 0;
  if (!measure<float>(floats, hold, logarithms) || !measure<double>(doubles, hold, logarithms)) {
    std::puts("FAIL");
    return 1;
  }
  std::printf("%-26s %10.3f us\nPASS\n", "geometric_mean", std::exp(logarithms / shapes));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", arguments[0], error.what());
  return 2;
}
