// Copies in which at least one side is an array.
#pragma once

#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/textures/array.h"

namespace cuport::texture {

// One side of a copy: a place in an array, or else pitched memory.
struct Side {
  std::shared_ptr<Array> array;
  cudaPos corner = {}; // Its x is in bytes.
  runtime::Strided memory;

  static Side in_array(cudaArray_const_t handle, const cudaPos& corner);
  static Side in_memory(const void* start, std::size_t row_pitch);
};

class ArrayCopy final : public runtime::Command {
public:
  // The extent's width is in bytes.
  static ArrayCopy of_box(const Side& to, const Side& from, const cudaExtent& extent,
                          cudaMemcpyKind kind, runtime::Call call);
  // Of bytes that run on from the end of one row of an array to the start of the next.
  static ArrayCopy of_run(const Side& to, const Side& from, std::size_t bytes, cudaMemcpyKind kind,
                          runtime::Call call);
  static ArrayCopy of_3d(const cudaMemcpy3DParms& copy, runtime::Call call);

  void run(runtime::Queue& queue) const override;
  // It shows the arrays as the pitched memory that holds them.
  std::optional<cudaGraphNodeParams> as_node() const override { return copy_.as_node(); }
  bool uses_pageable_memory() const override { return copy_.uses_pageable_memory(); }

private:
  ArrayCopy(const Side& to, const Side& from, runtime::Copy copy)
      : to_(to.array), from_(from.array), copy_(std::move(copy)) {}

  std::shared_ptr<Array> to_, from_;
  runtime::Copy copy_;
  std::vector<std::pair<cudaPos, cudaExtent>> written_; // The boxes of `to_`.
};

} // namespace cuport::texture
