// Copies and fills of boxes of bytes, between any kinds of memory, in a stream's order.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/fill_pattern.h"

namespace cuport::runtime {

// The call's own kind. As in CUDA, a synchronous call may return early if the host cannot tell, and
// an asynchronous one may wait if it involves pageable memory.
enum class Call : std::uint8_t { Synchronous, Asynchronous };

// One end of a copy, which keeps its allocation alive.
struct HeldBox : Strided {
  explicit HeldBox(const Strided& where) : Strided(where), place(find_place(where.start)) {}

  Place place; // None for pageable memory.
};

// The box at a position in pitched memory.
Strided box_at(const cudaPitchedPtr& memory, const cudaPos& at, const cudaExtent& extent);

// The extent's width is in bytes. A pitch matters only if there is more than one row or slice.
class Copy final : public Command {
public:
  Copy(const Strided& to, const Strided& from, const cudaExtent& extent, cudaMemcpyKind kind,
       Call call)
      : to_(to), from_(from), extent_(extent), kind_(kind), call_(call) {
    require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  }

  void run(Queue& queue) const override;
  std::optional<cudaGraphNodeParams> as_node() const override;
  bool uses_pageable_memory() const override { return !to_.place || !from_.place; }
  Call call() const { return call_; }

private:
  void run_in_halves(Queue& queue) const;

  HeldBox to_, from_;
  cudaExtent extent_;
  cudaMemcpyKind kind_;
  Call call_;
};

class Fill final : public Command {
public:
  Fill(const Strided& to, int value, const cudaExtent& extent, Call call)
      : to_(to), pattern_(FillPattern::of(value, 1)), extent_(extent), call_(call) {}
  // Of elements of 1, 2 or 4 bytes.
  Fill(const cudaMemsetParams& fill, Call call);

  void run(Queue& queue) const override;
  std::optional<cudaGraphNodeParams> as_node() const override;

private:
  HeldBox to_;
  FillPattern pattern_;
  cudaExtent extent_;
  Call call_;
};

} // namespace cuport::runtime
