// What the runtime's calls cost: a queued launch, an allocation, and small and large copies.
//
//   runtime [MEBIBYTES]
#include "result.h"

#include <cstring>

__global__ void count(int* counter, int step) { *counter += step; }

void queued_launch() {
  constexpr int kLaunches = 2000;
  constexpr int kRuns = 7;
  DeviceArray<int> counter(1);
  counter.clear();
  const double time = host_milliseconds(kRuns, [&] {
    for (int i = 0; i < kLaunches; ++i) count<<<1, 1>>>(counter.data(), 1);
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  print_result("queued_launch", counter.download()[0] == kLaunches * (kRuns + 1), time / kLaunches);
}

// Of 256 bytes, from and to ordinary host memory.
void small_copies() {
  constexpr int kCopies = 500, kRuns = 7, kWords = 64;
  DeviceArray<int> first(kWords), second(kWords);
  std::vector<int> sent(kWords, 7), received(kWords);
  const auto time_copy = [&](void* to, const void* from, cudaMemcpyKind kind) {
    const double time = host_milliseconds(kRuns, [&] {
      for (int i = 0; i < kCopies; ++i)
        CUDA_CHECK(cudaMemcpy(to, from, kWords * sizeof(int), kind));
      CUDA_CHECK(cudaDeviceSynchronize());
    });
    return time / kCopies;
  };
  const double up = time_copy(first.data(), sent.data(), cudaMemcpyHostToDevice);
  const double across = time_copy(second.data(), first.data(), cudaMemcpyDeviceToDevice);
  const double down = time_copy(received.data(), second.data(), cudaMemcpyDeviceToHost);
  print_result("small_upload", received == sent, up);
  print_result("small_copy", received == sent, across);
  print_result("small_download", received == sent, down);
}

// A driver may put off an allocation until its first use, so a second figure includes one.
void allocate_and_free(size_t bytes) {
  constexpr int kRuns = 21;
  bool right = true;
  const auto cycle = [&](bool use) {
    DeviceArray<int> memory(bytes / sizeof(int));
    right = right && memory.data() != nullptr;
    if (!use) return;
    int* const last = memory.data() + bytes / sizeof(int) - 1;
    int value = 0;
    CUDA_CHECK(cudaMemset(last, 0, sizeof(int)));
    count<<<1, 1>>>(last, 7);
    CUDA_CHECK(cudaMemcpy(&value, last, sizeof(int), cudaMemcpyDeviceToHost));
    right = right && value == 7;
  };
  const double alone = host_milliseconds(kRuns, [&] { cycle(false); });
  const double used = host_milliseconds(kRuns, [&] { cycle(true); });
  print_result("allocate_free", right, alone);
  print_result("allocate_use_free", right, used);
}

void pinned_transfers(size_t bytes) {
  constexpr int kRuns = 7;
  const size_t words = bytes / sizeof(unsigned);
  unsigned* pinned = nullptr;
  CUDA_CHECK(cudaMallocHost(&pinned, bytes));
  for (size_t i = 0; i < words; ++i) pinned[i] = unsigned(i) * 2654435761u;
  DeviceArray<unsigned> device(words);
  device.poison();

  const auto time_copy = [&](void* to, const void* from, cudaMemcpyKind kind) {
    return host_milliseconds(kRuns, [&] {
      CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, kind));
      CUDA_CHECK(cudaDeviceSynchronize());
    });
  };
  const double up = time_copy(device.data(), pinned, cudaMemcpyHostToDevice);
  std::memset(pinned, 0, bytes);
  const double down = time_copy(pinned, device.data(), cudaMemcpyDeviceToHost);

  bool right = true;
  for (size_t i = 0; i < words; ++i) right = right && pinned[i] == unsigned(i) * 2654435761u;
  CUDA_CHECK(cudaFreeHost(pinned));
  print_result("pinned_upload", right, up);
  print_result("pinned_download", right, down);
}

int main(int argc, char** argv) {
  const size_t bytes = size_t(size_argument(argc, argv, 1, 256)) << 20;
  print_device();
  queued_launch();
  small_copies();
  allocate_and_free(bytes);
  pinned_transfers(bytes);
  std::puts("PASS");
}
