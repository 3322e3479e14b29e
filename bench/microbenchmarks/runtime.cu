// What the runtime's calls for memory cost: allocations, small and large copies, and managed
// memory.
//
//   runtime [MEBIBYTES]
#include "result.h"

#include <cstring>
#include <numeric>
#include <string>

__global__ void count(int* counter, int step) { *counter += step; }

// Of 256 bytes, from and to ordinary host memory.
void small_copies(const std::string& prefix) {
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
  print_result((prefix + "_upload").c_str(), received == sent, up);
  print_result((prefix + "_copy").c_str(), received == sent, across);
  print_result((prefix + "_download").c_str(), received == sent, down);

  const double fill = host_milliseconds(kRuns, [&] {
    for (int i = 0; i < kCopies; ++i) second.clear();
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  print_result((prefix + "_fill").c_str(), second.download() == std::vector<int>(kWords),
               fill / kCopies);

  // As an iteration does that tests for convergence on the host.
  bool right = true;
  const double round = host_milliseconds(kRuns, [&] {
    for (int i = 0; i < kCopies; ++i) {
      int value = i;
      CUDA_CHECK(cudaMemcpy(first.data(), &value, sizeof value, cudaMemcpyHostToDevice));
      count<<<1, 1>>>(first.data(), 1);
      CUDA_CHECK(cudaMemcpy(&value, first.data(), sizeof value, cudaMemcpyDeviceToHost));
      right = right && value == i + 1;
    }
  });
  print_result((prefix + "_round_trip").c_str(), right, round / kCopies);
}

// A driver may put off an allocation until its first use, so a second figure includes one.
void allocate_and_free(size_t bytes, size_t growth, const std::string& suffix) {
  constexpr int kRuns = 21;
  bool right = true;
  const auto cycle = [&](bool use) {
    bytes += growth;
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
  print_result(("allocate_free" + suffix).c_str(), right, alone);
  print_result(("allocate_use_free" + suffix).c_str(), right, used);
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

// From and to ordinary host memory. A launch and a wait follow the upload, which may return early.
void pageable_transfers(size_t bytes, const std::string& suffix) {
  constexpr int kRuns = 11;
  std::vector<int> sent(bytes / sizeof(int)), received(sent.size());
  std::iota(sent.begin(), sent.end(), 0);
  DeviceArray<int> device(sent.size());
  const double up = host_milliseconds(kRuns, [&] {
    CUDA_CHECK(cudaMemcpy(device.data(), sent.data(), bytes, cudaMemcpyHostToDevice));
    count<<<1, 1>>>(device.data(), 5);
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  const double down = host_milliseconds(kRuns, [&] {
    CUDA_CHECK(cudaMemcpy(received.data(), device.data(), bytes, cudaMemcpyDeviceToHost));
  });
  sent[0] += 5;
  print_result(("pageable_upload" + suffix).c_str(), received == sent, up);
  print_result(("pageable_download" + suffix).c_str(), received == sent, down);
}

// The host and a kernel take turns to change one word of a large allocation.
void managed_turns(size_t bytes) {
  constexpr int kRuns = 21;
  int* managed = nullptr;
  CUDA_CHECK(cudaMallocManaged(&managed, bytes));
  int* const word = managed + bytes / sizeof(int) / 2;
  *word = 0;
  const double time = host_milliseconds(kRuns, [&] {
    ++*word;
    count<<<1, 1>>>(word, 2);
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  print_result("managed_turns", *word == 3 * (kRuns + 1), time);
  CUDA_CHECK(cudaFree(managed));
}

int main(int argc, char** argv) {
  const size_t bytes = size_t(size_argument(argc, argv, 1, 256)) << 20;
  print_device();
  small_copies("small");
  allocate_and_free(bytes, 0, "");
  allocate_and_free(bytes / 64, 0, "_less");
  allocate_and_free(bytes, 4096, "_growing"); // No freed memory fits.
  pinned_transfers(bytes);
  pageable_transfers(32 << 10, "_32k");
  pageable_transfers(256 << 10, "_256k");
  pageable_transfers(1 << 20, "_1m");
  pageable_transfers(4 << 20, "_4m");
  pageable_transfers(bytes / 4, "");
  managed_turns(bytes);
  // Last, because the first timed event may change what later calls cost.
  device_milliseconds(1, [] {});
  small_copies("timed");
  // And so may a second stream beside it.
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));
  small_copies("streams");
  std::puts("PASS");
}
