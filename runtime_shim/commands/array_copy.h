// Copies in which at least one side is an array.
#pragma once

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

struct CopyOrder {
  cudaMemcpyKind kind;
  cudaStream_t stream;
  runtime::Call call;
};

// The extent's width is in bytes.
void copy_box(const Side& to, const Side& from, const cudaExtent& extent, const CopyOrder& order);

// Copies bytes that run on from the end of one row of an array to the start of the next.
void copy_run(const Side& to, const Side& from, std::size_t bytes, const CopyOrder& order);

} // namespace cuport::texture
