// A device whose memory is the host's, for tests of the recorder.
#pragma once

#include "verify/capture/recorder.h"

#include <cstring>
#include <deque>

namespace cuport::capture {

class HostDevice : public Device {
public:
  Inventory alive;
  bool has_faulted = false;

  // Zeros, with more room around them than any slack of the recorder's.
  std::uint64_t* allocate(std::size_t words, recording::MemoryKind kind = {}) {
    constexpr std::size_t kMargin = 1024;
    std::uint64_t* start = storage_.emplace_back(words + 2 * kMargin).data() + kMargin;
    alive.allocations.push_back({kind, address_of(start), words * 8});
    return start;
  }
  static std::uint64_t address_of(const void* p) { return reinterpret_cast<std::uintptr_t>(p); }

  recording::Reference describe() override { return {recording::ReferenceKind::Cpu, "a test"}; }
  void synchronize() override {
    if (has_faulted) throw std::runtime_error("a kernel faulted");
  }
  Inventory inventory(const recording::Callee&, const std::vector<recording::Bytes>&) override {
    return alive;
  }
  void read(const recording::Allocation& from, std::uint64_t at, std::span<std::byte> to) override {
    std::memcpy(to.data(), reinterpret_cast<void*>(from.address + at), to.size());
  }
  void write(const recording::Allocation& to, std::uint64_t at,
             std::span<const std::byte> from) override {
    std::memcpy(reinterpret_cast<void*>(to.address + at), from.data(), from.size());
  }
  bool is_shared_with_host(const recording::Allocation& allocation) override {
    return allocation.kind == recording::MemoryKind::Managed;
  }
  std::shared_ptr<void> allocate_scratch(std::uint64_t size) override {
    return std::make_shared<std::byte[]>(size);
  }

private:
  std::deque<std::vector<std::uint64_t>> storage_;
};

inline recording::CalleePointer kernel_named(const char* symbol) {
  return std::make_shared<recording::Callee>(recording::Callee{.symbol = symbol});
}

template <class... T> Call call_of(recording::CalleePointer kernel, const T&... arguments) {
  return {std::move(kernel), {}, {std::as_bytes(std::span(&arguments, 1))...}};
}

} // namespace cuport::capture
