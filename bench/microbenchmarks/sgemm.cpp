// Products by cuBLAS's interface, each checked against double precision and then timed.
// docs/performance.md gives the method.
//
//   sgemm [--hold SECONDS] PRODUCT...
//
//   1024x512x64:NT        cublasSgemm, as m x n x k and the transposes
//   64x64x64:NN:1000      a strided batch of that many
//   4096x1x512:TN:sgemv   cublasSgemv or cublasDgemv, with 4096 results
//   512x512x512:TN:half   cublasGemmEx in half, bfloat16, tf32, int8 or double
//   random:7              48 shapes, drawn with that seed
//   random:7:half         the same in another type
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <random>
#include <regex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace {

constexpr double kLeastSeconds = 0.01; // Of one timing.

template <class Status> void check(Status status, const char* call) {
  if (status != 0)
    throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

struct Shape {
  std::string name, type;
  int m = 0, n = 0, k = 0, batch = 1;
  bool transpose_a = false, transpose_b = false, is_gemv = false;

  int lda() const { return transpose_a ? k : m; }
  int ldb() const { return transpose_b ? n : k; }
  // The elements of one matrix.
  long long a_size() const { return 1LL * m * k; }
  long long b_size() const { return 1LL * k * n; }
  long long c_size() const { return 1LL * m * n; }
};

// What the host computes with, since the narrow types convert only to and from float.
template <class T> using Wide = std::conditional_t<sizeof(T) == 2, float, T>;
// The type of C.
template <class T> using Result = std::conditional_t<sizeof(T) == 1, int, T>;

// Memory on the host and on the device.
template <class T> struct Array {
  explicit Array(std::size_t count) : host(count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
    device.reset(static_cast<T*>(memory));
  }

  // Uniform in [-1, 1), with full mantissas, or over all bytes. Every side draws the same numbers.
  void randomize(std::uint64_t state) {
    for (T& value : host) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      const auto bits = static_cast<std::int64_t>(state);
      if constexpr (sizeof(T) == 1)
        value = static_cast<T>(bits >> 56);
      else
        value = T(static_cast<Wide<T>>(bits >> 8) * 0x1p-55F);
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
      for (const double factor : x) sum += static_cast<Wide<T>>(*matrix++) * factor;
  } else {
    for (const double factor : x)
      for (double& sum : y) sum += static_cast<Wide<T>>(*matrix++) * factor;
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

template <class Scalar>
void call_gemm_ex(cublasHandle_t handle, const Shape& s, const void* a, const void* b, void* c,
                  cudaDataType type, cublasComputeType_t compute) {
  const Scalar one = 1, zero = 0;
  check(cublasGemmEx(handle, operation(s.transpose_a), operation(s.transpose_b), s.m, s.n, s.k,
                     &one, a, type, s.lda(), b, type, s.ldb(), &zero, c,
                     type == CUDA_R_8I ? CUDA_R_32I : type, s.m, compute, CUBLAS_GEMM_DEFAULT),
        "cublasGemmEx");
}

// Halves and bfloat16.
template <class T> void call(cublasHandle_t handle, const Shape& s, const T* a, const T* b, T* c) {
  const cudaDataType type = std::is_same_v<T, __half> ? CUDA_R_16F : CUDA_R_16BF;
  call_gemm_ex<float>(handle, s, a, b, c, type, CUBLAS_COMPUTE_32F);
}

void call(cublasHandle_t handle, const Shape& s, const std::int8_t* a, const std::int8_t* b,
          int* c) {
  call_gemm_ex<int>(handle, s, a, b, c, CUDA_R_8I, CUBLAS_COMPUTE_32I);
}

void call(cublasHandle_t handle, const Shape& s, const double* a, const double* b, double* c) {
  if (s.is_gemv) return call_gemv(cublasDgemv, handle, s, a, b, c);
  call_gemm_ex<double>(handle, s, a, b, c, CUDA_R_64F, CUBLAS_COMPUTE_64F);
}

void call(cublasHandle_t handle, const Shape& s, const float* a, const float* b, float* c) {
  if (s.type == "tf32")
    return call_gemm_ex<float>(handle, s, a, b, c, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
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
    const std::size_t bytes = shape.c_size() * shape.batch * sizeof(Result<T>);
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
  Array<T> a_, b_;
  Array<Result<T>> c_;
};

// Errors grow with the root of k, until a narrow type's own rounding is larger. One wrong element
// or a NaN is far over this, and so is TF32 in place of float.
double allowed_error(const Shape& shape) {
  if (shape.type == "int8") return 0;
  const double of_sums = (shape.type == "double" ? 0x1p-52 : 0x1p-23) * (2 + std::sqrt(shape.k));
  if (shape.type == "bfloat16") return of_sums + 0x1p-7;
  return of_sums + (shape.type == "half" || shape.type == "tf32" ? 0x1p-10 : 0);
}

// Adds the logarithm of each time to `logarithms`. False if a result is wrong.
template <class T> bool measure(const std::vector<Shape>& shapes, double hold, double& logarithms) {
  Multiplier<T> multiplier(shapes);
  for (const Shape& shape : shapes) {
    const double error = multiplier.error(shape);
    if (!(error <= allowed_error(shape))) {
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

bool measure(const std::vector<Shape>& shapes, const std::string& type, double hold,
             double& logarithms) {
  if (type == "double") return measure<double>(shapes, hold, logarithms);
  if (type == "half") return measure<__half>(shapes, hold, logarithms);
  if (type == "bfloat16") return measure<__nv_bfloat16>(shapes, hold, logarithms);
  if (type == "int8") return measure<std::int8_t>(shapes, hold, logarithms);
  return measure<float>(shapes, hold, logarithms);
}

Shape parse_shape(const std::string& text) {
  static const std::regex form("([1-9]\\d{0,8})x([1-9]\\d{0,8})x([1-9]\\d{0,8})"
                               "(?::([NT])([NT])(?::([1-9]\\d{0,8})|:([sd])gemv|"
                               ":(double|half|bfloat16|tf32|int8))?)?");
  std::smatch part;
  if (!std::regex_match(text, part, form) || (part[7].matched && part[2] != "1"))
    throw std::runtime_error(
        "'" + text + "' is not a product such as 1024x512x64:NT, " +
        "64x64x64:NN:1000, 4096x1x512:TN:sgemv, 512x512x512:TN:half or random:7");
  const Shape shape = {text,
                       part[7] == "d" ? "double" : part[8].str(),
                       std::stoi(part[1]),
                       std::stoi(part[2]),
                       std::stoi(part[3]),
                       part[6].matched ? std::stoi(part[6]) : 1,
                       part[4] == "T",
                       part[5] == "T",
                       part[7].matched};
  if (std::max({shape.a_size(), shape.b_size(), shape.c_size()}) > (1LL << 40) / shape.batch)
    throw std::runtime_error(text + " is too large");
  return shape;
}

// From 128 to 8192, evenly in the logarithm. Two shapes in three are multiples of 8.
std::vector<std::string> random_shapes(unsigned seed, const std::string& suffix) {
  std::mt19937 random(seed);
  std::vector<std::string> names(48);
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const char* after : {"x", "x", ":"}) {
      const auto side = static_cast<int>(128 * std::exp2(6 * 0x1p-32 * random()));
      names[i] += std::to_string(i % 3 == 0 ? side : side / 8 * 8) + after;
    }
    names[i] += {"NT"[i / 2 % 2], "NT"[i % 2]};
    names[i] += suffix;
  }
  return names;
}

} // namespace

int main(int count, char** arguments) try {
  std::map<std::string, std::vector<Shape>> by_type;
  double hold = 0, shapes = 0;
  for (int i = 1; i < count; ++i) {
    std::vector<std::string> names = {arguments[i]};
    if (names[0] == "--hold") {
      hold = ++i < count ? std::atof(arguments[i]) : 0;
      if (!(hold > 0 && hold <= 600)) throw std::runtime_error("--hold takes up to 600 seconds");
      continue;
    }
    std::cmatch part;
    if (std::regex_match(arguments[i], part, std::regex("random:(\\d{1,9})(:.*)?")))
      names = random_shapes(std::stoi(part[1]), part[2]);
    for (const std::string& name : names) {
      const Shape shape = parse_shape(name);
      by_type[shape.type].push_back(shape);
      ++shapes;
    }
  }
  if (shapes == 0) throw std::runtime_error("give a product, such as 1024x512x64:NT");
  double logarithms = 0;
  for (const auto& [type, alike] : by_type) {
    if (measure(alike, type, hold, logarithms)) continue;
    std::puts("FAIL");
    return 1;
  }
  std::printf("%-26s %10.3f us\nPASS\n", "geometric_mean", std::exp(logarithms / shapes));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", arguments[0], error.what());
  return 2;
}
