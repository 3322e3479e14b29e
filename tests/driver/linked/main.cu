// Uses each kind of thing that device code can take from another file. Prints PASS.
#include "library.cuh"

#include <initializer_list>
#include <stdio.h>

struct Namesake {
  int value;
  char narrow;
};
static __device__ int private_count = 50;
static __device__ int step(int value) { return value + 1; }
int* const visits_address = &visits;

void launch_from_cpp(int* out);

__global__ void functions(int* out, float* global) {
  __shared__ float shared[2];
  float own[2] = {10, 20};
  shared[0] = shared[1] = 100;
  *out++ = sum({global, 2}) + sum({shared, 2}) + sum({own, 2});
  const int total = out[-1];
  *out++ = larger(total, 3) + twice(4) + int(twice(0.5f)) + plain(1);
  Counter counter(4);
  *out++ = counter.next() + counter_from(10).constant();
  *out++ = reveal(hidden());
  *out++ = apply(step, 1) + apply(negated, 20) + private_operation()(300);
  printf("main %d\n", 1);
  greet(2);
}

__global__ void variables(int* out) {
  const Namesake own{private_count++, 'x'};
  *out++ = own.value + private_value();
  *out++ = table[2] + weights[1];
  *out++ = *to_calls += 1000;
  *out++ = next_ticket();
  ++common();
  bump_common();
  ++visits;
}

__global__ void cooperation(int* out) {
  extern __shared__ int dynamic[];
  if (threadIdx.x >= 32) return;
  if (threadIdx.x == 0) dynamic[0] = 500;
  out[threadIdx.x] = mirrored(threadIdx.x);
  out[threadIdx.x] += tile[1] + dynamic_first();
}

int failures = 0;

void expect(const int* device, std::initializer_list<int> wanted) {
  for (const int want : wanted) {
    int got = 0;
    const cudaError_t error = cudaMemcpy(&got, device++, sizeof got, cudaMemcpyDeviceToHost);
    if (error == cudaSuccess && cudaGetLastError() == cudaSuccess && got == want) continue;
    printf("got %d, not %d\n", got, want);
    ++failures;
  }
}

int main() {
  int* out;
  float* global;
  const float values[] = {1, 2};
  cudaMalloc(&out, 64 * sizeof(int));
  cudaMalloc(&global, sizeof values);
  cudaMemcpy(global, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(weights, values, sizeof values);

  functions<<<1, 1>>>(out, global);
  expect(out, {355, 365, 14, 77, 1282});
  visits += 10;
  variables<<<1, 1>>>(out);
  expect(out, {55, 5, 1102, 41});
  read_state<<<1, 1>>>(out);
  expect(out, {1102, 6, 11});
  launch_from_cpp(out);
  expect(out, {42});
  cooperation<<<1, 64, sizeof(int)>>>(out);
  expect(out, {532, 531, 530});

  int seen = 0;
  cudaMemcpyFromSymbol(&seen, calls, sizeof seen);
  if (failures == 0 && seen == 1102 && visits == 18 && *visits_address == 18) puts("PASS");
}
