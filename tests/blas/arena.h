// One stretch of numbers, kept both on the device and on the host. A test runs a routine on the
// device's copy and OpenBLAS on the host's, then compares all of both, so a stray write shows too.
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
  double value;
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
  void SetUp() override {
    ASSERT_EQ(cublasCreate(&handle), CUBLAS_STATUS_SUCCESS);
    ASSERT_EQ(cudaMalloc(&device, kArenaSize * sizeof(T)), cudaSuccess);
    shuffle();
  }
  void TearDown() override {
    cudaFree(device);
    cublasDestroy(handle);
  }

  void shuffle(T size = 1) {
    for (T& value : host) value = std::uniform_real_distribution<T>(-size, size)(random_);
  }
  // Puts NaN in what a routine must not read.
  void poison(At first, int count) {
    std::fill_n(&host[first.offset], count, std::numeric_limits<T>::quiet_NaN());
  }
  void upload() {
    ASSERT_EQ(cudaMemcpy(device, host.data(), kArenaSize * sizeof(T), cudaMemcpyHostToDevice),
              cudaSuccess);
  }

  // Also starts the next case afresh.
  void compare() {
    std::vector<T> found(kArenaSize);
    ASSERT_EQ(cudaMemcpy(found.data(), device, kArenaSize * sizeof(T), cudaMemcpyDeviceToHost),
              cudaSuccess);
    for (int i = 0; i < kArenaSize; ++i) {
      if (std::isnan(host[i]) && std::isnan(found[i])) continue;
      if (std::abs(found[i] - host[i]) <= tolerance(host[i])) continue;
      ADD_FAILURE() << "element " << i << " is " << found[i] << ", not " << host[i];
      break;
    }
    shuffle();
  }
  static T tolerance(T value) {
    return 200 * std::numeric_limits<T>::epsilon() * (1 + std::abs(value));
  }

  template <class... Arguments> void on_device(auto routine, const Arguments&... arguments) {
    upload();
    EXPECT_EQ(routine(handle, for_cublas(arguments)...), CUBLAS_STATUS_SUCCESS);
  }
  template <class... Arguments> auto on_host(auto routine, const Arguments&... arguments) {
    return routine(for_cblas(arguments)...);
  }

  cublasHandle_t handle = nullptr;
  T* device = nullptr;
  std::vector<T> host = std::vector<T>(kArenaSize);

private:
  // Lives until the end of the call that it is made for.
  struct Held {
    T value;
    operator const T*() const { return &value; }
  };

  T* for_cublas(At place) { return device + place.offset; }
  Held for_cublas(Scalar scalar) { return {static_cast<T>(scalar.value)}; }
  template <class Other> Other for_cublas(Other other) { return other; }

  T* for_cblas(At place) { return host.data() + place.offset; }
  T for_cblas(Scalar scalar) { return static_cast<T>(scalar.value); }
  auto for_cblas(cublasOperation_t op) { return op == CUBLAS_OP_N ? CblasNoTrans : CblasTrans; }
  auto for_cblas(cublasFillMode_t fill) { return fill == kFills[0] ? CblasLower : CblasUpper; }
  auto for_cblas(cublasDiagType_t diag) { return diag == kDiagonals[0] ? CblasNonUnit : CblasUnit; }
  auto for_cblas(cublasSideMode_t side) { return side == kSides[0] ? CblasLeft : CblasRight; }
  template <class Other> Other for_cblas(Other other) { return other; }

  std::mt19937 random_{7};
};

using Precisions = testing::Types<float, double>;

template <class T> auto in_precision(auto single, auto twice) {
  return std::get<std::is_same_v<T, double>>(std::tuple(single, twice));
}

} // namespace cuport::test

// In a typed test: the routine of that name in its precision.
#define CUBLAS(name) in_precision<TypeParam>(cublasS##name, cublasD##name)
#define CBLAS(name) in_precision<TypeParam>(cblas_s##name, cblas_d##name)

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
