// The worker's copy of one recorded allocation, between guards that show a store outside it.
#pragma once

#include "verify/replay/protocol.h"

#include <cuda_runtime_api.h>

namespace cuport::replay {

// A call of the shim has failed. What it had to say is on standard error.
class CallFailed : public std::runtime_error {
public:
  CallFailed(Outcome outcome, const std::string& text)
      : std::runtime_error(text), outcome(outcome) {}

  Outcome outcome;
};

// `action` completes "cannot ...".
void check(cudaError_t error, const char* action);

cudaChannelFormatDesc description_of(const recording::TexelFormat& format);

class Memory {
public:
  // `symbol` is that of the variable, if the block is one.
  Memory(const Block& block, const void* symbol);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  const recording::Allocation& allocation() const { return block_.allocation; }
  std::byte* start() const { return start_; }
  cudaArray_t array() const { return array_; }
  bool is_plain() const { return owned_ != nullptr; }
  std::size_t chunk_size(std::uint64_t chunk) const;

  void write(std::uint64_t chunk, std::span<const std::byte> bytes);
  void read(std::uint64_t chunk, std::span<std::byte> to) const;
  // An array is written and read whole, around a launch.
  void copy_array(cudaMemcpyKind direction);
  // Also mends the guards.
  GuardStores strays();

private:
  struct Guard {
    std::int64_t offset;
    std::size_t size;
  };
  std::array<Guard, 2> guards() const;
  recording::Bytes pattern(const Guard& guard) const;
  void fill(const Guard& guard) const;

  Block block_;
  void* owned_ = nullptr;
  cudaArray_t array_ = nullptr;
  recording::Bytes on_host_;
  std::byte* start_ = nullptr;
};

} // namespace cuport::replay
