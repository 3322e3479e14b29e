// A captured call of cuBLAS keeps its scalars, and what a graph cannot repeat spoils the capture.
#include "../check.h"
#include <cublas_v2.h>

cudaStream_t stream, other;

template <class Body> void check_spoils(cudaError_t ending, Body body) {
  cudaGraph_t graph;
  CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  body();
  CHECK_EQ(cudaStreamEndCapture(stream, &graph), ending);
  CHECK(graph == nullptr);
  cudaGetLastError();
}

int main() {
  float *x = upload(std::vector<float>(40, 2)), *y = upload(std::vector<float>(40, 1));
  cublasHandle_t blas;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cudaStreamCreate(&other));
  CUDA_OK(cudaEventCreate(&event));
  CUDA_OK(cublasCreate(&blas));
  CUDA_OK(cublasSetStream(blas, stream));

  float alpha = 3;
  CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_OK(cublasSaxpy(blas, 40, &alpha, x, 1, y, 1));
  CUDA_OK(cudaStreamEndCapture(stream, &graph));
  alpha = 1000;
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  CUDA_OK(cudaGraphLaunch(executable, stream));
  CUDA_OK(cudaGraphLaunch(executable, other));
  CHECK_ALL(download(y, 40), std::vector<float>(40, 13));

  const cudaError_t spoiled = cudaErrorStreamCaptureInvalidated;
  check_spoils(spoiled, [&] { CHECK_EQ(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported); });
  check_spoils(spoiled, [&] { CHECK_EQ(cudaMemset(x, 0, 4), cudaErrorStreamCaptureImplicit); });
  check_spoils(spoiled, [&] { CHECK(cublasSdot(blas, 40, x, 1, y, 1, &alpha) != CUBLAS_STATUS_SUCCESS); });
  check_spoils(spoiled, [&] {
    CUDA_OK(cudaEventRecord(event, stream));
    CHECK_EQ(cudaEventSynchronize(event), cudaErrorCapturedEvent);
  });
  check_spoils(cudaErrorStreamCaptureUnjoined, [&] {
    CUDA_OK(cudaEventRecord(event, stream));
    CUDA_OK(cudaStreamWaitEvent(other, event));
    CUDA_OK(cudaMemsetAsync(x, 0, 4, other));
  });
  CHECK_ALL(download(x, 40), std::vector<float>(40, 2));
  puts("PASS");
}
