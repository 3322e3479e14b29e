#include "verify/replay/worker/memory.h"

#include <algorithm>
#include <cstring>

namespace cuport::replay {

using recording::kChunkSize;
using recording::MemoryKind;

void check(cudaError_t error, const char* action) {
  if (error == cudaSuccess) return;
  throw CallFailed(Outcome::Refused,
                   std::string("cannot ") + action + ": " + cudaGetErrorString(error));
}

cudaChannelFormatDesc description_of(const recording::TexelFormat& format) {
  return {
      format.bits[0], format.bits[1], format.bits[2], format.bits[3],
      static_cast<cudaChannelFormatKind>(std::min<int>(format.kind, cudaChannelFormatKindNone))};
}

Memory::Memory(const Block& block, const void* symbol) : block_(block) {
  constexpr std::uint64_t kAlignment = 512; // Kernels may look at this much of an address.
  const recording::Allocation& allocation = block.allocation;
  if (allocation.kind == MemoryKind::Array || allocation.kind == MemoryKind::Host) {
    block_.guard = 0;
    on_host_.resize(allocation.size);
    start_ = on_host_.data();
  } else if (symbol != nullptr) {
    check(cudaGetSymbolAddress(reinterpret_cast<void**>(&start_), symbol), "make a variable");
  } else {
    check(cudaMalloc(&owned_, allocation.size + 2 * block.guard + kAlignment),
          "allocate device memory");
    start_ = static_cast<std::byte*>(owned_) + block.guard;
    start_ += (allocation.address - reinterpret_cast<std::uintptr_t>(start_)) % kAlignment;
  }
  if (allocation.kind == MemoryKind::Array) {
    const auto& [format, width, height, depth, flags] = allocation.shape;
    const cudaChannelFormatDesc description = description_of(format);
    check(cudaMalloc3DArray(&array_, &description, {width, height, depth}, flags), "make an array");
  }
  for (const Guard& guard : guards()) fill(guard);
}

Memory::~Memory() {
  if (owned_ != nullptr) cudaFree(owned_);
  if (array_ != nullptr) cudaFreeArray(array_);
}

std::size_t Memory::chunk_size(std::uint64_t chunk) const {
  return std::min<std::uint64_t>(kChunkSize, allocation().size - chunk * kChunkSize);
}

void Memory::write(std::uint64_t chunk, std::span<const std::byte> bytes) {
  check(cudaMemcpy(start_ + chunk * kChunkSize, bytes.data(), bytes.size(), cudaMemcpyDefault),
        "write device memory");
}

void Memory::read(std::uint64_t chunk, std::span<std::byte> to) const {
  check(cudaMemcpy(to.data(), start_ + chunk * kChunkSize, to.size(), cudaMemcpyDefault),
        "read device memory");
}

void Memory::copy_array(cudaMemcpyKind direction) {
  if (array_ == nullptr) return;
  const auto& [format, width, height, depth, flags] = allocation().shape;
  cudaMemcpy3DParms copy = {
      .extent = {width, std::max<std::size_t>(height, 1), std::max<std::size_t>(depth, 1)},
      .kind = direction};
  const std::size_t pitch = width * format.bytes();
  if (pitch * copy.extent.height * copy.extent.depth != on_host_.size())
    throw CallFailed(Outcome::Refused, "an array's size does not suit its shape");
  const bool is_upload = direction == cudaMemcpyHostToDevice;
  (is_upload ? copy.srcPtr : copy.dstPtr) = {on_host_.data(), pitch, width, copy.extent.height};
  (is_upload ? copy.dstArray : copy.srcArray) = array_;
  check(cudaMemcpy3D(&copy), "copy an array");
}

std::array<Memory::Guard, 2> Memory::guards() const {
  const std::size_t before = is_plain() ? block_.guard : 0;
  return {{{-static_cast<std::int64_t>(before), before},
           {static_cast<std::int64_t>(allocation().size), block_.guard}}};
}

// As floats these are tiny, so a harmless read past the end stays harmless. No two blocks are
// likely to have the same, or a copy from one guard to another would not show.
recording::Bytes Memory::pattern(const Guard& guard) const {
  const std::uint64_t own = allocation().address * 0x9E3779B97F4A7C15 >> 48;
  const auto word = static_cast<std::uint32_t>(0x0DA50000 | own | 0x0101);
  recording::Bytes bytes(guard.size);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::byte>(word >> 8 * ((guard.offset + i) % 4));
  return bytes;
}

void Memory::fill(const Guard& guard) const {
  if (guard.size != 0)
    check(cudaMemcpy(start_ + guard.offset, pattern(guard).data(), guard.size,
                     cudaMemcpyHostToDevice),
          "write device memory");
}

GuardStores Memory::strays() {
  GuardStores strays;
  for (const Guard& guard : guards()) {
    if (guard.size == 0) continue;
    recording::Bytes found(guard.size);
    check(cudaMemcpy(found.data(), start_ + guard.offset, guard.size, cudaMemcpyDeviceToHost),
          "read device memory");
    const recording::Bytes wanted = pattern(guard);
    if (std::memcmp(found.data(), wanted.data(), guard.size) == 0) continue;
    for (std::size_t i = 0; i < guard.size; ++i)
      if (found[i] != wanted[i] && (strays.bytes++ == 0 || guard.offset < 0))
        strays.nearest = guard.offset + static_cast<std::int64_t>(i);
    fill(guard);
  }
  return strays;
}

} // namespace cuport::replay
