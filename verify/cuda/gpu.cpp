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

// Keeps allocations apart: one that overlaps an earlier one is not taken.
class Layout {
public:
  void add(const Allocation& allocation) {
    if (allocation.size > 0 && is_free(allocation.address, allocation.size))
      by_address_.emplace(allocation.address, allocation);
  }
  bool is_free(std::uint64_t address, std::uint64_t size) const {
    const auto above = by_address_.lower_bound(address + size);
    if (above == by_address_.begin()) return true;
    const Allocation& below = std::prev(above)->second;
    return below.address + below.size <= address;
  }
  void append_to(std::vector<Allocation>& list) const {
    for (const auto& [address, allocation] : by_address_) list.push_back(allocation);
  }

private:
  std::map<std::uint64_t, Allocation> by_address_;
};

// Memory can come by ways that are not tracked, such as from another process. The driver knows it.
void add_untracked(const recording::Bytes& argument, Layout& layout) {
  constexpr std::uint64_t kLowest = std::uint64_t{1} << 32, kHighest = std::uint64_t{1} << 57;
  for (std::size_t at = 0; at + 8 <= argument.size(); at += 8) {
    CUdeviceptr word = 0, start = 0;
    std::size_t size = 0;
    std::memcpy(&word, &argument[at], sizeof word);
    if (word >= kLowest && word < kHighest && layout.is_free(word, 1) &&
        CUPORT_DRIVER(cuMemGetAddressRange)(&start, &size, word) == CUDA_SUCCESS)
      layout.add({MemoryKind::Device, start, size});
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

capture::Inventory Gpu::inventory(const recording::Callee&,
                                  const std::vector<recording::Bytes>& arguments) {
  capture::Inventory inventory;
  Layout layout;
  for (std::size_t i = 0; module && i < module->variables.size(); ++i) {
    layout.add(module->variables[i]);
    inventory.roots.push_back(module->variables[i].address);
  }
  host_sides_.clear();
  for (auto& [address, memory] : process().with_resources([](Resources& r) { return r.memory; })) {
    if (memory.allocation.kind == MemoryKind::Pinned) {
      // Memory that is not mapped has no address on the device, but may hold cuBLAS's scalars.
      auto* host = reinterpret_cast<std::byte*>(address);
      if (CUdeviceptr mapped;
          CUPORT_DRIVER(cuMemHostGetDevicePointer)(&mapped, host, 0) == CUDA_SUCCESS)
        memory.allocation.address = mapped;
      host_sides_[memory.allocation.address] = host;
    }
    layout.add(memory.allocation);
  }
  for (const recording::Bytes& argument : arguments) add_untracked(argument, layout);
  layout.append_to(inventory.allocations);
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
    std::memcpy(to.data(), host_sides_.at(from.address) + offset, to.size());
  else
    require(CUPORT_DRIVER(cuMemcpyDtoH)(to.data(), from.address + offset, to.size()),
            "read device memory");
}

// A write that fails leaves the program's memory wrong, which is worse than a launch unrecorded.
void Gpu::write(const Allocation& to, std::uint64_t offset, std::span<const std::byte> from) try {
  if (to.kind == MemoryKind::Array)
    arrays_.copy(to, offset, {const_cast<std::byte*>(from.data()), from.size()}, true);
  else if (to.kind == MemoryKind::Pinned)
    std::memcpy(host_sides_.at(to.address) + offset, from.data(), from.size());
  else
    require(CUPORT_DRIVER(cuMemcpyHtoD)(to.address + offset, from.data(), from.size()),
            "write device memory");
  synchronize(); // A copy from pageable memory returns before it has arrived.
} catch (const capture::Unrecordable& error) {
  throw std::runtime_error(error.what());
}

} // namespace cuport::cuda
