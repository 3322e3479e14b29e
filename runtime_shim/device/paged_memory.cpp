#include "runtime_shim/device/paged_memory.h"

#include "runtime_shim/base/error.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace cuport::runtime {
namespace {

using Uuid = std::array<unsigned char, 16>;

// The module moves memory in blocks of this size, and maps whole ones with large pages.
constexpr std::size_t kBlockBytes = 2 << 20;

constinit int drivers_descriptor = -1;

std::uintptr_t round_up(std::uintptr_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

// Null on failure. Without a descriptor, the memory is ordinary.
std::shared_ptr<void> map_aligned(int descriptor, std::size_t bytes) {
  constexpr int kOrdinary = MAP_PRIVATE | MAP_ANONYMOUS;
  const std::size_t reserved = bytes + kBlockBytes;
  void* const range = mmap(nullptr, reserved, PROT_NONE, kOrdinary | MAP_NORESERVE, -1, 0);
  if (range == MAP_FAILED) return nullptr;
  const std::shared_ptr<void> owner(range, [reserved](void* start) { munmap(start, reserved); });
  const std::uintptr_t start = round_up(reinterpret_cast<std::uintptr_t>(range), kBlockBytes);
  // The module wants the address as the offset.
  const bool is_paged = descriptor >= 0;
  void* const mapped = mmap(reinterpret_cast<void*>(start), bytes, PROT_READ | PROT_WRITE,
                            MAP_FIXED | (is_paged ? MAP_SHARED : kOrdinary), descriptor,
                            is_paged ? static_cast<off_t>(start) : 0);
  return mapped == MAP_FAILED ? nullptr : std::shared_ptr<void>(owner, mapped);
}

void move_pages(const Uuid& processor, const void* start, std::size_t bytes) {
  constexpr unsigned long kMigrate = 51;
  // The request's layout is fixed by the module. What is left zero asks it to wait for the move.
  struct Request {
    std::uint64_t start, bytes;
    Uuid processor;
    std::uint32_t flags = 0;
    std::uint64_t semaphore = 0;
    std::uint32_t signal = 0;
    std::int32_t numa_node = -1; // Any.
    std::array<std::uint64_t, 3> results{};
  };
  if (drivers_descriptor < 0) return;
  const std::size_t page = getpagesize();
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  const std::uintptr_t first = address / page * page;
  Request request{first, round_up(address + bytes, page) - first, processor};
  ioctl(drivers_descriptor, kMigrate, &request);
}

} // namespace

std::vector<int> paging_descriptors() {
  std::vector<int> found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error))
    if (std::filesystem::read_symlink(entry, error) == "/dev/nvidia-uvm")
      found.push_back(std::stoi(entry.path().filename()));
  std::ranges::sort(found);
  return found;
}

bool find_paging(const std::vector<int>& earlier) {
  std::vector<int> usable = paging_descriptors();
  std::erase_if(usable, [](int each) { return !map_aligned(each, kBlockBytes); });
  const auto is_new = [&](int each) { return !std::ranges::binary_search(earlier, each); };
  // The program may have loaded the driver itself. A second descriptor would then be CUDA's.
  if (const auto found = std::ranges::find_if(usable, is_new); found != usable.end())
    drivers_descriptor = *found;
  else if (usable.size() == 1)
    drivers_descriptor = usable[0];
  return drivers_descriptor >= 0;
}

std::shared_ptr<void> map_pages(const Capabilities& device, std::size_t bytes) {
  const std::size_t page = getpagesize();
  require(bytes <= device.global_bytes + page * sysconf(_SC_PHYS_PAGES), cudaErrorMemoryAllocation);
  std::shared_ptr<void> memory =
      map_aligned(device.is_cpu ? -1 : drivers_descriptor, round_up(bytes, kBlockBytes));
  require(memory != nullptr, cudaErrorMemoryAllocation);
  return memory;
}

void move_pages_to_device(const Capabilities& device, const void* start, std::size_t bytes) {
  if (!device.is_cpu) move_pages(device.uuid, start, bytes);
}

void move_pages_to_host(const void* start, std::size_t bytes) {
  // The module's name for the CPU.
  constexpr Uuid kHost{0xA6, 0x5E, 0x0F, 0x4E, 0xD7, 0xD4, 0x7B, 0xA2,
                       0x50, 0x47, 0x41, 0x2C, 0x14, 0x2A, 0x77, 0x73};
  move_pages(kHost, start, bytes);
}

} // namespace cuport::runtime
