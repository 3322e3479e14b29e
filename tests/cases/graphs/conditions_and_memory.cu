// Kernels decide which bodies of a graph run, and a graph's memory lives from its node to its free.
#include "../check.h"

__global__ void count_down(int *left, int *turns, cudaGraphConditionalHandle handle) {
  ++*turns;
  cudaGraphSetConditional(handle, --*left > 0);
}
__global__ void choose(cudaGraphConditionalHandle handle, const int *choice) { cudaGraphSetConditional(handle, *choice); }
__global__ void store(int *to, int value) { to[threadIdx.x] = value; }

cudaStream_t stream;

template <class Body> void capture_into(cudaGraph_t graph, Body body) {
  CUDA_OK(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  body();
  CUDA_OK(cudaStreamEndCapture(stream, &graph));
}

cudaGraph_t *add_conditional(cudaGraph_t graph, cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned bodies) {
  cudaGraphNode_t earlier, node;
  size_t count = 1;
  CUDA_OK(cudaGraphGetNodes(graph, &earlier, &count));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional.handle = handle;
  parameters.conditional.type = type;
  parameters.conditional.size = bodies;
  CUDA_OK(cudaGraphAddNode(&node, graph, &earlier, nullptr, count, &parameters));
  return parameters.conditional.phGraph_out;
}

void test_loop() {
  int *counts = upload<int>({5, 0});
  cudaGraph_t graph;
  cudaGraphConditionalHandle handle;
  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphCreate(&graph, 0));
  CUDA_OK(cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault));
  capture_into(*add_conditional(graph, handle, cudaGraphCondTypeWhile, 1), [&] { count_down<<<1, 1, 0, stream>>>(counts, counts + 1, handle); });
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  CUDA_OK(cudaGraphDestroy(graph));
  for (int launch = 0; launch < 2; ++launch) CUDA_OK(cudaGraphLaunch(executable, stream));
  CUDA_OK(cudaGraphExecDestroy(executable));
  CHECK_ALL(download(counts, 2), (std::vector<int>{-1, 6}));
}

void test_branches(cudaGraphConditionalNodeType type, const std::vector<int> &want) {
  int *choice = device_array<int>(1), *taken = device_array<int>(1);
  cudaGraph_t graph;
  cudaGraphConditionalHandle handle;
  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphCreate(&graph, 0));
  CUDA_OK(cudaGraphConditionalHandleCreate(&handle, graph));
  capture_into(graph, [&] { choose<<<1, 1, 0, stream>>>(handle, choice); });
  cudaGraph_t *bodies = add_conditional(graph, handle, type, 2);
  for (int body = 0; body < 2; ++body) capture_into(bodies[body], [&] { store<<<1, 1, 0, stream>>>(taken, 10 + body); });
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int value = 0; value < 3; ++value) {
    CUDA_OK(cudaMemcpy(choice, &value, 4, cudaMemcpyHostToDevice));
    CUDA_OK(cudaMemset(taken, 0, 4));
    CUDA_OK(cudaGraphLaunch(executable, stream));
    CHECK_EQ(download(taken, 1)[0], want[value]);
  }
}

void test_memory() {
  int *passing, *kept;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_OK(cudaMallocAsync(&passing, 64, stream));
  CUDA_OK(cudaMallocAsync(&kept, 64, stream));
  store<<<1, 16, 0, stream>>>(passing, 7);
  CUDA_OK(cudaMemcpyAsync(kept, passing, 64, cudaMemcpyDeviceToDevice, stream));
  CUDA_OK(cudaFreeAsync(passing, stream));
  CUDA_OK(cudaStreamEndCapture(stream, &graph));
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  CUDA_OK(cudaGraphLaunch(executable, stream));
  CHECK_EQ(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
  cudaGetLastError();
  CUDA_OK(cudaFreeAsync(kept, stream));
  CUDA_OK(cudaGraphLaunch(executable, stream));
  CUDA_OK(cudaGraphExecDestroy(executable));
  CUDA_OK(cudaGraphDestroy(graph));
  CHECK_ALL(download(kept, 16), std::vector<int>(16, 7));
  CUDA_OK(cudaFree(kept));
}

int main() {
  CUDA_OK(cudaStreamCreate(&stream));
  test_loop();
  test_branches(cudaGraphCondTypeIf, {11, 10, 10});
  test_branches(cudaGraphCondTypeSwitch, {10, 11, 0});
  test_memory();
  puts("PASS");
}
