// The driver's textures, surfaces and arrays, in the terms of a recording.
#pragma once

#include "verify/capture/device.h"

#include <cuda.h>

#include <map>

namespace cuport::cuda {

// An array has no address, so it is given one that no memory can have.
class Arrays {
public:
  // Adds the context's objects and their arrays. Gives false if there is one that cuport's runtime
  // could not make again, which is left out.
  bool add_objects(CUcontext context, capture::Inventory& inventory);

  // Throws capture::Unrecordable.
  void copy(const recording::Allocation& array, std::uint64_t offset, std::span<std::byte> bytes,
            bool to_array) const;

private:
  std::optional<recording::Allocation> describe(CUarray array);

  std::map<CUarray, std::uint64_t> addresses_;
  std::map<std::uint64_t, CUarray> arrays_;
};

} // namespace cuport::cuda
