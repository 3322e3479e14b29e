#include "runtime_shim/commands/array_copy.h"

#include "runtime_shim/memory/synchronize.h"

#include <algorithm>

namespace cuport::texture {
namespace {

using runtime::require;

void check_direction(const Side& to, const Side& from, cudaMemcpyKind kind) {
  const bool either = kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice;
  require((!to.array || either || kind == cudaMemcpyHostToDevice) &&
              (!from.array || either || kind == cudaMemcpyDeviceToHost),
          cudaErrorInvalidMemcpyDirection);
}

runtime::Strided box_of(const Side& side, const cudaExtent& extent) {
  if (side.array) return side.array->box(side.corner, extent);
  require(side.memory.row_pitch >= extent.width || extent.height * extent.depth <= 1,
          cudaErrorInvalidPitchValue);
  return side.memory;
}

runtime::Strided run_of(const Side& side, std::size_t bytes) {
  if (!side.array) return side.memory;
  const runtime::Strided start = side.array->box(side.corner, {0, 1, 1});
  require(bytes <= (side.array->size().height - side.corner.y) * start.row_pitch - side.corner.x);
  return start;
}

// Positions in an array count texels, and those in memory bytes.
Side side_of(cudaArray_const_t array, const cudaPitchedPtr& memory, const cudaPos& position) {
  require((array != nullptr) != (memory.ptr != nullptr));
  if (array) {
    Side side = Side::in_array(array, position);
    require(position.x <= side.array->size().width);
    side.corner.x *= side.array->format().texel_bytes();
    return side;
  }
  const std::size_t slice = memory.pitch * memory.ysize;
  const std::size_t offset = position.z * slice + position.y * memory.pitch + position.x;
  return {.memory = {static_cast<char*>(memory.ptr) + offset, memory.pitch, slice}};
}

} // namespace

Side Side::in_array(cudaArray_const_t handle, const cudaPos& corner) {
  return {find_array(handle), corner};
}

Side Side::in_memory(const void* start, std::size_t row_pitch) {
  return {.memory = {start, row_pitch}};
}

ArrayCopy ArrayCopy::of_box(const Side& to, const Side& from, const cudaExtent& extent,
                            cudaMemcpyKind kind, runtime::Call call) {
  check_direction(to, from, kind);
  ArrayCopy copy(to, from, {box_of(to, extent), box_of(from, extent), extent, kind, call});
  if (to.array) copy.written_ = {{to.corner, extent}};
  return copy;
}

ArrayCopy ArrayCopy::of_run(const Side& to, const Side& from, std::size_t bytes,
                            cudaMemcpyKind kind, runtime::Call call) {
  check_direction(to, from, kind);
  ArrayCopy copy(to, from, {run_of(to, bytes), run_of(from, bytes), {bytes, 1, 1}, kind, call});
  if (!to.array) return copy;
  const std::size_t row = to.array->row_bytes();
  const std::size_t head = std::min(bytes, (row - to.corner.x) % row);
  const std::size_t next_row = to.corner.y + (to.corner.x > 0), rows = (bytes - head) / row;
  copy.written_ = {{to.corner, {head, 1, 1}},
                   {{0, next_row, 0}, {row, rows, 1}},
                   {{0, next_row + rows, 0}, {(bytes - head) % row, 1, 1}}};
  return copy;
}

ArrayCopy ArrayCopy::of_3d(const cudaMemcpy3DParms& copy, runtime::Call call) {
  const Side to = side_of(copy.dstArray, copy.dstPtr, copy.dstPos);
  const Side from = side_of(copy.srcArray, copy.srcPtr, copy.srcPos);
  const Array& array = to.array ? *to.array : *from.array;
  const unsigned texel = array.format().texel_bytes();
  require(copy.extent.width <= array.size().width &&
          (!from.array || from.array->format().texel_bytes() == texel));
  return of_box(to, from, {copy.extent.width * texel, copy.extent.height, copy.extent.depth},
                copy.kind, call);
}

void ArrayCopy::run(runtime::Queue& queue) const {
  copy_.run(queue);
  for (const auto& [corner, extent] : written_) to_->written(corner, extent, queue);
  // Kernels in other streams may read the image as soon as a synchronous copy has returned.
  if (to_ && to_->image() && copy_.call() == runtime::Call::Synchronous) synchronize(queue);
}

} // namespace cuport::texture
