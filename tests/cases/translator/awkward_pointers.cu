// Pointers that go through integers, unions, byte copies, shared memory and null.
// cuport only: nvcc does not let a kernel read a constexpr array of the host's.
#include "../check.h"
#include <cstdint>

struct Node {
  Node* next;
  int value;
};

struct View {
  float* data;
  int stride;
};

__constant__ int primes[4] = {2, 3, 5, 7};
__device__ int counter = 40;
__device__ int* counter_address = &counter;
__device__ const char* words[] = {"zero", "one"};
constexpr int kSquares[] = {0, 1, 4, 9};

__device__ int or_default(const int* maybe) { return maybe ? *maybe : -1; }

__global__ void tricks(int* out, float* data, float4* quads, int one) {
  __shared__ Node nodes[3];
  __shared__ float tile[8];
  extern __shared__ char bytes[];
  if (threadIdx.x < 4) (&quads->x)[threadIdx.x] += threadIdx.x;
  if (threadIdx.x == 1) quads[1].y = 5;
  if (threadIdx.x == 2) quads[1].z = 6;
  if (threadIdx.x != 0) return;

  Node* head = nullptr;
  for (int i = 0; i < 3; ++i) {
    nodes[i] = {head, i + 1};
    head = &nodes[i];
  }
  out[0] = 0;
  for (Node* node = head; node; node = node->next) out[0] = out[0] * 10 + node->value;

  auto* aligned = reinterpret_cast<double*>((reinterpret_cast<uintptr_t>(bytes + one) + 7) & ~uintptr_t(7));
  *aligned = 2.5;
  out[1] = (reinterpret_cast<char*>(aligned) - bytes) * *reinterpret_cast<double*>(bytes + 8);

  union {
    float* pointer;
    uintptr_t number;
  } pun = {tile};
  pun.number += 3 * sizeof(float);
  *pun.pointer = 11;
  out[2] = tile[3];

  View views[2] = {{tile, 1}, {data, 2}}, copy;
  memcpy(&copy, &views[one], sizeof copy);
  out[3] = copy.data[copy.stride] + views[1 - one].data[3];

  int own = 8;
  const int* sources[] = {&own, primes + 2, &nodes[0].value, nullptr, counter_address};
  out[4] = 0;
  for (const int* source : sources) out[4] += or_default(source);
  out[5] = or_default(&nodes[0].value) + or_default(nullptr);

  int* target = one ? &nodes[1].value : out + 6;
  atomicAdd(target++, 5);
  out[6] = nodes[1].value + int(target - &nodes[1].value);
  out[7] = words[one][2] + "abc"[one] + kSquares[3];
}

// The second kernel knows nothing of where the first one's pointer leads.
__global__ void publish(const int** slot) { *slot = primes + 3; }
__global__ void follow(const int** slot, int* out) { *out = **slot; }

int main() {
  int* out = device_array<int>(8);
  float4* quads = device_array<float4>(2, 0);
  tricks<<<1, 32, 32>>>(out, upload(std::vector<float>{1, 2, 30}), quads, 1);
  CHECK_ALL(download(out, 8), (std::vector<int>{321, 20, 11, 41, 53, 0, 8, 'e' + 'b' + 9}));
  CHECK_ALL(download(&quads->x, 8), (std::vector<float>{0, 1, 2, 3, 0, 5, 6, 0}));
  const int** slot = device_array<const int*>(1);
  publish<<<1, 1>>>(slot);
  follow<<<1, 1>>>(slot, out);
  CHECK_EQ(download(out, 1)[0], 7);
  puts("PASS");
}
