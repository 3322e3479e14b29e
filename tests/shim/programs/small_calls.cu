// Small copies, timed events and freed memory take short cuts on NVIDIA, with one stream and with
// several. None of them may change an order, a value or a time.
#include "../../cases/check.h"
#include <algorithm>
#include <chrono>
#include <thread>

__constant__ int factor;

__global__ void scale(int* value, int term) { *value = *value * factor + term; }
__global__ void store(int* to, int value) { *to = value; }

__device__ bool has_allocated;
__global__ void allocate(size_t bytes) { has_allocated = malloc(bytes) != nullptr; }

// Kernels have had their launches of no blocks by now.
void the_heap_can_still_grow() {
  CUDA_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 48 << 20));
  allocate<<<1, 1>>>(40 << 20);
  bool has = false;
  CUDA_OK(cudaMemcpyFromSymbol(&has, has_allocated, sizeof has));
  CHECK(has);
}

void copies_keep_their_order() {
  int *first = device_array<int>(64), *second = device_array<int>(64), *constant = nullptr;
  CUDA_OK(cudaGetSymbolAddress((void**)&constant, factor));
  for (int round = 1; round < 50; ++round) {
    int values[3] = {round, -1, round + 1};
    if (round % 2) CUDA_OK(cudaMemcpyToSymbol(factor, &round, sizeof round));
    else store<<<1, 1>>>(constant, round);
    CUDA_OK(cudaMemcpy(first, values, sizeof values, cudaMemcpyHostToDevice));
    values[0] = 7;
    CUDA_OK(cudaMemcpy(first + 3, values, sizeof(int), cudaMemcpyHostToDevice));
    values[0] = 0;
    scale<<<1, 1>>>(first, 5);
    CUDA_OK(cudaMemset((char*)(first + 1) + 1, 0, 3));
    CUDA_OK(cudaMemcpy(second + 1, first, 4 * sizeof(int), cudaMemcpyDeviceToDevice));
    CHECK_ALL(download(second + 1, 4), (std::vector<int>{round * round + 5, 255, round + 1, 7}));
  }
}

// They hold more than the runtime has room for, and the source changes after each.
void uploads_in_a_row_arrive() {
  constexpr int kUploads = 20, kMostWords = 70000;
  int* const words = device_array<int>(kUploads * kMostWords, 0);
  std::vector<int> source(kMostWords), wanted(kUploads * kMostWords);
  for (int i = 0; i < kUploads; ++i) {
    const int count = i % 3 ? kMostWords - i : 1 + i;
    source.assign(kMostWords, i + 1);
    CUDA_OK(cudaMemcpy(words + i * kMostWords, source.data(), count * sizeof(int), cudaMemcpyHostToDevice));
    std::fill_n(&wanted[i * kMostWords], count, i + 1);
  }
  CHECK_ALL(download(words, wanted.size()), wanted);
}

// The first two follow a wait, and the last a launch.
void fills_keep_their_order() {
  int* const values = device_array<int>(4);
  for (int round = 0; round < 5; ++round) {
    CUDA_OK(cudaMemset(values, round, 4 * sizeof(int)));
    CUDA_OK(cudaMemsetAsync((char*)(values + 1) + 1, 0x7F, 2));
    store<<<1, 1>>>(values + 2, -1);
    CUDA_OK(cudaMemset(values + 2, 0, 3));
    const int all = round * 0x01010101;
    CHECK_ALL(download(values, 4), (std::vector<int>{all, all | 0x7F7F00, -0x1000000, all}));
  }
}

void freed_memory_serves_one_allocation() {
  constexpr int kWords = 1 << 19;
  for (int round = 0; round < 4; ++round) {
    int *one = device_array<int>(kWords), *other = device_array<int>(kWords + round / 3);
    store<<<1, 1>>>(one + kWords - 1, round);
    store<<<1, 1>>>(other + kWords - 1, -round);
    CHECK_EQ(download(one + kWords - 1, 1)[0], round);
    CHECK_EQ(download(other + kWords - 1, 1)[0], -round);
    CUDA_OK(cudaFree(one));
    CUDA_OK(cudaFree(other));
  }
}

cudaEvent_t recorded(cudaStream_t stream = nullptr) {
  cudaEvent_t event = nullptr;
  CUDA_OK(cudaEventCreate(&event));
  CUDA_OK(cudaEventRecord(event, stream));
  return event;
}

float between(cudaEvent_t start, cudaEvent_t stop) {
  float milliseconds = 0;
  CUDA_OK(cudaEventSynchronize(stop));
  CUDA_OK(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds;
}

void nap(void* = nullptr) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

void events_keep_their_times() {
  int* const value = device_array<int>(1);
  const auto before = std::chrono::steady_clock::now();
  const cudaEvent_t start = recorded();
  CUDA_OK(cudaEventSynchronize(start));
  nap();
  const cudaEvent_t second = recorded();
  const float first_span = between(start, second);
  CHECK(first_span >= 19);
  for (int i = 0; i < 10000; ++i) CUDA_OK(cudaEventDestroy(recorded()));
  CHECK_EQ(between(start, second), first_span);

  // Streams that are made later wait for an event that has work after it.
  CUDA_OK(cudaLaunchHostFunc(nullptr, nap, nullptr));
  store<<<1, 1>>>(value, 3);
  const cudaEvent_t stored = recorded();
  CUDA_OK(cudaLaunchHostFunc(nullptr, nap, nullptr));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CUDA_OK(cudaStreamWaitEvent(streams[1], stored));
  int seen = 0;
  CUDA_OK(cudaMemcpyAsync(&seen, value, sizeof seen, cudaMemcpyDeviceToHost, streams[1]));
  const float whole = between(start, recorded(streams[1]));
  const std::chrono::duration<float, std::milli> wall = std::chrono::steady_clock::now() - before;
  CHECK_EQ(seen, 3);
  CHECK(between(second, stored) >= 19 && whole >= between(start, stored) && whole <= wall.count() + 1);
}

// Later rounds may read the launch's own time, but never in place of the host's.
void lone_launches_keep_their_times() {
  int* const value = device_array<int>(1);
  cudaEvent_t start = recorded(), stop = recorded();
  for (int round = 0; round < 12; ++round) {
    const bool naps_before = round == 5, naps_after = round == 10;
    CUDA_OK(cudaEventRecord(start));
    if (naps_before) CUDA_OK(cudaEventSynchronize(start));
    if (naps_before) nap();
    store<<<1, 1>>>(value, round);
    if (naps_after) CUDA_OK(cudaEventSynchronize(start));
    if (naps_after) nap();
    CUDA_OK(cudaEventRecord(stop));
    const float time = between(start, stop);
    CHECK(time > (naps_before || naps_after ? 19 : 0) && between(stop, start) == -time);
    CHECK_EQ(download(value, 1)[0], round);
  }
}

int main() {
  copies_keep_their_order();
  uploads_in_a_row_arrive();
  fills_keep_their_order();
  freed_memory_serves_one_allocation();
  the_heap_can_still_grow();
  lone_launches_keep_their_times();
  events_keep_their_times();
  lone_launches_keep_their_times();
  copies_keep_their_order();
  uploads_in_a_row_arrive();
  lone_launches_keep_their_times(); // The stream has gone without times for long.
  puts("PASS");
}
