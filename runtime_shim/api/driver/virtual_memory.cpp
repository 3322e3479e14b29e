// Virtual memory management. OpenCL cannot map memory at a chosen address, so a reserved range is
// one allocation from the start, and a handle only stands for contents: those of the place where it
// is mapped, or a copy while it is mapped nowhere.
#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/base/handles.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

using namespace cuport;
using namespace cuport::api;
using namespace cuport::runtime;

namespace {

constexpr std::size_t kGranularity = 2 << 20;

struct Contents {
  std::size_t size;
  CUmemAllocationProp properties;
  void* copy = nullptr;
  bool is_mapped = false, is_released = false;
};

struct Range {
  void* allocation;
  std::size_t size;
  int device;
  std::map<CUdeviceptr, std::shared_ptr<Contents>> mappings;
};

auto& handles() {
  return support::never_destroyed<Handles<void*, Contents, cudaErrorInvalidValue>>();
}
auto& ranges() { return support::never_destroyed<std::map<CUdeviceptr, Range>>(); }

void require_whole_pages(std::size_t size) { require(size != 0 && size % kGranularity == 0); }

Range& range_around(CUdeviceptr start, std::size_t size) {
  require_whole_pages(size);
  const auto above = ranges().upper_bound(start);
  require(above != ranges().begin() && start % kGranularity == 0);
  auto& [first, range] = *std::prev(above);
  require(start - first < range.size && size <= range.size - (start - first));
  return range;
}

// They must cover it, and no more.
std::vector<CUdeviceptr> mappings_in(const Range& range, CUdeviceptr start, std::size_t size) {
  std::vector<CUdeviceptr> starts;
  for (CUdeviceptr at = start; at != start + size; at += range.mappings.at(at)->size) {
    require(at < start + size && range.mappings.contains(at));
    starts.push_back(at);
  }
  return starts;
}

void check_properties(const CUmemAllocationProp& properties) {
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED);
  if (properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE ||
      properties.requestedHandleTypes != CU_MEM_HANDLE_TYPE_NONE)
    throw Error(cudaErrorNotSupported, "memory from cuMemCreate must lie on a device, and cannot "
                                       "be shared with other processes");
  capabilities_of(properties.location.id);
}

void copy_and_wait(void* to, const void* from, std::size_t size) {
  succeed(cudaDeviceSynchronize());
  succeed(cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice));
  succeed(cudaDeviceSynchronize());
}

void drop_copy(Contents& contents) { succeed(cudaFree(std::exchange(contents.copy, nullptr))); }

} // namespace

CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags /*kind*/) {
  return driver_call([&] {
    check_properties(deref(properties));
    deref(granularity) = kGranularity;
  });
}

// The address that is asked for is a hint.
CUresult cuMemAddressReserve(CUdeviceptr* start, size_t size, size_t alignment,
                             CUdeviceptr /*wanted*/, unsigned long long flags) {
  return driver_call([&] {
    require_whole_pages(size);
    require(start && flags == 0 && (alignment == 0 || std::has_single_bit(alignment)));
    alignment = std::max(alignment, kGranularity);
    Range range{nullptr, size, current_device().ordinal()};
    if (size > SIZE_MAX - alignment || cudaMalloc(&range.allocation, size + alignment))
      throw Error(cudaErrorMemoryAllocation,
                  "cuMemAddressReserve takes device memory for the whole range, and " +
                      std::to_string(size) + " bytes are not free; reserve less");
    *start = (reinterpret_cast<CUdeviceptr>(range.allocation) + alignment - 1) & ~(alignment - 1);
    // A reset of the device may have freed ranges that lay here.
    ranges().erase(ranges().lower_bound(*start), ranges().lower_bound(*start + size));
    ranges().emplace(*start, std::move(range));
  });
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t size) {
  return driver_call([&] {
    const Range& range = range_around(start, size);
    require(range.size == size && range.mappings.empty());
    succeed(cudaFree(ranges().extract(start).mapped().allocation));
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return driver_call([&] {
    require_whole_pages(size);
    require(handle && flags == 0);
    check_properties(deref(properties));
    require(size <= capabilities_of(properties->location.id).global_bytes,
            cudaErrorMemoryAllocation);
    const auto contents = std::make_shared<Contents>(Contents{size, *properties});
    contents->properties.allocFlags = {}; // Compression is a wish, and is not granted.
    *handle = reinterpret_cast<CUmemGenericAllocationHandle>(handles().add(contents));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return driver_call([&] {
    const std::shared_ptr<Contents> contents = handles().remove(pointer_of(handle));
    contents->is_released = true;
    drop_copy(*contents);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return driver_call([&] { deref(properties) = handles().at(pointer_of(handle))->properties; });
}

CUresult cuMemMap(CUdeviceptr start, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return driver_call([&] {
    const std::shared_ptr<Contents> contents = handles().at(pointer_of(handle));
    Range& range = range_around(start, size);
    require(flags == 0 && std::ranges::none_of(range.mappings, [&](const auto& other) {
              return other.first < start + size && start < other.first + other.second->size;
            }));
    if (contents->is_mapped || offset != 0 || size != contents->size ||
        contents->properties.location.id != range.device)
      throw Error(cudaErrorNotSupported,
                  "cuMemMap maps a handle whole, at one address at a time, and in a range that was "
                  "reserved while its device was current");
    contents->is_mapped = true;
    range.mappings[start] = contents;
    if (!contents->copy) return;
    copy_and_wait(pointer_of(start), contents->copy, size);
    drop_copy(*contents);
  });
}

CUresult cuMemUnmap(CUdeviceptr start, size_t size) {
  return driver_call([&] {
    Range& range = range_around(start, size);
    for (const CUdeviceptr each : mappings_in(range, start, size)) {
      const std::shared_ptr<Contents> contents = range.mappings.at(each);
      if (!contents->is_released) {
        succeed(cudaMalloc(&contents->copy, contents->size));
        copy_and_wait(contents->copy, pointer_of(each), contents->size);
      }
      contents->is_mapped = false;
      range.mappings.erase(each);
    }
  });
}

// Its own device may always read and write.
CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc* accesses,
                        size_t count) {
  return driver_call([&] {
    const Range& range = range_around(start, size);
    mappings_in(range, start, size);
    for (const auto& [location, flags] : std::span(&deref(accesses), count))
      require(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE ||
                  (location.type == CU_MEM_LOCATION_TYPE_DEVICE && location.id == range.device),
              cudaErrorInvalidDevice);
  });
}
