// A graph that is built node by node runs in the order of its edges, and can be changed afterwards.
#include "../check.h"

__global__ void scale(int *values, int factor, int offset) {
  values[threadIdx.x] = values[threadIdx.x] * factor + offset;
}

constexpr int kCount = 24;
struct Notes {
  std::vector<int> input, output;
  int sum = 0;
};

cudaGraphNode_t add_scale(cudaGraph_t graph, int *values, int factor, int offset) {
  void *arguments[] = {&values, &factor, &offset};
  const cudaKernelNodeParams launch{(void *)scale, 1, kCount, 0, arguments, nullptr};
  cudaGraphNode_t node;
  CUDA_OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
  return node;
}

void run(cudaGraphExec_t executable) {
  CUDA_OK(cudaGraphLaunch(executable, 0));
  CUDA_OK(cudaDeviceSynchronize());
}

// Nodes are added in the opposite order to that in which they must run.
void test_order_and_changes() {
  int *values = device_array<int>(kCount);
  Notes notes{std::vector<int>(kCount), std::vector<int>(kCount)};
  const cudaHostNodeParams produce{[](void *data) { for (int &x : static_cast<Notes *>(data)->input) x += 1; }, &notes};
  const cudaHostNodeParams consume{[](void *data) { auto *it = static_cast<Notes *>(data); it->sum = it->output[0] + it->output[kCount - 1]; }, &notes};
  cudaGraph_t graph;
  cudaGraphNode_t chain[5];
  CUDA_OK(cudaGraphCreate(&graph, 0));
  CUDA_OK(cudaGraphAddHostNode(&chain[4], graph, nullptr, 0, &consume));
  CUDA_OK(cudaGraphAddMemcpyNode1D(&chain[3], graph, nullptr, 0, notes.output.data(), values, kCount * 4, cudaMemcpyDeviceToHost));
  chain[2] = add_scale(graph, values, 10, 3);
  CUDA_OK(cudaGraphAddMemcpyNode1D(&chain[1], graph, nullptr, 0, values, notes.input.data(), kCount * 4, cudaMemcpyHostToDevice));
  CUDA_OK(cudaGraphAddHostNode(&chain[0], graph, nullptr, 0, &produce));
  CUDA_OK(cudaGraphAddDependencies(graph, chain, chain + 1, nullptr, 4));
  size_t count = 1;
  cudaGraphNode_t root;
  CUDA_OK(cudaGraphGetRootNodes(graph, &root, &count));
  CHECK(count == 1 && root == chain[0]);

  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  run(executable);
  CHECK_EQ(notes.sum, 26);

  // A change to the graph reaches the executable only through an update.
  cudaKernelNodeParams launch;
  CUDA_OK(cudaGraphKernelNodeGetParams(chain[2], &launch));
  CHECK_EQ(*static_cast<int *>(launch.kernelParams[2]), 3);
  int factor = 100;
  void *arguments[] = {launch.kernelParams[0], &factor, launch.kernelParams[2]};
  launch.kernelParams = arguments;
  CUDA_OK(cudaGraphKernelNodeSetParams(chain[2], &launch));
  run(executable);
  CHECK_EQ(notes.sum, 46);
  cudaGraphExecUpdateResultInfo update;
  CUDA_OK(cudaGraphExecUpdate(executable, graph, &update));
  run(executable);
  CHECK_EQ(notes.sum, 606);
  int none = 0;
  void *others[] = {&values, &factor, &none};
  launch.kernelParams = others;
  CUDA_OK(cudaGraphExecKernelNodeSetParams(executable, chain[2], &launch));
  run(executable);
  CHECK_EQ(notes.sum, 800);
  CUDA_OK(cudaGraphNodeSetEnabled(executable, chain[2], 0));
  run(executable);
  CHECK_EQ(notes.sum, 10);

  CUDA_OK(cudaGraphAddDependencies(graph, chain + 4, chain, nullptr, 1));
  cudaGraphExec_t cyclic;
  CHECK_EQ(cudaGraphInstantiate(&cyclic, graph, 0), cudaErrorInvalidValue);
  CUDA_OK(cudaGraphDestroyNode(chain[4]));
  CHECK_EQ(cudaGraphExecUpdate(executable, graph, &update), cudaErrorGraphExecUpdateFailure);
  CHECK_EQ(update.result, cudaGraphExecUpdateErrorTopologyChanged);
  CUDA_OK(cudaGraphExecDestroy(executable));
  CUDA_OK(cudaGraphDestroy(graph));
  cudaGetLastError();
}

void test_child_and_wide_fills() {
  int *values = device_array<int>(3000, 0);
  cudaGraph_t child, graph, clone;
  cudaGraphNode_t words, halves, inner;
  CUDA_OK(cudaGraphCreate(&child, 0));
  add_scale(child, values, 2, 1);
  CUDA_OK(cudaGraphCreate(&graph, 0));
  const cudaMemsetParams wide{values + 1, 0, 0x01020304, 4, 2001, 1};
  const cudaMemsetParams rows{(short *)(values + 2100) + 1, 40, 0x0506, 2, 2, 3};
  CUDA_OK(cudaGraphAddMemsetNode(&words, graph, nullptr, 0, &wide));
  CUDA_OK(cudaGraphAddMemsetNode(&halves, graph, nullptr, 0, &rows));
  CUDA_OK(cudaGraphAddChildGraphNode(&inner, graph, &words, 1, child));
  CUDA_OK(cudaGraphClone(&clone, graph));
  CUDA_OK(cudaGraphDestroy(child));
  CUDA_OK(cudaGraphDestroy(graph));
  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphInstantiate(&executable, clone, 0));
  run(executable);
  std::vector<int> want(3000);
  for (int i = 1; i <= 2001; ++i) want[i] = 0x01020304;
  for (int i = 0; i < kCount; ++i) want[i] = want[i] * 2 + 1;
  for (int row = 0; row < 3; ++row) want[2100 + 10 * row] = 0x05060000, want[2101 + 10 * row] = 0x0506;
  CHECK_ALL(download(values, 3000), want);
}

int main() {
  test_order_and_changes();
  test_child_and_wide_fills();
  puts("PASS");
}
