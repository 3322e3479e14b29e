// Races that decide results, races that do not, and values that only look as if they had an excuse.
#include "common.cuh"

__global__ void missing_barrier(int* out, const int* in) {
  __shared__ int tile[kBlock];
  tile[threadIdx.x] = in[INDEX];              // The store.
  out[INDEX] = tile[kBlock - 1 - threadIdx.x]; // The load.
}

__global__ void lost_updates(int* bins, const float* in, int n) {
  // Unequal terms, so that a device cannot reach the reference's sum by losing as many updates.
  if (INDEX < n) bins[in[INDEX] > 0] += 1 + INDEX * INDEX % 9973;
}

__global__ void in_place(int* cells, int n) {
  if (INDEX > 0 && INDEX < n) cells[INDEX] += cells[INDEX - 1];
}

// No order changes what is kept.
__global__ void idle_race(int* out, const int* in) {
  __shared__ int seen[kBlock];
  seen[threadIdx.x] = in[INDEX];
  __syncthreads();
  const int other = seen[kBlock - 1 - threadIdx.x];
  seen[threadIdx.x] = in[INDEX];
  out[INDEX] = other + 11;
}

__global__ void same_value(bool* found, char* letters) {
  *found = true;
  letters[INDEX] = 'a' + INDEX % 26;
}

__global__ void search(int* level, int* parent, const int* targets, int n) {
  if (INDEX >= n || level[targets[INDEX]] != 0) return;
  level[targets[INDEX]] = 1;
  parent[targets[INDEX]] = INDEX + 5000;
}

__global__ void search_into_queue(int* level, int* queue, int* length, const int* targets, int n) {
  if (INDEX >= n || level[targets[INDEX]] != 0) return;
  level[targets[INDEX]] = 1;
  queue[atomicAdd(length, 1)] = targets[INDEX] + 6000;
}

__global__ void claim(int* owner) { atomicCAS(&owner[INDEX % 8], 0, 2 * INDEX + 7000); }

__global__ void any_in_block(int* out) {
  __shared__ int chosen;
  if (threadIdx.x % 3 == 1) chosen = 2 * threadIdx.x + 8000;
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = chosen;
}

__global__ void in_lockstep(int* out, const int* in) {
  __shared__ int part[32];
  part[threadIdx.x] = in[INDEX];
  for (int gap = 16; gap > 0; gap /= 2)
    if (threadIdx.x < gap) part[threadIdx.x] += part[threadIdx.x + gap];
  out[INDEX] = part[0];
}

// The terms nearly cancel, so the order of the blocks moves the sum by more than the tolerance.
__global__ void sum_under_lock(volatile float* total, int* lock, const float* in) {
  if (threadIdx.x != 0) return;
  const float term = (blockIdx.x % 2 ? 4000.0f : -4000.0f) * (1 + blockIdx.x / 2) + in[blockIdx.x];
  while (atomicCAS(lock, 0, 1) != 0) continue;
  *total = *total + term;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void sum_by_last_block(float* total, volatile float* parts, int* done, int last) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 0.1f * blockIdx.x;
  __threadfence();
  if (atomicAdd(done, 1) != last) return;
  float sum = 0.25f;
  for (int i = 0; i <= last; ++i) sum += parts[i];
  *total = sum;
}

// The first sum is far larger than the second, and so is its rounding.
__global__ void unequal_sums(float* sums, const float* in, int n) {
  if (INDEX < n) atomicAdd(&sums[INDEX % 2], (INDEX % 2 ? 0.001f : 9e6f) * fabsf(in[INDEX]));
}

__global__ void only_time(long long* elapsed) {
  const long long start = clock64();
  elapsed[INDEX] = clock64() - start;
}

// Even places hold numbers, and odd ones the bits of integers.
__global__ void copy_labels(float* out, const float* in) {
  out[2 * INDEX] = 0.7f * in[2 * INDEX];
  out[2 * INDEX + 1] = in[2 * INDEX + 1];
}

__global__ void large_labels(float4* points, float* pairs) {
  points[INDEX] = make_float4(INDEX, 0, 0, __int_as_float(-3 - INDEX));
  pairs[2 * INDEX] = expf(0.01f * INDEX);
  pairs[2 * INDEX + 1] = __int_as_float(INDEX + 1000000001);
}

int main() {
  constexpr int kThreads = kGrid * kBlock;
  int* numbers = filled<int>(kThreads, [](int i) { return 3 * i + 1; });
  int* targets = filled<int>(kCount, [](int i) { return int(50 + 50 * noise(i)); });
  missing_barrier<<<kGrid, kBlock>>>(zeros<int>(kThreads), numbers);
  lost_updates<<<kGrid, kBlock>>>(zeros<int>(2), noisy(), kCount);
  in_place<<<kGrid, kBlock>>>(filled<int>(kCount, [](int) { return 1; }), kCount);
  idle_race<<<kGrid, kBlock>>>(zeros<int>(kThreads), numbers);
  same_value<<<kGrid, kBlock>>>(zeros<bool>(1), zeros<char>(kThreads));
  search<<<kGrid, kBlock>>>(zeros<int>(100), zeros<int>(100), targets, kCount);
  search_into_queue<<<kGrid, kBlock>>>(zeros<int>(100), zeros<int>(), zeros<int>(1), targets, kCount);
  claim<<<kGrid, kBlock>>>(zeros<int>(8));
  any_in_block<<<kGrid, kBlock>>>(zeros<int>(kGrid));
  in_lockstep<<<4, 32>>>(zeros<int>(128), numbers);
  sum_under_lock<<<kGrid, kBlock>>>(zeros<float>(1), zeros<int>(1), noisy());
  sum_by_last_block<<<kGrid, kBlock>>>(zeros<float>(1), zeros<float>(kGrid), zeros<int>(1), kGrid - 1);
  unequal_sums<<<kGrid, kBlock>>>(zeros<float>(2), noisy(), kCount);
  only_time<<<1, kBlock>>>(zeros<long long>(kBlock));
  int* labelled = filled<int>(2 * kBlock, [](int i) { return i % 2 ? i : 0x3F812345 + i; });
  copy_labels<<<1, kBlock>>>(zeros<float>(2 * kBlock), (float*)labelled);
  large_labels<<<1, kBlock>>>(zeros<float4>(kBlock), zeros<float>(2 * kBlock));
  return cudaDeviceSynchronize() != cudaSuccess;
}
