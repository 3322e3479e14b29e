// What launches and copies need to know about textures and arrays.
//
// Call these under the runtime's lock. They throw runtime::Error.
#pragma once

#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/opencl/opencl.h"

#include <cstdint>
#include <optional>

namespace cuport::texture {

struct ImageView {
  cl_mem image = nullptr;
  cl_sampler sampler = nullptr;
};

// The image that gives the same results as the texture, up to date for a kernel that is launched
// next in `stream`, or none. `dimensions` is 1 for an image1d_buffer_t, else 2 or 3.
std::optional<ImageView> image_of(std::uint64_t handle, int dimensions, cudaStream_t stream);

// The handle for what a texture or surface reference, named by its host address, is bound to now.
std::uint64_t bound_handle(const void* reference);

// cudaMemcpy3D, where at least one side is an array.
void copy_3d(const cudaMemcpy3DParms& copy, cudaStream_t stream, runtime::Call call);

} // namespace cuport::texture
