#include "verify/cuda/gpu.h"

#include "verify/capture/recorder.h"
#include "verify/cuda/driver.h"
#include "verify/cuda/gates.h"
#include "verify/cuda/resources.h"

#include <cstring>

namespace cuport::cuda {
namespace {

using recording::Allocation;
using recording::MemoryKind;

std::vector<Allocation> tracked_between(std::uint64_t first, std::uint64_t last) {
  return process().with_resources([&](Resources& resources) {
    std::vector<Allocation> found;
    for (const auto& [address, memory] : resources.memory_between(first, last))
      found.push_back(memory.allocation);
    return found;
  });
}

capture::Heap tracked_heap() {
  return process().with_resources([](const Resources& resources) -> capture::Heap {
    if (resources.memory.empty()) return {};
    const Allocation& highest = resources.memory.rbegin()->second.allocation;
    return {tracked_between, resources.memory.begin()->first, highest.address + highest.size,
            resources.bytes};
  });
}

// Memory can come by ways that are not tracked, such as from another process. The driver knows it.
void add_untracked(const recording::Bytes& argument, std::vector<Allocation>& allocations) {
  constexpr std::uint64_t kLowest = std::uint64_t{1} << 32, kHighest = std::uint64_t{1} << 57;
  for (std::size_t at = 0; at + 8 <= argument.size(); at += 8) {
    CUdeviceptr word = 0, start = 0;
    std::size_t size = 0;
    std::memcpy(&word, &argument[at], sizeof word);
    if (word >= kLowest && word < kHighest && tracked_between(word, word).empty() &&
        CUPORT_DRIVER(cuMemGetAddressRange)(&start, &size, word) == CUDA_SUCCESS)
      allocations.push_back({MemoryKind::Device, start, size});
  }
}

CUcontext current_context() {
  CUcontext context = nullptr;
  CUPORT_DRIVER(cuCtxGetCurrent)(&context);
  if (!context) throw capture::Unrecordable("the calling thread had no current context yet");
  return context;
}

} // namespace

Gpu& Gpu::instance() {
  static Gpu& gpu = *new Gpu;
  return gpu;
}

recording::Reference Gpu::describe() {
  recording::Reference reference = {recording::ReferenceKind::Cuda, "CUDA"};
  try {
    if (int version = 0; CUPORT_DRIVER(cuDriverGetVersion)(&version) == CUDA_SUCCESS)
      reference.name +=
          " " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
    CUdevice device = 0;
    CUPORT_DRIVER(cuCtxGetDevice)(&device);
    if (char name[256] = {}; CUPORT_DRIVER(cuDeviceGetName)(name, 255, device) == CUDA_SUCCESS)
      reference.device = name;
  } catch (const std::runtime_error&) {
    // A driver that lacks these fails the launch itself, with a message.
  }
  return reference;
}

void Gpu::synchronize() {
  current_context();
  wait_for_gates();
  if (const CUresult result = CUPORT_DRIVER(cuCtxSynchronize)(); result != CUDA_SUCCESS)
    throw std::runtime_error("the original faulted on the GPU with " + name_of(result));
}

// Memory that is not mapped has no address on the device, but may hold cuBLAS's scalars.
void Gpu::add_pinned_elsewhere(capture::Inventory& inventory) {
  const auto device_side = [](std::uint64_t host) {
    CUdeviceptr mapped = 0;
    return CUPORT_DRIVER(cuMemHostGetDevicePointer)(&mapped, reinterpret_cast<void*>(host), 0) ==
                   CUDA_SUCCESS
               ? mapped
               : host;
  };
  std::vector<std::uint64_t> hosts =
      process().with_resources([](Resources& r) { return std::exchange(r.new_pinned, {}); });
  for (const auto& [mapped, host] : std::exchange(host_sides_, {})) hosts.push_back(host);
  for (const std::uint64_t host : hosts) {
    for (Allocation& pinned : tracked_between(host, host)) {
      if (pinned.kind != MemoryKind::Pinned || pinned.address != host) continue;
      pinned.address = device_side(host);
      if (pinned.address != host && host_sides_.emplace(pinned.address, host).second)
        inventory.allocations.push_back(pinned);
    }
  }
}

std::byte* Gpu::host_side(const Allocation& pinned) const {
  const auto other = host_sides_.find(pinned.address);
  return reinterpret_cast<std::byte*>(other == host_sides_.end() ? pinned.address : other->second);
}

capture::Inventory Gpu::inventory(const recording::Callee&,
                                  const std::vector<recording::Bytes>& arguments) {
  capture::Inventory inventory = {.heap = tracked_heap()};
  if (module) inventory.allocations = module->variables;
  for (const Allocation& variable : inventory.allocations)
    inventory.roots.push_back(variable.address);
  add_pinned_elsewhere(inventory);
  for (const recording::Bytes& argument : arguments) add_untracked(argument, inventory.allocations);
  if (module && !arrays_.add_objects(current_context(), inventory))
    capture::Recorder::of_process()->note(
        "some textures were not recorded, since they have mipmaps, views or formats that cuport "
        "does not support");
  return inventory;
}

void Gpu::read(const Allocation& from, std::uint64_t offset, std::span<std::byte> to) {
  if (from.kind == MemoryKind::Array)
    arrays_.copy(from, offset, to, false);
  else if (from.kind == MemoryKind::Pinned)
    std::memcpy(to.data(), host_side(from) + offset, to.size());
  else
    require(CUPORT_DRIVER(cuMemcpyDtoH)(to.data(), from.address + offset, to.size()),
            "read device memory");
}

// A write that fails leaves the program's memory wrong, which is worse than a launch unrecorded.
void Gpu::write(const Allocation& to, std::uint64_t offset, std::span<const std::byte> from) try {
  if (to.kind == MemoryKind::Array)
    arrays_.copy(to, offset, {const_cast<std::byte*>(from.data()), from.size()}, true);
  else
    require(CUPORT_DRIVER(cuMemcpyHtoD)(to.address + offset, from.data(), from.size()),
            "write device memory");
  synchronize(); // A copy from pageable memory returns before it has arrived.
} catch (const capture::Unrecordable& error) {
  throw std::runtime_error(error.what());
}

bool Gpu::is_shared_with_host(const Allocation& allocation) {
  if (allocation.kind != MemoryKind::Variable)
    return allocation.kind == MemoryKind::Managed || allocation.kind == MemoryKind::Pinned;
  unsigned is_managed = 0;
  CUPORT_DRIVER(cuPointerGetAttribute)(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                       allocation.address);
  return is_managed != 0;
}

std::shared_ptr<void> Gpu::allocate_scratch(std::uint64_t size) {
  CUdeviceptr address = 0;
  require(CUPORT_DRIVER(cuMemAlloc)(&address, size), "copy managed or pinned memory");
  return {reinterpret_cast<void*>(address),
          [address](void*) { CUPORT_DRIVER(cuMemFree)(address); }};
}

} // namespace cuport::cuda
