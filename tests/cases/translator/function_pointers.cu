// Device functions are passed by name, kept in tables, and handed round by the host.
// verify: 2 trapped in the original
#include "../check.h"

using Operation = int (*)(int, int);

__device__ int add(int a, int b) { return a + b; }
__device__ int subtract(int a, int b) { return a - b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ void negate(int& value) { value = -value; }

__device__ Operation table[] = {add, &subtract};
__device__ Operation chosen = multiply;

template <class Op> __device__ int fold(const int* values, Op op) { return op(values[0], values[1]); }
template <class Op> __device__ void apply(int& value, Op&& op) { op(value); }

__global__ void calculate(const int* in, int* out, Operation given) {
  const int t = threadIdx.x;
  const Operation smaller = [](int a, int b) { return a < b ? a : b; };
  out[t] = (*table[t])(in[0], in[1]);
  out[2 + t] = fold(in, t ? smaller : add);
  out[4 + t] = given && given != add ? given(in[0], in[1]) : 0;
  apply(out[4 + t], negate);
}

int main() {
  Operation given;
  CUDA_OK(cudaMemcpyFromSymbol(&given, chosen, sizeof given));
  int* out = device_array<int>(6);
  calculate<<<1, 2>>>(upload(std::vector<int>{7, 3}), out, given);
  CHECK_ALL(download(out, 6), (std::vector<int>{10, 4, 10, 3, -21, -21}));
  // A pointer that names no function fails the launch.
  calculate<<<1, 2>>>(out, out, reinterpret_cast<Operation>(8));
  CHECK(cudaDeviceSynchronize() != cudaSuccess);
  puts("PASS");
}
