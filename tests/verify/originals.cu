// Originals that are awkward to follow. The argument names what the program does.
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct Link {
  int* values;
};

__managed__ int counters[64];

__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x * 7771; }
__global__ void require(int step, int bad) { assert(step != bad); }
__global__ void finish(int* out, bool is_last) { *out = is_last ? 5551 : 0; }
__global__ void bump(int* direct, Link* link) {
  direct[threadIdx.x] += 1;
  link->values[threadIdx.x] += 2;
  counters[threadIdx.x] += 3;
}
__global__ void spin(volatile unsigned* count) {
  while (count[1] == 0) count[0] = count[0] + 1;
}

// A thread counts in the last word of each array, while kernels count in the first ones.
int share_with_thread() {
  constexpr int kWords = 1 << 16, kLaunches = 20;
  int *managed, *pinned, *mapped;
  Link* link;
  cudaMallocManaged(&managed, kWords * sizeof(int));
  cudaMemset(managed, 0, kWords * sizeof(int));
  pinned = (int*)mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  cudaHostRegister(pinned, 4096, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, pinned, 0);
  cudaMalloc(&link, sizeof *link);
  cudaMemcpy(link, &mapped, sizeof mapped, cudaMemcpyHostToDevice);
  volatile int* const words[] = {managed + kWords - 1, pinned + 1023, counters + 63};
  std::atomic<bool> stops{false};
  std::atomic<int> count{0};
  std::thread host([&] {
    for (; !stops; ++count)
      for (volatile int* word : words) *word = *word + 1;
  });
  while (count == 0) continue;
  for (int i = 0; i < kLaunches; ++i) bump<<<1, 32>>>(managed, link);
  cudaDeviceSynchronize();
  stops = true;
  host.join();
  for (volatile int* word : words)
    if (*word != count) return 3;
  return managed[31] == kLaunches && pinned[31] == 2 * kLaunches && counters[31] == 3 * kLaunches ? 0 : 4;
}

int main(int, char** words) {
  const std::string what = words[1];
  if (what == "thread") return share_with_thread();
  if (what == "start" && system(words[2]) != 0) return 5;
  if (what == "late" && fork() == 0) usleep(300000), execl(words[0], words[0], "fail", nullptr);
  int* out;
  cudaMalloc(&out, 128);
  cudaMemset(out, 0, 128);
  if (what == "spin") spin<<<1, 1>>>((unsigned*)out);
  if (what == "refused") fill<<<1, 4096>>>(out);
  for (int i = 0; what == "assert" && i < 1200; ++i) require<<<1, 1>>>(i, 1198);
  for (int i = 0; what == "steps" && i < 1200; ++i) finish<<<1, 1>>>(out, i == 1198);
  if (what == "fail") finish<<<1, 1>>>(out, true);
  fill<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  return what == "fail";
}
