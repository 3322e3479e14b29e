// What only shows on operands that do not fit the arena, or in a stream that is busy.
#include "tests/blas/arena.h"

#include <future>

namespace cuport::test {
namespace {

#define EXPECT_OK(call) EXPECT_EQ(call, CUBLAS_STATUS_SUCCESS)

constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;

class Large : public Arena<float> {
protected:
  static constexpr int kOrder = 300;

  // A matrix of that order, with a heavy diagonal.
  std::vector<float> square() {
    std::vector<float> values(kOrder * kOrder);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = host[i % kArenaSize] / 16 + (i % (kOrder + 1) == 0 ? 2 : 0);
    return values;
  }

  void expect_near(const float* found, const std::vector<float>& wanted) {
    const auto near = [](float x, float y) { return std::abs(x - y) <= tolerance(y); };
    EXPECT_TRUE(std::ranges::equal(download(found, wanted.size()), wanted, near));
  }
};

TEST_F(Large, TrianglesAreTakenInBlocks) {
  const float alpha = 1.5, beta = -0.75;
  const int n = kOrder;
  upload();
  for (const cublasFillMode_t fill : kFills) {
    const CBLAS_UPLO half = fill == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
    std::vector<float> c = square(), x(host.begin(), host.begin() + 2 * n);
    float *on_c = on_device_copy(c), *on_x = on_device_copy(x);
    EXPECT_OK(cublasStrsv(handle, fill, kT, CUBLAS_DIAG_NON_UNIT, n, on_c, n, on_x, -2));
    cblas_strsv(CblasColMajor, half, CblasTrans, CblasNonUnit, n, c.data(), n, x.data(), -2);
    expect_near(on_x, x);
    EXPECT_OK(
        cublasSsyr2k(handle, fill, kN, n, 5, &alpha, device, n, device + 2000, n, &beta, on_c, n));
    cblas_ssyr2k(CblasColMajor, half, CblasNoTrans, n, 5, alpha, host.data(), n, &host[2000], n,
                 beta, c.data(), n);
    expect_near(on_c, c);
  }
}

// Only a few of its pages are touched.
TEST_F(Large, ElementsLieMoreThanTwoToThe31Apart) {
  constexpr std::int64_t kApart = (std::int64_t{1} << 31) + 16;
  void* far = nullptr;
  if (cudaMalloc(&far, kApart + 16) != cudaSuccess) GTEST_SKIP() << "the device has no room";
  std::int8_t* const numbers = on_device_copy(std::vector<std::int8_t>{3, -5, 0, 0, 7, 11, 0, 0});
  int* const result = on_device_copy(std::vector{0});
  const int one = 1, zero = 0;
  EXPECT_OK(cublasCopyEx_64(handle, 2, numbers, CUDA_R_8I, 1, far, CUDA_R_8I, kApart));
  EXPECT_EQ(download(static_cast<std::int8_t*>(far) + kApart, 1)[0], -5);
  EXPECT_OK(cublasGemmEx_64(handle, kN, kN, 1, 1, 2, &one, far, CUDA_R_8I, kApart, numbers + 4,
                            CUDA_R_8I, 4, &zero, result, CUDA_R_32I, 1, CUBLAS_COMPUTE_32I,
                            CUBLAS_GEMM_DEFAULT));
  EXPECT_EQ(download(result, 1)[0], 3 * 7 - 5 * 11);
  cudaFree(far);
}

TEST_F(Large, VectorsHaveMoreThanTwoToThe31Elements) {
  constexpr std::int64_t kLength = (std::int64_t{1} << 31) + 1001, kLast = kLength - 1;
  std::size_t free = 0, total = 0;
  EXPECT_OK(cudaMemGetInfo(&free, &total));
  float *x = nullptr, *y = nullptr;
  if (free < std::size_t{64} << 30 || cudaMalloc(&x, kLength * sizeof(float)) != cudaSuccess)
    GTEST_SKIP() << "the device has no room";
  ASSERT_EQ(cudaMalloc(&y, kLength * sizeof(float)), cudaSuccess);
  const float first = 3, last = -4, two = 2, zero = 0;
  EXPECT_OK(cudaMemset(x, 0, kLength * sizeof(float)));
  EXPECT_OK(cudaMemcpy(x, &first, sizeof first, cudaMemcpyHostToDevice));
  EXPECT_OK(cudaMemcpy(x + kLast, &last, sizeof last, cudaMemcpyHostToDevice));
  EXPECT_OK(cublasScopy_64(handle, kLength, x, 1, y, 1));
  EXPECT_OK(cublasSscal_64(handle, kLength, &two, y, 1));
  EXPECT_OK(cublasSaxpy_64(handle, kLength, &two, x, 1, y, 1));
  float dot = 0, norm = 0;
  std::int64_t largest = 0;
  EXPECT_OK(cublasSdot_64(handle, kLength, x, 1, y, 1, &dot));
  EXPECT_OK(cublasSnrm2_64(handle, kLength, y, 1, &norm));
  EXPECT_OK(cublasIsamax_64(handle, kLength, y, 1, &largest));
  EXPECT_EQ(dot, 100);
  EXPECT_FLOAT_EQ(norm, 20);
  EXPECT_EQ(largest, kLength);
  EXPECT_OK(cublasSgemv_64(handle, kN, kLength, 1, &two, x, kLength, x, 1, &zero, y, 1));
  EXPECT_EQ(download(y + kLast, 1)[0], two * first * last);
  cudaFree(x);
  cudaFree(y);
}

using Stream = Arena<float>;

// The stream is held up until all the calls have returned. One that waited for it would be seen
// when the hold gives up.
TEST_F(Stream, IsNotAwaitedForScalarsOrPointersOnTheDevice) {
  upload();
  float **a = table(kA, {0, 50}), **c = table(kC, {0, 50}), *scalar = device + kResult.offset;
  int* const integers = on_device_copy(std::vector(10, 0));
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  EXPECT_OK(cublasSetStream(handle, stream));
  EXPECT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  const auto call_all = [&] {
    EXPECT_OK(cublasSdot(handle, 50, device, 1, device, 1, scalar));
    EXPECT_OK(cublasSrotg(handle, scalar, scalar + 1, scalar + 2, scalar + 3));
    EXPECT_OK(cublasSaxpy(handle, 50, scalar, device, 1, device + 100, 1));
    EXPECT_OK(cublasSgemmBatched(handle, kN, kN, 4, 4, 4, scalar, a, 4, a, 4, scalar, c, 4, 2));
    EXPECT_OK(cublasSgetrfBatched(handle, 4, c, 4, integers, integers + 8, 2));
  };
  call_all(); // Builds the kernels.
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  struct Hold {
    std::promise<void> end;
    std::future_status status = std::future_status::deferred;
  } hold;
  const auto wait = [](void* data) {
    Hold& held = *static_cast<Hold*>(data);
    held.status = held.end.get_future().wait_for(std::chrono::minutes(1));
  };
  ASSERT_EQ(cudaLaunchHostFunc(stream, wait, &hold), cudaSuccess);
  call_all();
  hold.end.set_value();
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(hold.status, std::future_status::ready);
  cudaStreamDestroy(stream);
}

// The solver's `info` is on the host, and must be set by the call and not by the graph.
TEST_F(Stream, CapturesBatchesAndSolvers) {
  float **a = table(kA, {0}), **b = table(kB, {0});
  host[kA.offset] = 2;
  upload();
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  int info = 7;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  EXPECT_OK(cublasSetStream(handle, stream));
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_OK(cublasSgetrsBatched(handle, kN, 1, 1, a, 1, nullptr, b, 1, &info, 1));
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  EXPECT_EQ(std::exchange(info, 7), 0);
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&ready, graph, 0), cudaSuccess);
  for (int run = 0; run < 2; ++run) EXPECT_EQ(cudaGraphLaunch(ready, stream), cudaSuccess);
  ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(info, 7);
  host[kB.offset] /= 4;
  compare();
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}

} // namespace
} // namespace cuport::test
