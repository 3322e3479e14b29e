// Copies and fills of boxes of bytes, between any kinds of memory, in a stream's order.
#pragma once

#include <driver_types.h>

#include <cstdint>

namespace cuport::runtime {

// Where a box starts, and the bytes from one row and one slice to the next.
struct Strided {
  const void* start = nullptr;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};

// The call's own kind. As in CUDA, a synchronous call may return early if the host cannot tell, and
// an asynchronous one may wait if it involves pageable memory.
enum class Call : std::uint8_t { Synchronous, Asynchronous };

// The extent's width is in bytes. A pitch matters only if there is more than one row or slice.
void copy(const Strided& to, const Strided& from, const cudaExtent& extent, cudaMemcpyKind kind,
          cudaStream_t stream, Call call);
void fill(const Strided& to, int value, const cudaExtent& extent, cudaStream_t stream, Call call);

} // namespace cuport::runtime
