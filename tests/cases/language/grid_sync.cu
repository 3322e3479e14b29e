// amd: GFX_UNITS=1
// verify: 2 cudaErrorCooperativeLaunchTooLarge
// A cooperative launch as large as occupancy allows passes values between blocks; a far larger one is refused.
#include "../check.h"
#include <cooperative_groups.h>

__global__ void rotate(int *from, int *to, int steps) {
  const auto grid = cooperative_groups::this_grid();
  for (int step = 0; step < steps; ++step) {
    to[grid.thread_rank()] = from[(grid.thread_rank() + blockDim.x + 1) % grid.size()] + 1;
    if (step % 2 == 0)
      grid.sync();
    else
      grid.barrier_wait(grid.barrier_arrive());
    int *written = to;
    to = from, from = written;
  }
}

int main() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  CHECK(device.cooperativeLaunch);
  int resident = 0, steps = 6;
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, rotate, 64, 0));
  const int blocks = resident * device.multiProcessorCount, n = blocks * 64;
  const auto start = sample<int>(n, 0, 1000);
  int *from = upload(start), *to = device_array<int>(n);
  void *arguments[] = {&from, &to, &steps};
  CUDA_OK(cudaLaunchCooperativeKernel((void *)rotate, blocks, 64, arguments));
  std::vector<int> want(n);
  for (int i = 0; i < n; ++i) want[i] = start[(i + 65 * steps) % n] + steps;
  CHECK_ALL(download(from, n), want);
  CHECK_EQ(cudaLaunchCooperativeKernel((void *)rotate, 1 << 24, 64, arguments), cudaErrorCooperativeLaunchTooLarge);
  puts("PASS");
}
