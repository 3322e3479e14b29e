// The C entry points that copy to and from arrays. Compiled once for each meaning of a null stream.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/array_copy.h"
#include "runtime_shim/streams/stream.h"

#include <cuport/texture/api.h>

using namespace cuport::texture;
using cuport::api::guarded;

namespace {

struct CopyOrder {
  cudaMemcpyKind kind;
  cudaStream_t stream;
  cuport::runtime::Call call;
};

CopyOrder now(cudaMemcpyKind kind) {
  return {kind, cuport::api::named(nullptr), cuport::runtime::Call::Synchronous};
}

CopyOrder queued(cudaMemcpyKind kind, cudaStream_t stream) {
  return {kind, cuport::api::named(stream), cuport::runtime::Call::Asynchronous};
}

Side at(cudaArray_const_t array, size_t column, size_t row) {
  return Side::in_array(array, {column, row, 0});
}

void copy_box(const Side& to, const Side& from, const cudaExtent& extent, const CopyOrder& order) {
  cuport::runtime::Stream(order.stream)
      .run(ArrayCopy::of_box(to, from, extent, order.kind, order.call));
}

void copy_run(const Side& to, const Side& from, std::size_t bytes, const CopyOrder& order) {
  cuport::runtime::Stream(order.stream)
      .run(ArrayCopy::of_run(to, from, bytes, order.kind, order.call));
}

} // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t column, size_t row, const void* from,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return guarded([&] {
    copy_box(at(to, column, row), Side::in_memory(from, pitch), {width, height, 1}, now(kind));
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t column, size_t row, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return guarded([&] {
    copy_box(at(to, column, row), Side::in_memory(from, pitch), {width, height, 1},
             queued(kind, stream));
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t column,
                                  size_t row, size_t width, size_t height, cudaMemcpyKind kind) {
  return guarded([&] {
    copy_box(Side::in_memory(to, pitch), at(from, column, row), {width, height, 1}, now(kind));
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from,
                                       size_t column, size_t row, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return guarded([&] {
    copy_box(Side::in_memory(to, pitch), at(from, column, row), {width, height, 1},
             queued(kind, stream));
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_column, size_t to_row,
                                     cudaArray_const_t from, size_t from_column, size_t from_row,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return guarded([&] {
    copy_box(at(to, to_column, to_row), at(from, from_column, from_row), {width, height, 1},
             now(kind));
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t column, size_t row, const void* from,
                              size_t size, cudaMemcpyKind kind) {
  return guarded(
      [&] { copy_run(at(to, column, row), Side::in_memory(from, size), size, now(kind)); });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t column, size_t row, const void* from,
                                   size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return guarded([&] {
    copy_run(at(to, column, row), Side::in_memory(from, size), size, queued(kind, stream));
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t column, size_t row,
                                size_t size, cudaMemcpyKind kind) {
  return guarded(
      [&] { copy_run(Side::in_memory(to, size), at(from, column, row), size, now(kind)); });
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t column, size_t row,
                                     size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return guarded([&] {
    copy_run(Side::in_memory(to, size), at(from, column, row), size, queued(kind, stream));
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_column, size_t to_row,
                                   cudaArray_const_t from, size_t from_column, size_t from_row,
                                   size_t size, cudaMemcpyKind kind) {
  return guarded([&] {
    copy_run(at(to, to_column, to_row), at(from, from_column, from_row), size, now(kind));
  });
}
