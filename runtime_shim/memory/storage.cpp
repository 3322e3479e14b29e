#include "runtime_shim/memory/storage.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/paged_memory.h"
#include "runtime_shim/memory/free_ranges.h"
#include "runtime_shim/opencl/unobserved.h"
#include "runtime_shim/queue/buffer_address.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/never_destroyed.h"

#include <sys/mman.h>
#include <unistd.h>

namespace cuport::runtime {
namespace {

constexpr std::size_t kSlabBytes = 8 << 20;
constexpr std::size_t kLargestPiece = 1 << 20;
// Stencils often read a row beyond an array and drop the value. A GPU's large pages forgive that.
constexpr std::size_t kCpuMargin = 64 << 10;

// Outlives a reset, as the storage of managed variables does.
std::uint64_t& use_of(const Device& device) {
  struct Uses : std::map<const Device*, std::uint64_t> {};
  return support::never_destroyed<Uses>()[&device];
}

std::size_t aligned(std::size_t value) {
  return (value + kAllocationAlignment - 1) / kAllocationAlignment * kAllocationAlignment;
}

// One allocation of the driver's.
class Block {
public:
  Block(Device& device, StorageKind kind, std::size_t bytes) : device_(device), bytes_(bytes) {
    std::uint64_t& use = use_of(device);
    is_on_device_ =
        kind != StorageKind::Pinned && kind != StorageKind::FineSvm && kind != StorageKind::Paged;
    // A driver that is asked for more may move buffers out, and so change their addresses.
    require(!is_on_device_ || use + bytes <= device.capabilities().global_bytes,
            cudaErrorMemoryAllocation);
    if (kind == StorageKind::Pinned)
      allocate_pinned();
    else if (kind == StorageKind::Paged || kind == StorageKind::Oversized)
      memory_ = map_pages(device.capabilities(), bytes);
    else if (kind == StorageKind::FineSvm)
      take_svm(SvmKind::Fine);
    else if (kind == StorageKind::ManagedSvm)
      take_svm(SvmKind::UnderHostPages);
    else if (kind == StorageKind::CoarseSvm || device.addressing() == Addressing::Svm)
      take_svm(SvmKind::Coarse);
    else
      allocate_buffer();
    require(memory_ != nullptr, cudaErrorMemoryAllocation);
    if (is_on_device_) use += bytes;
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    if (is_on_device_) use_of(device_) -= bytes_;
  }

  std::byte* address() const { return static_cast<std::byte*>(memory_.get()); }
  BufferRef buffer() const { return buffer_ ? buffer_.get() : svm_buffer_; }

private:
  void allocate_pinned() {
    if (!device_.capabilities().quirks.reaches_pinned_memory) {
      memory_ = map_buffer(device_, make_buffer(device_, bytes_, CL_MEM_ALLOC_HOST_PTR), bytes_);
      return;
    }
    // Shared pages stay where they are when the process forks.
    require(bytes_ / getpagesize() < static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)),
            cudaErrorMemoryAllocation);
    map_range(PROT_READ | PROT_WRITE, MAP_SHARED);
    pin_ = pin_memory(device_, bytes_, memory_.get());
    require(pin_ != nullptr, cudaErrorMemoryAllocation);
  }

  void map_range(int protection, int flags) {
    void* const range = mmap(nullptr, bytes_, protection, flags | MAP_ANONYMOUS, -1, 0);
    require(range != MAP_FAILED, cudaErrorMemoryAllocation);
    memory_.reset(range, [bytes = bytes_](void* address) { munmap(address, bytes); });
  }

  void take_svm(SvmKind kind) {
    Svm svm = allocate_svm(device_, kind, bytes_);
    memory_ = std::move(svm.memory);
    svm_buffer_ = svm.buffer;
  }

  void allocate_buffer() {
    const Capabilities& capabilities = device_.capabilities();
    require(!capabilities.quirks.spills_buffers || bytes_ <= capabilities.available_bytes(),
            cudaErrorMemoryAllocation);
    buffer_ = make_buffer(device_, bytes_);
    if (device_.addressing() == Addressing::BufferAddresses) {
      memory_.reset(address_of(device_, device_.address_probe(), buffer_.get()), [](void*) {});
      return;
    }
    // Addresses that nothing else can have, and that fault if the host uses them.
    map_range(PROT_NONE, MAP_PRIVATE | MAP_NORESERVE);
  }

  Device& device_;
  std::size_t bytes_;
  bool is_on_device_;
  std::shared_ptr<void> memory_; // Before the next two, which may stand on it.
  std::shared_ptr<void> pin_;
  ClMemory buffer_;
  BufferRef svm_buffer_;
};

struct KeptStorage {
  std::multimap<std::size_t, Storage> by_size;
};

// It is cleared, as new memory is in practice.
std::optional<Storage> take_kept(Device& device, std::size_t bytes) {
  auto kept = device.state<KeptStorage>().by_size.extract(aligned(bytes));
  if (!kept) return std::nullopt;
  const Unobserved unobserved;
  const Storage& storage = kept.mapped();
  check(enqueue_fill(device.service_queue(), storage.buffer, storage.offset, kept.key(),
                     FillPattern::of(0, 1)),
        "clear device memory");
  check_execution(device, clFinish(device.service_queue()));
  return storage;
}

Storage allocate_alone(Device& device, StorageKind kind, std::size_t bytes) {
  if (kind == StorageKind::Device)
    if (std::optional<Storage> kept = take_kept(device, bytes)) return *std::move(kept);
  release_kept_storage(device);
  const bool at_start = kind == StorageKind::WholeBuffer ||
                        (kind == StorageKind::Device && device.addressing() == Addressing::Buffers);
  const std::size_t margin = device.capabilities().is_cpu && !at_start ? kCpuMargin : 0;
  // A GPU's blocks are aligned already, and padding would cost a large page.
  auto block = std::make_shared<Block>(device, kind, aligned(bytes) + 2 * margin);
  const auto padding = [&] {
    const auto address = reinterpret_cast<std::uintptr_t>(block->address());
    return at_start ? 0 : aligned(address) - address;
  };
  if (margin == 0 && padding() != 0) {
    block.reset();
    block = std::make_shared<Block>(device, kind, aligned(bytes) + kAllocationAlignment);
  }
  const std::size_t offset = margin + padding();
  return {block->address() + offset, block->buffer(), offset, block};
}

struct Slab {
  Storage whole;
  FreeRanges free{0, kSlabBytes};
};

struct Slabs {
  std::map<StorageKind, std::vector<std::shared_ptr<Slab>>> by_kind;
};

std::optional<Storage> cut(const std::shared_ptr<Slab>& slab, std::size_t bytes) {
  const std::optional<std::size_t> start = slab->free.take(bytes);
  if (!start) return std::nullopt;
  const Storage& whole = slab->whole;
  return Storage{whole.address + *start, whole.buffer, whole.offset + *start,
                 std::shared_ptr<void>(whole.address + *start, [slab, start, bytes](void*) {
                   slab->free.give_back(*start, bytes);
                 })};
}

Storage allocate_piece(Device& device, StorageKind kind, std::size_t bytes) {
  // With a gap, a pointer just outside one allocation is never taken for a part of the next.
  const bool needs_gap = settings().specialize || device.capabilities().quirks.runs_cuda ||
                         kind == StorageKind::Pinned || kind == StorageKind::Paged;
  bytes = aligned(bytes) + (needs_gap ? kAllocationAlignment : 0);
  std::vector<std::shared_ptr<Slab>>& slabs = device.state<Slabs>().by_kind[kind];
  for (auto slab = slabs.rbegin(); slab != slabs.rend(); ++slab)
    if (std::optional<Storage> piece = cut(*slab, bytes)) return *std::move(piece);
  slabs.push_back(std::make_shared<Slab>(Slab{allocate_alone(device, kind, kSlabBytes)}));
  return *cut(slabs.back(), bytes);
}

// CUDA has no such limit, so the error's code would not explain it. NVIDIA's driver ignores its
// own.
void name_size_limit(const Capabilities& device, std::size_t bytes) {
  if (device.quirks.vendor == Vendor::Nvidia || bytes <= device.max_allocation_bytes ||
      bytes > device.global_bytes)
    return;
  throw Error(cudaErrorMemoryAllocation,
              "cannot allocate " + std::to_string(bytes) + " bytes at once: the OpenCL driver of " +
                  device.name + " allows " + std::to_string(device.max_allocation_bytes) +
                  " in one allocation; ask for the memory in parts");
}

} // namespace

Storage allocate_storage(Device& device, StorageKind kind, std::size_t bytes) {
  require(bytes < std::size_t{1} << 60, cudaErrorMemoryAllocation);
  const bool shares = kind == StorageKind::FineSvm || kind == StorageKind::Pinned ||
                      kind == StorageKind::Paged || kind == StorageKind::ManagedSvm ||
                      (kind == StorageKind::Device && device.addressing() != Addressing::Buffers);
  if (shares && bytes <= kLargestPiece) return allocate_piece(device, kind, bytes);
  try {
    return allocate_alone(device, kind, bytes);
  } catch (const Error& error) {
    if (error.code() == cudaErrorMemoryAllocation && kind != StorageKind::Oversized)
      name_size_limit(device.capabilities(), bytes);
    throw;
  }
}

bool exceeds_buffers(const Device& device, std::size_t bytes) {
  const Capabilities& capabilities = device.capabilities();
  return capabilities.quirks.runs_on_threads && device.addressing() != Addressing::Buffers &&
         bytes > capabilities.max_allocation_bytes - 2 * kCpuMargin - kAllocationAlignment;
}

void keep_for_reuse(Device& device, Storage storage, std::size_t bytes) {
  // A card clears about this share of its memory in the time that its driver takes to allocate.
  constexpr std::size_t kShareOfDevice = 256, kMostKept = 16;
  auto& kept = device.state<KeptStorage>().by_size;
  std::size_t total = aligned(bytes);
  for (const auto& [size, other] : kept) total += size;
  if (device.addressing() == Addressing::BufferAddresses && bytes > kLargestPiece &&
      storage.buffer && storage.owner.use_count() == 1 && kept.size() < kMostKept &&
      !is_far(device, total) && total <= device.capabilities().global_bytes / kShareOfDevice)
    kept.emplace(aligned(bytes), std::move(storage));
}

void release_kept_storage(Device& device) { device.state<KeptStorage>().by_size.clear(); }

void release_spare_slabs(Device& device) {
  for (auto& [kind, slabs] : device.state<Slabs>().by_kind) {
    // One stays, so that a loop that allocates and frees does not go to the driver each time.
    unsigned empty = 0;
    std::erase_if(slabs, [&](const auto& slab) { return slab->free.is_all_free() && ++empty > 1; });
  }
  release_freed_svm(device);
}

std::uint64_t bytes_in_use(const Device& device) { return use_of(device); }

} // namespace cuport::runtime
