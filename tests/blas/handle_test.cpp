// Handles, streams, copies and bad arguments. The suite `Guards` is about calls that NVIDIA's
// library accepts or crashes on; the rest holds for both.
#include "tests/blas/arena.h"

#include <cublasXt.h>

#include <algorithm>

namespace cuport::test {
namespace {

using Handle = Arena<float>;
using Guards = Arena<float>;

constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;
constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;
constexpr cublasDiagType_t kUnit = CUBLAS_DIAG_UNIT;
constexpr cublasSideMode_t kLeft = CUBLAS_SIDE_LEFT, kRight = CUBLAS_SIDE_RIGHT;
constexpr float kOne = 1, kZero = 0;

#define EXPECT_OK(call) EXPECT_EQ(call, CUBLAS_STATUS_SUCCESS)
#define EXPECT_INVALID(call) EXPECT_EQ(call, CUBLAS_STATUS_INVALID_VALUE)

TEST_F(Handle, KeepsItsSettings) {
  cublasMath_t math = CUBLAS_PEDANTIC_MATH;
  EXPECT_OK(cublasGetMathMode(handle, &math));
  EXPECT_EQ(math, CUBLAS_DEFAULT_MATH);
  EXPECT_OK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  EXPECT_OK(cublasGetMathMode(handle, &math));
  EXPECT_EQ(math, CUBLAS_TF32_TENSOR_OP_MATH);

  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
  EXPECT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  EXPECT_OK(cublasGetPointerMode(handle, &pointers));
  EXPECT_EQ(pointers, CUBLAS_POINTER_MODE_DEVICE);
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
  EXPECT_OK(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED));
  EXPECT_OK(cublasGetAtomicsMode(handle, &atomics));
  EXPECT_EQ(atomics, CUBLAS_ATOMICS_ALLOWED);

  int version = 0, major = 0;
  EXPECT_OK(cublasGetVersion(handle, &version));
  EXPECT_OK(cublasGetProperty(MAJOR_VERSION, &major));
  EXPECT_EQ(version / 10000, major);
  EXPECT_STREQ(cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED), "CUBLAS_STATUS_NOT_SUPPORTED");
}

TEST_F(Handle, WorksInItsStream) {
  cudaStream_t stream = nullptr, found = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  EXPECT_OK(cublasSetStream(handle, stream));
  EXPECT_OK(cublasGetStream(handle, &found));
  EXPECT_EQ(found, stream);
  const float given[] = {1, 2, 3, 4};
  float square[4] = {};
  EXPECT_OK(cublasSetMatrixAsync(2, 2, sizeof(float), given, 2, device, 3, stream));
  EXPECT_OK(
      cublasSgemm(handle, kN, kN, 2, 2, 2, &kOne, device, 3, device, 3, &kZero, device + 9, 2));
  EXPECT_OK(cublasGetVectorAsync(4, sizeof(float), device + 9, 1, square, 1, stream));
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(std::vector(square, square + 4), (std::vector<float>{7, 10, 15, 22}));
  EXPECT_OK(cublasSetStream(handle, nullptr));
  cudaStreamDestroy(stream);
}

TEST_F(Handle, WorksOnManagedAndPinnedMemory) {
  float *managed = nullptr, *pinned = nullptr;
  ASSERT_EQ(cudaMallocManaged(&managed, 8 * sizeof(float)), cudaSuccess);
  ASSERT_EQ(cudaMallocHost(&pinned, 4 * sizeof(float)), cudaSuccess);
  for (int i = 0; i < 4; ++i) managed[i] = pinned[i] = static_cast<float>(i + 1);
  EXPECT_OK(
      cublasSgemm(handle, kN, kN, 2, 2, 2, &kOne, managed, 2, pinned, 2, &kZero, managed + 4, 2));
  EXPECT_OK(cublasScopy(handle, 2, managed + 6, 1, pinned, 1));
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(std::vector(managed + 4, managed + 8), (std::vector<float>{7, 10, 15, 22}));
  EXPECT_EQ(std::vector(pinned, pinned + 4), (std::vector<float>{15, 22, 3, 4}));
  cudaFree(managed);
  cudaFreeHost(pinned);
}

TEST_F(Handle, XtMultipliesInHostMemory) {
  // Each column has a gap after it.
  const float a[] = {1, 2, -1, 3, 4, -1}, b[] = {5, 6, -1}, two = 2;
  std::vector<float> c = {1, 1, -1};
  cublasXtHandle_t xt = nullptr;
  const auto multiply = [&](std::size_t ldc) {
    return cublasXtSgemm(xt, kT, kN, 2, 1, 2, &two, a, 3, b, 3, &kOne, c.data(), ldc);
  };
  EXPECT_OK(cublasXtCreate(&xt));
  EXPECT_EQ(multiply(3), CUBLAS_STATUS_NOT_INITIALIZED);
  int devices[] = {0, -1};
  EXPECT_INVALID(cublasXtDeviceSelect(xt, 2, devices));
  EXPECT_OK(cublasXtDeviceSelect(xt, 1, devices));
  EXPECT_INVALID(multiply(1));
  EXPECT_OK(multiply(3));
  EXPECT_EQ(c, (std::vector<float>{35, 79, -1}));
  EXPECT_OK(cublasXtDestroy(xt));
}

TEST_F(Handle, CopiesVectorsAndMatrices) {
  const std::vector<float> given = {1, 2, 3, 4, 5, 6, 7, 8};
  upload();
  EXPECT_OK(cublasSetVector(3, sizeof(float), given.data(), 2, device + 1, 3));
  EXPECT_OK(cublasSetMatrix(2, 2, sizeof(float), given.data(), 4, device + 20, 3));
  std::vector<float> back(8);
  EXPECT_OK(cublasGetVector(3, sizeof(float), device + 1, 3, back.data(), 1));
  EXPECT_OK(cublasGetMatrix(2, 2, sizeof(float), device + 20, 3, back.data() + 4, 2));
  EXPECT_EQ(back, (std::vector<float>{1, 3, 5, 0, 1, 2, 5, 6}));
  for (const auto& [place, value] :
       {std::pair{1, 1.0F}, {4, 3}, {7, 5}, {20, 1}, {21, 2}, {23, 5}, {24, 6}})
    host[place] = value;
  compare();
  EXPECT_INVALID(cublasSetVector(3, sizeof(float), given.data(), 0, device, 1));
  EXPECT_INVALID(cublasGetMatrix(-1, 2, sizeof(float), device, 3, back.data(), 2));
}

TEST_F(Handle, RefusesBadArgumentsAndWritesNothing) {
  upload();
  float *a = device, *b = device + 100, *c = device + 200;
  EXPECT_EQ(cublasSscal(nullptr, 4, &kOne, a, 1), CUBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_INVALID(cublasSgemm(handle, kN, kN, -1, 3, 2, &kOne, a, 4, b, 2, &kOne, c, 4));
  EXPECT_INVALID(cublasSgemm(handle, kN, kN, 4, 3, -1, &kOne, a, 4, b, 2, &kOne, c, 4));
  EXPECT_INVALID(cublasSgemm(handle, kN, kN, 4, 3, 2, &kOne, a, 3, b, 2, &kOne, c, 4));
  EXPECT_INVALID(cublasSgemm(handle, kN, kT, 4, 3, 2, &kOne, a, 4, b, 2, &kOne, c, 4));
  EXPECT_INVALID(cublasSgemm(handle, kN, kN, 4, 3, 2, &kOne, a, 4, b, 2, &kOne, c, 3));
  EXPECT_INVALID(cublasSgemm(handle, CUBLAS_OP_CONJG, kN, 4, 3, 2, &kOne, a, 4, b, 2, &kOne, c, 4));
  EXPECT_INVALID(cublasSgemm(handle, kN, kN, 4, 3, 2, nullptr, a, 4, b, 2, &kOne, c, 4));
  EXPECT_INVALID(cublasSgemmStridedBatched(handle, kN, kN, 4, 3, 2, &kOne, a, 4, 8, b, 2, 6, &kOne,
                                           c, 4, 12, -1));
  EXPECT_INVALID(cublasSgemv(handle, kN, 4, 3, &kOne, a, 3, b, 1, &kOne, c, 1));
  EXPECT_INVALID(cublasSgbmv(handle, kN, 4, 3, 1, 1, &kOne, a, 2, b, 1, &kOne, c, 1));
  EXPECT_INVALID(cublasSsymv(handle, CUBLAS_FILL_MODE_FULL, 4, &kOne, a, 4, b, 1, &kOne, c, 1));
  EXPECT_INVALID(cublasSger(handle, 4, 3, &kOne, a, 1, b, 0, c, 4));
  EXPECT_INVALID(cublasStbsv(handle, kLower, kN, kUnit, 4, 2, a, 2, b, 1));
  EXPECT_INVALID(cublasStrsv(handle, kLower, kN, kUnit, -4, a, 4, b, 1));
  EXPECT_INVALID(cublasSsymm(handle, kRight, kLower, 3, 4, &kOne, a, 3, b, 3, &kOne, c, 3));
  EXPECT_INVALID(cublasSsyrk(handle, kLower, kT, 3, 4, &kOne, a, 3, &kOne, c, 3));
  EXPECT_INVALID(cublasStrsm(handle, kLeft, kLower, kN, kUnit, 4, 3, &kOne, a, 4, b, 3));
  EXPECT_INVALID(cublasSgeam(handle, kT, kN, 4, 4, &kOne, c, 4, &kOne, b, 4, c, 4));
  EXPECT_INVALID(cublasSdgmm(handle, kLeft, 4, 3, a, 3, b, 1, c, 4));
  EXPECT_OK(cublasSgemm(handle, kN, kN, 0, 0, 0, &kOne, nullptr, 1, nullptr, 1, &kOne, nullptr, 1));
  compare();
}

TEST_F(Guards, RefuseOperandsOutsideDeviceMemory) {
  upload();
  EXPECT_INVALID(cublasSscal(handle, 4, &kOne, host.data(), 1));
  EXPECT_INVALID(cublasScopy(handle, 4, nullptr, 1, device, 1));
  EXPECT_INVALID(cublasScopy(handle, 2 * kArenaSize, device, 1, device, 1));
  EXPECT_INVALID(cublasSgemmStridedBatched(handle, kN, kN, 2, 2, 2, &kOne, device, 2, 1LL << 62,
                                           device, 2, 0, &kOne, device + 8, 2, 4, 5));
  EXPECT_INVALID(cublasSdot(handle, 4, device, 1, device, 1, nullptr));
  compare();
}

TEST_F(Guards, RefuseWhatCublasDocumentsAsInvalid) {
  EXPECT_INVALID(cublasSetMathMode(handle, static_cast<cublasMath_t>(9)));
  EXPECT_INVALID(cublasSgemv(handle, kN, 4, 3, &kOne, device, 4, device, 0, &kOne, device + 20, 1));
}

TEST_F(Guards, RefuseADestroyedHandle) {
  cublasHandle_t other = nullptr;
  EXPECT_OK(cublasCreate(&other));
  EXPECT_OK(cublasDestroy(other));
  EXPECT_EQ(cublasSscal(other, 4, &kOne, device, 1), CUBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(cublasDestroy(other), CUBLAS_STATUS_NOT_INITIALIZED);
}

TEST_F(Guards, RefuseMixedFactorsByName) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(cublasGemmEx(handle, kN, kN, 2, 2, 2, &kOne, device, CUDA_R_16F, 2, device, CUDA_R_32F,
                         2, &kOne, device + 8, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F,
                         CUBLAS_GEMM_DEFAULT),
            CUBLAS_STATUS_NOT_SUPPORTED);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("cublasGemmEx: "), std::string::npos);
}

// Left out of the other suites, because it takes all of the device's memory for a moment.
using FullMemory = Arena<float>;

TEST_F(FullMemory, StillMultiplies) {
  const int n = 512;
  const std::vector<float> ones(n * n, 1);
  std::vector<float> found(ones.size());
  std::vector<void*> taken(2);
  for (void*& matrix : taken) ASSERT_EQ(cudaMalloc(&matrix, sizeof(float) * n * n), cudaSuccess);
  auto *a = static_cast<float*>(taken[0]), *c = static_cast<float*>(taken[1]);
  EXPECT_OK(cublasSetMatrix(n, n, sizeof(float), ones.data(), n, a, n));
  for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 18;)
    if (cudaMalloc(&taken.emplace_back(), bytes) != cudaSuccess) bytes /= 2;
  EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  EXPECT_OK(cublasSgemm(handle, kT, kN, n, n, n, &kOne, a, n, a, n, &kZero, c, n));
  EXPECT_OK(cublasGetMatrix(n, n, sizeof(float), c, n, found.data(), n));
  EXPECT_EQ(std::ranges::count(found, n), n * n);
  for (void* memory : taken) cudaFree(memory);
}

// The library's kernels and its temporaries belong to the context that the reset destroys.
TEST_F(Guards, SurviveADeviceReset) {
  for (int life = 0; life < 2; ++life) {
    on_device(cublasSaxpy, 50, Scalar{2}, kA, 1, kB, 1);
    on_host(cblas_saxpy, 50, Scalar{2}, kA, 1, kB, 1);
    compare();
    on_device(cublasSgemm, kN, kN, 5, 7, 3, Scalar{2}, kA, 5, kB, 3, Scalar{1}, kC, 5);
    on_host(cblas_sgemm, CblasColMajor, kN, kN, 5, 7, 3, Scalar{2}, kA, 5, kB, 3, Scalar{1}, kC, 5);
    compare();
    TearDown();
    ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
    SetUp();
  }
}

} // namespace
} // namespace cuport::test
