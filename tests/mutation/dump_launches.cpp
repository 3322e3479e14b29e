// Linked into a ported program, with --wrap, for the mutation test's oracle. After each launch it
// appends every allocation that has changed to the file that MUTATION_DUMP names:
//
//   u64 launch, u64 allocation, u64 size, the bytes
//
// It shares nothing with `cuport verify`, and sees only what the program itself could.
#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

extern "C" {
decltype(cudaLaunchKernel) __real_cudaLaunchKernel;
decltype(cudaFree) __real_cudaFree;
cudaError_t __real_cudaMalloc(void**, size_t);
cudaError_t __real_cudaMallocManaged(void**, size_t, unsigned);
}

namespace {

constexpr std::uint64_t kMostBytes = 64 << 20;

struct Allocation {
  std::uint64_t number = 0;
  std::string last;
};

struct Dump {
  std::FILE* file = nullptr;
  std::recursive_mutex mutex;
  std::map<std::uintptr_t, Allocation> alive;
  std::uint64_t allocations = 0, launches = 0, written = 0;

  Dump() {
    if (const char* path = std::getenv("MUTATION_DUMP")) file = std::fopen(path, "wb");
  }

  // Addresses change from run to run.
  void number_pointers(std::string& bytes) const {
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[at], 8);
      auto holder = alive.upper_bound(word);
      if (holder == alive.begin()) continue;
      if (--holder; word - holder->first > holder->second.last.size()) continue;
      word = holder->second.number << 32 | (word - holder->first);
      std::memcpy(&bytes[at], &word, 8);
    }
  }

  void add_launch() {
    const std::lock_guard lock(mutex);
    if (written > kMostBytes || cudaDeviceSynchronize() != cudaSuccess) return;
    ++launches;
    for (auto& [address, allocation] : alive) {
      std::string bytes = allocation.last;
      cudaMemcpy(bytes.data(), reinterpret_cast<void*>(address), bytes.size(), cudaMemcpyDefault);
      number_pointers(bytes);
      if (bytes == allocation.last) continue;
      const std::uint64_t head[] = {launches, allocation.number, bytes.size()};
      std::fwrite(head, sizeof head, 1, file);
      written += std::fwrite(bytes.data(), 1, bytes.size(), file);
      allocation.last = std::move(bytes);
    }
    std::fflush(file);
  }
};

// Never destroyed, since a program may launch as it exits.
Dump& dump() {
  static Dump& instance = *new Dump;
  return instance;
}

cudaError_t remember(cudaError_t error, void** pointer, std::size_t size) {
  if (error != cudaSuccess || !dump().file || size == 0 || size > kMostBytes) return error;
  const std::lock_guard lock(dump().mutex);
  cudaMemset(*pointer, 0, size);
  cudaDeviceSynchronize();
  dump().alive[reinterpret_cast<std::uintptr_t>(*pointer)] = {++dump().allocations,
                                                              std::string(size, '\0')};
  return error;
}

} // namespace

extern "C" {

cudaError_t __wrap_cudaMalloc(void** pointer, size_t size) {
  return remember(__real_cudaMalloc(pointer, size), pointer, size);
}

cudaError_t __wrap_cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return remember(__real_cudaMallocManaged(pointer, size, flags), pointer, size);
}

cudaError_t __wrap_cudaFree(void* pointer) {
  if (const std::lock_guard lock(dump().mutex); dump().file)
    dump().alive.erase(reinterpret_cast<std::uintptr_t>(pointer));
  return __real_cudaFree(pointer);
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  const cudaError_t error =
      __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
  if (error == cudaSuccess && dump().file) dump().add_launch();
  return error;
}
}
