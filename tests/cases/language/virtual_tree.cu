// Objects made with new in one kernel are used through virtual, recursive calls in the next.
#include "../check.h"

struct Node {
  __device__ virtual int value(int x) const = 0;
  __device__ virtual ~Node() {}
};
struct Leaf : Node {
  int weight;
  __device__ explicit Leaf(int w) : weight(w) {}
  __device__ int value(int x) const override { return weight * x; }
};
struct Sum : Node {
  Node *left, *right;
  __device__ Sum(Node *l, Node *r) : left(l), right(r) {}
  __device__ int value(int x) const override { return left->value(x) + right->value(x + 1); }
  __device__ ~Sum() override { delete left, delete right; }
};

__device__ Node *grow(int depth, int weight) {
  if (depth == 0) return new Leaf(weight);
  return new Sum(grow(depth - 1, weight), grow(depth - 1, weight + 1));
}
__global__ void plant(Node **trees, int depth) { trees[threadIdx.x] = grow(depth + threadIdx.x % 5, threadIdx.x); }
__global__ void harvest(Node **trees, int *out) {
  out[threadIdx.x] = trees[threadIdx.x]->value(3);
  delete trees[threadIdx.x];
}

int expected(int depth, int weight, int x) {
  return depth == 0 ? weight * x : expected(depth - 1, weight, x) + expected(depth - 1, weight + 1, x + 1);
}

int main() {
  CUDA_OK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  Node **trees = device_array<Node *>(40);
  int *out = device_array<int>(40);
  plant<<<1, 40>>>(trees, 0);
  harvest<<<1, 40>>>(trees, out);
  const auto got = download(out, 40);
  for (int i = 0; i < 40; ++i) CHECK_EQ(got[i], expected(i % 5, i, 3));
  // With one thread, `cuport verify` compares the heap too.
  plant<<<1, 1>>>(trees, 3);
  harvest<<<1, 1>>>(trees, out);
  CHECK_EQ(download(out, 1)[0], expected(3, 0, 3));
  puts("PASS");
}
