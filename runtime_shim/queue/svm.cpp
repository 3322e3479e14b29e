#include "runtime_shim/queue/svm.h"

#include "runtime_shim/device/host_pages.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/queue.h"
#include "runtime_shim/queue/svm_list.h"
#include "support/never_destroyed.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <map>
#include <optional>

namespace cuport::runtime {
namespace {

class SvmBlock final : public BareBlock {
public:
  SvmBlock(Device& device, SvmKind kind, void* address, std::size_t bytes,
           std::shared_ptr<void> host_pages)
      : device(device), kind(kind), address(static_cast<std::byte*>(address)), bytes(bytes),
        host_pages_(std::move(host_pages)) {}
  SvmBlock(const SvmBlock&) = delete;
  SvmBlock& operator=(const SvmBlock&) = delete;

  ~SvmBlock() {
    // The driver is about to store to addresses that the host may be unable to reach.
    if (is_dear_to_free() && !host_pages_) host_pages_ = lay_host_pages(address, bytes);
    buffer_ = {};
    host_pages_.reset();
    clSVMFree(device.context(), address);
  }

  std::byte* start() const override { return address; }
  cl_mem buffer() override {
    if (!buffer_) buffer_ = make_buffer(device, bytes, CL_MEM_USE_HOST_PTR, address);
    return buffer_.get();
  }
  bool is_dear_to_free() const {
    return buffer_ && kind != SvmKind::Fine && device.capabilities().quirks.writes_back_svm_buffers;
  }

  Device& device;
  const SvmKind kind;
  std::byte* const address;
  const std::size_t bytes;

private:
  std::shared_ptr<void> host_pages_;
  ClMemory buffer_;
};

// The driver looks a kernel's list up only when its turn comes, and drops a kernel that lists freed
// memory. So a block outlasts the work that other streams had when it left the list.
struct FreedBlock {
  using Positions = std::vector<std::pair<std::weak_ptr<Queue>, std::uint64_t>>;

  bool is_listed() {
    if (!listed_until) {
      listed_until.emplace();
      for (const QueuePointer& queue : busy_queues(block->device))
        listed_until->emplace_back(queue, queue->horizon());
    }
    return std::ranges::any_of(*listed_until, [](const auto& until) {
      const QueuePointer queue = until.first.lock();
      return queue && !queue->has_passed(until.second);
    });
  }

  std::unique_ptr<SvmBlock> block;
  std::optional<Positions> listed_until;
};

struct DeviceSvm {
  std::list<FreedBlock> freed;
};

// Outlives a reset, as the storage of managed variables does.
DeviceSvm& svm_of(const Device& device) {
  return support::never_destroyed<std::map<const Device*, DeviceSvm>>()[&device];
}

std::unique_ptr<SvmBlock> ask_driver(Device& device, SvmKind kind, std::size_t bytes) {
  cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
  if (kind == SvmKind::Fine) flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
  if (kind == SvmKind::Fine && device.capabilities().svm_atomics) flags |= CL_MEM_SVM_ATOMICS;
  void* const address = clSVMAlloc(device.context(), flags, bytes, 0);
  if (!address) return nullptr;
  std::shared_ptr<void> host_pages;
  // A block whose addresses may be lost must never be freed.
  if (kind == SvmKind::UnderHostPages && !(host_pages = lay_host_pages(address, bytes)))
    return nullptr;
  return std::make_unique<SvmBlock>(device, kind, address, bytes, std::move(host_pages));
}

std::unique_ptr<SvmBlock> reuse(DeviceSvm& svm, SvmKind kind, std::size_t bytes) {
  const auto waste = [&](const FreedBlock& freed) {
    const SvmBlock& block = *freed.block;
    return block.kind == kind && block.bytes >= bytes ? block.bytes - bytes : SIZE_MAX;
  };
  const auto best = std::ranges::min_element(svm.freed, {}, waste);
  if (best == svm.freed.end() || waste(*best) > bytes / 8) return nullptr;
  std::unique_ptr<SvmBlock> block = std::move(best->block);
  svm.freed.erase(best);
  return block;
}

std::unique_ptr<SvmBlock> allocate_bare(Device& device, SvmKind kind, std::size_t bytes) {
  DeviceSvm& svm = svm_of(device);
  if (std::unique_ptr<SvmBlock> block = reuse(svm, kind, bytes)) return block;
  // The driver needs room too, for kernels and their private memory.
  const Capabilities& capabilities = device.capabilities();
  const bool is_short = !svm.freed.empty() && kind != SvmKind::Fine &&
                        capabilities.available_bytes() < bytes + capabilities.global_bytes / 16;
  if (!is_short)
    if (std::unique_ptr<SvmBlock> block = ask_driver(device, kind, bytes)) return block;
  svm.freed.remove_if([](FreedBlock& freed) { return !freed.is_listed(); });
  return ask_driver(device, kind, bytes);
}

} // namespace

Svm allocate_svm(Device& device, SvmKind kind, std::size_t bytes) {
  const bool is_bare = device.capabilities().quirks.writes_back_svm_buffers;
  const std::size_t page = getpagesize();
  std::unique_ptr<SvmBlock> block =
      is_bare ? allocate_bare(device, kind, (bytes + page - 1) / page * page)
              : ask_driver(device, kind, bytes);
  require(block != nullptr, cudaErrorMemoryAllocation);
  const BufferRef buffer = is_bare ? BufferRef(*block) : BufferRef(block->buffer());
  DeviceSvm& svm = svm_of(device);
  std::byte* const address = block->address;
  list_svm(device, address);
  const auto give_back = [&svm, is_bare, held = block.release()](void* start) {
    std::unique_ptr<SvmBlock> freed(held);
    unlist_svm(freed->device, start);
    if (freed->kind == SvmKind::UnderHostPages) madvise(start, freed->bytes, MADV_DONTNEED);
    if (is_bare) svm.freed.push_back({std::move(freed)});
  };
  return {{address, give_back}, buffer};
}

void release_freed_svm(Device& device) {
  if (!device.capabilities().quirks.writes_back_svm_buffers) return;
  svm_of(device).freed.remove_if(
      [](FreedBlock& freed) { return !freed.is_listed() && !freed.block->is_dear_to_free(); });
}

std::uint64_t freed_svm_bytes(const Device& device) {
  std::uint64_t bytes = 0;
  for (const FreedBlock& freed : svm_of(device).freed)
    if (freed.block->kind != SvmKind::Fine) bytes += freed.block->bytes;
  return bytes;
}

} // namespace cuport::runtime
