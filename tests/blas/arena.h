// One stretch of numbers, kept both on the device and on the host. A test runs a routine on the
// device's copy and OpenBLAS on the host's, then compares all of both, so a stray write shows too.
// A routine with scalars runs twice, once in each pointer mode.
//
// These tests use only cuBLAS's public interface, and pass against NVIDIA's library as well.
#pragma once

#include <cblas.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <tuple>
#include <vector>

namespace cuport::test {

// Arguments that cuBLAS and CBLAS spell differently.
struct At {
  int offset;
};
struct Scalar {
  double value, imaginary = 0;
};
// One that is real even in a complex routine.
struct RealScalar {
  double value;
};

// What cuBLAS calls a type, and its real part.
template <class T> struct Traits {
  using OnDevice = T;
  using Real = T;
};
template <class R> struct Traits<std::complex<R>> {
  using OnDevice = std::conditional_t<sizeof(R) == 4, cuComplex, cuDoubleComplex>;
  using Real = R;
};

// Far enough apart for every operand in the tests, and none aligned.
constexpr At kA = {3}, kB = {4001}, kC = {8002}, kX = {12001}, kY = {12503}, kResult = {13001};
constexpr int kArenaSize = 13010;

constexpr cublasOperation_t kOps[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
constexpr cublasFillMode_t kFills[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
constexpr cublasDiagType_t kDiagonals[] = {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};
constexpr cublasSideMode_t kSides[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};

template <class T> class Arena : public testing::Test {
protected:
  using Real = typename Traits<T>::Real;
  using OnDevice = typename Traits<T>::OnDevice;
  static constexpr bool kIsComplex = !std::is_same_v<T, Real>;

  void SetUp() override {
    ASSERT_EQ(cublasCreate(&handle), CUBLAS_STATUS_SUCCESS);
    ASSERT_EQ(cudaMalloc(&device, (kArenaSize + 2) * sizeof(T)), cudaSuccess);
    shuffle();
  }
  void TearDown() override {
    for (void* memory : std::exchange(others_, {})) cudaFree(memory);
    cudaFree(device);
    cublasDestroy(handle);
  }

  void shuffle() {
    std::uniform_real_distribution<Real> number(-1, 1);
    std::generate_n(reinterpret_cast<Real*>(host.data()), kArenaSize * (kIsComplex ? 2 : 1),
                    [&] { return number(random_); });
  }
  // Puts NaN in what a routine must not read.
  void poison(At first, int count) {
    std::fill_n(&host[first.offset], count, std::numeric_limits<Real>::quiet_NaN());
  }
  void upload() {
    ASSERT_EQ(cudaMemcpy(device, host.data(), kArenaSize * sizeof(T), cudaMemcpyHostToDevice),
              cudaSuccess);
  }

  template <class U> U* on_device_copy(const std::vector<U>& values) {
    void*& made = others_.emplace_back();
    EXPECT_EQ(cudaMalloc(&made, sizeof(U) * values.size()), cudaSuccess);
    cudaMemcpy(made, static_cast<const void*>(values.data()), sizeof(U) * values.size(),
               cudaMemcpyHostToDevice);
    return static_cast<U*>(made);
  }
  template <class U> static std::vector<U> download(const U* from, std::size_t count) {
    std::vector<U> found(count);
    EXPECT_EQ(cudaMemcpy(found.data(), from, count * sizeof(U), cudaMemcpyDeviceToHost),
              cudaSuccess);
    return found;
  }
  // An array of pointers on the device.
  OnDevice** table(At base, const std::vector<int>& offsets) {
    std::vector<OnDevice*> pointers;
    for (const int offset : offsets) pointers.push_back(device + base.offset + offset);
    return on_device_copy(pointers);
  }

  T& at(At base, int row, int column, int ld) { return host[base.offset + row + column * ld]; }
  // A heavy diagonal keeps systems well conditioned.
  void make_solvable(int order, const auto& place_of_diagonal) {
    for (int i = 0; i < 4000; ++i) host[i] /= 8;
    for (int i = 0; i < order; ++i) host[kA.offset + place_of_diagonal(i)] += 2;
  }

  // Also starts the next case afresh.
  void compare() {
    expect_host_has(download(reinterpret_cast<T*>(device), kArenaSize), "on the host");
    expect_host_has(std::exchange(with_device_scalars_, {}), "on the device");
    shuffle();
  }
  static Real tolerance(T value) {
    return 200 * std::numeric_limits<Real>::epsilon() * (1 + std::abs(value));
  }

  template <class... Arguments> void on_device(auto routine, const Arguments&... arguments) {
    if constexpr (((std::is_same_v<Arguments, Scalar> || std::is_same_v<Arguments, RealScalar>) ||
                   ...)) {
      upload();
      cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
      EXPECT_EQ(routine(handle, in_device_memory(for_cublas(arguments))...), CUBLAS_STATUS_SUCCESS);
      cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
      with_device_scalars_ = download(reinterpret_cast<T*>(device), kArenaSize);
    }
    upload();
    EXPECT_EQ(routine(handle, for_cublas(arguments)...), CUBLAS_STATUS_SUCCESS);
  }
  template <class... Arguments> auto on_host(auto routine, const Arguments&... arguments) {
    return routine(for_cblas(arguments)...);
  }

  cublasHandle_t handle = nullptr;
  OnDevice* device = nullptr;
  std::vector<T> host = std::vector<T>(kArenaSize);

private:
  // Lives until the end of the call that it is made for.
  template <class U> struct Held {
    U value;
    operator const U*() const { return &value; }
  };

  void expect_host_has(const std::vector<T>& found, const char* where) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (host[i] != host[i] && found[i] != found[i]) continue;
      if (std::abs(found[i] - host[i]) <= tolerance(host[i])) continue;
      ADD_FAILURE() << "with any scalars " << where << ", element " << i << " is " << found[i]
                    << ", not " << host[i];
      break;
    }
  }

  OnDevice* for_cublas(At place) { return device + place.offset; }
  Held<OnDevice> for_cublas(Scalar scalar) {
    if constexpr (kIsComplex)
      return {{static_cast<Real>(scalar.value), static_cast<Real>(scalar.imaginary)}};
    else
      return {static_cast<Real>(scalar.value)};
  }
  Held<Real> for_cublas(RealScalar scalar) { return {static_cast<Real>(scalar.value)}; }
  template <class Other> Other for_cublas(Other other) { return other; }

  // They take turns in the two places after the arena.
  template <class U> const U* in_device_memory(const Held<U>& scalar) {
    void* const place = device + kArenaSize + scalars_++ % 2;
    cudaMemcpy(place, &scalar.value, sizeof(U), cudaMemcpyHostToDevice);
    return static_cast<U*>(place);
  }
  template <class Other> Other in_device_memory(Other other) { return other; }

  T* for_cblas(At place) { return host.data() + place.offset; }
  auto for_cblas(Scalar scalar) {
    if constexpr (kIsComplex)
      return for_cublas(scalar);
    else
      return static_cast<T>(scalar.value);
  }
  Real for_cblas(RealScalar scalar) { return static_cast<Real>(scalar.value); }
  auto for_cblas(cublasOperation_t op) {
    return op == CUBLAS_OP_N                 ? CblasNoTrans
           : op == CUBLAS_OP_C && kIsComplex ? CblasConjTrans
                                             : CblasTrans;
  }
  auto for_cblas(cublasFillMode_t fill) { return fill == kFills[0] ? CblasLower : CblasUpper; }
  auto for_cblas(cublasDiagType_t diag) { return diag == kDiagonals[0] ? CblasNonUnit : CblasUnit; }
  auto for_cblas(cublasSideMode_t side) { return side == kSides[0] ? CblasLeft : CblasRight; }
  template <class Other> Other for_cblas(Other other) { return other; }

  std::mt19937 random_{7};
  std::vector<void*> others_;
  std::vector<T> with_device_scalars_;
  int scalars_ = 0;
};

using Precisions = testing::Types<float, double>;
using ComplexPrecisions = testing::Types<std::complex<float>, std::complex<double>>;

template <class T> auto in_precision(auto single, auto twice) {
  return std::get < sizeof(typename Traits<T>::Real) == 8 > (std::tuple(single, twice));
}

} // namespace cuport::test

// In a typed test: the routine of that name in its precision.
#ifdef COMPLEX_ROUTINES
#define CUBLAS(name) in_precision<TypeParam>(cublasC##name, cublasZ##name)
#define CBLAS(name) in_precision<TypeParam>(cblas_c##name, cblas_z##name)
#else
#define CUBLAS(name) in_precision<TypeParam>(cublasS##name, cublasD##name)
#define CBLAS(name) in_precision<TypeParam>(cblas_s##name, cblas_d##name)
#endif

// The routine does what OpenBLAS's does. The second form is for those with a matrix.
#define EXPECT_SAME_VECTORS(name, ...)                                                             \
  do {                                                                                             \
    SCOPED_TRACE(#name);                                                                           \
    this->on_device(CUBLAS(name), __VA_ARGS__);                                                    \
    this->on_host(CBLAS(name), __VA_ARGS__);                                                       \
    this->compare();                                                                               \
  } while (false)
#define EXPECT_SAME(name, ...)                                                                     \
  do {                                                                                             \
    SCOPED_TRACE(#name);                                                                           \
    this->on_device(CUBLAS(name), __VA_ARGS__);                                                    \
    this->on_host(CBLAS(name), CblasColMajor, __VA_ARGS__);                                        \
    this->compare();                                                                               \
  } while (false)
