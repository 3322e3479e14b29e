// flags: --default-stream per-thread
// With a default stream for each thread, one that is held up does not stop another thread's.
#include "../check.h"
#include <atomic>
#include <thread>

__global__ void shift_in(int *data, int bit) { data[threadIdx.x] = data[threadIdx.x] * 2 + bit; }

static std::atomic<bool> is_open;

static void CUDART_CB hold(void *) {
  while (!is_open) std::this_thread::yield();
}

int main() {
  int *mine = device_array<int>(32, 0), *theirs = device_array<int>(32, 0);
  shift_in<<<1, 32>>>(mine, 1);
  CUDA_OK(cudaDeviceSynchronize());

  CUDA_OK(cudaLaunchHostFunc(0, hold, nullptr));
  shift_in<<<1, 32>>>(mine, 0);
  CHECK_EQ(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
  std::thread([theirs] {
    shift_in<<<1, 32>>>(theirs, 1);
    CUDA_OK(cudaStreamSynchronize(0));
  }).join();
  is_open = true;

  shift_in<<<1, 32, 0, cudaStreamLegacy>>>(mine, 1);
  CHECK_ALL(download(mine, 32), std::vector<int>(32, 5));
  CHECK_ALL(download(theirs, 32), std::vector<int>(32, 1));
  puts("PASS");
}
