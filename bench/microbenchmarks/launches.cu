// What launches cost: queued, waited for, between events, and from a graph. And a grid's barrier.
//
//   launches [LAUNCHES]
#include "result.h"

#include <cooperative_groups.h>

constexpr int kRuns = 7;

__global__ void nothing() {}

__global__ void count(int* counter, int step) { *counter += step; }

__global__ void count_slowly(int* counter, int cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
  ++*counter;
}

// In each step, every block takes the value of the next one, plus 1.
__global__ void pass_round(int* values, int steps) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int step = 0; step < steps; ++step) {
    const int* const from = values + step % 2 * gridDim.x;
    int* const to = values + (step + 1) % 2 * gridDim.x;
    if (threadIdx.x == 0) to[blockIdx.x] = from[(blockIdx.x + 1) % gridDim.x] + 1;
    grid.sync();
  }
}

// By the host's clock. Each call of `launch` adds `each` to the counter that it is given.
template <class Launch> void time_calls(const char* name, int calls, int each, Launch launch) {
  DeviceArray<int> counter(1);
  counter.clear();
  const double time = host_milliseconds(kRuns, [&] {
    for (int i = 0; i < calls; ++i) launch(counter.data());
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  print_result(name, counter.download()[0] == calls * each * (kRuns + 1), time / (calls * each));
}

void launch_short(int* counter) { count<<<1, 1>>>(counter, 1); }

template <int kCycles> void launch_for(int* counter) { count_slowly<<<1, 1>>>(counter, kCycles); }

// It outlasts the call, so the device sets the pace.
constexpr auto launch_longer = launch_for<40000>;

void launch_and_wait(int* counter) {
  launch_short(counter);
  CUDA_CHECK(cudaDeviceSynchronize());
}

void graph_replay(int launches) {
  constexpr int kNodes = 100;
  cudaStream_t stream = nullptr;
  cudaGraphExec_t replay = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  time_calls("graph_replay", (launches + kNodes - 1) / kNodes, kNodes, [&](int* counter) {
    if (!replay) replay = captured(stream, kNodes, [&] { count<<<1, 1, 0, stream>>>(counter, 1); });
    CUDA_CHECK(cudaGraphLaunch(replay, stream));
  });
  CUDA_CHECK(cudaGraphExecDestroy(replay));
  CUDA_CHECK(cudaStreamDestroy(stream));
}

void grid_barrier(int steps) {
  int blocks = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
  DeviceArray<int> values(2 * blocks);
  values.clear();
  int* data = values.data();
  steps += steps % 2;
  void* arguments[] = {&data, &steps};
  const double time = host_milliseconds(kRuns, [&] {
    CUDA_CHECK(cudaLaunchCooperativeKernel((const void*)pass_round, blocks, 256, arguments));
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  const std::vector<int> found = values.download();
  const auto right = std::count(found.begin(), found.begin() + blocks, steps * (kRuns + 1));
  print_result("grid_barrier", right == blocks, time / steps);
}

// What two events read for each of the launches between them.
void between_events(const char* name, int runs, int launches, void (*launch)(int*)) {
  DeviceArray<int> counter(1);
  counter.clear();
  launch(counter.data());
  const double time = device_milliseconds(runs, [&] {
    for (int i = 0; i < launches; ++i) launch(counter.data());
  });
  print_result(name, counter.download()[0] == runs * launches + 1, time / launches);
}

void empty_between_events(int runs) {
  const auto launch = [] { nothing<<<1, 1>>>(); };
  launch();
  const double time = device_milliseconds(runs, launch);
  print_result("events_empty", time > 0, time);
}

int main(int argc, char** argv) {
  const int launches = size_argument(argc, argv, 100, 2000), fewer = launches / 10;
  print_device();
  time_calls("queued_launch", launches, 1, launch_short);
  time_calls("queued_longer", fewer, 1, launch_longer);
  time_calls("launch_and_wait", fewer, 1, launch_and_wait);
  graph_replay(launches);
  grid_barrier(launches);
  // These come last, because the first timed event may change what later calls cost.
  empty_between_events(fewer);
  between_events("events_short", fewer, 1, launch_short);
  between_events("events_2000_cycles", fewer, 1, launch_for<2000>);
  between_events("events_5000_cycles", fewer, 1, launch_for<5000>);
  between_events("events_longer", fewer, 1, launch_longer);
  between_events("events_many_short", kRuns, launches, launch_short);
  between_events("events_many_longer", kRuns, fewer, launch_longer);
  time_calls("timed_launch_and_wait", fewer, 1, launch_and_wait);
  // With several streams, cuport times events in another way.
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));
  between_events("streams_short", fewer, 1, launch_short);
  between_events("streams_longer", fewer, 1, launch_longer);
  std::puts("PASS");
}
