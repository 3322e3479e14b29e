#include "runtime_shim/textures/device_state.h"

#include <cuda_runtime_api.h>

namespace cuport::texture {
namespace {

constexpr std::size_t kDescriptorsAtOnce = 1024;

// texture.cl reads a descriptor as three quads of words.
static_assert(sizeof(CuportTexture) == 48 && offsetof(CuportTexture, type) == 12 &&
              offsetof(CuportTexture, height) == 16 && offsetof(CuportTexture, border) == 32);

void check(cudaError_t error) { runtime::require(error == cudaSuccess, error); }

} // namespace

// A launch may call this, so it waits without giving up the runtime's lock.
Handle Descriptors::handle_of(const CuportTexture& descriptor) {
  static_assert(std::has_unique_object_representations_v<CuportTexture>);
  std::string content(reinterpret_cast<const char*>(&descriptor), sizeof descriptor);
  if (const auto known = by_content_.find(content); known != by_content_.end())
    return known->second;

  if (!uploads_) check(cudaStreamCreateWithFlags(&uploads_, cudaStreamNonBlocking));
  if (room_ == 0) {
    check(cudaMalloc(reinterpret_cast<void**>(&next_), kDescriptorsAtOnce * sizeof descriptor));
    room_ = kDescriptorsAtOnce;
  }
  interop::Work work(uploads_);
  const interop::BufferView to = work.buffer(next_, sizeof descriptor);
  runtime::check(clEnqueueWriteBuffer(work.queue(), to.memory, CL_FALSE, to.offset,
                                      sizeof descriptor, &descriptor, 0, nullptr, nullptr),
                 "describe a texture");
  runtime::check(clFinish(work.queue()), "describe a texture");

  const auto handle = reinterpret_cast<Handle>(next_);
  next_ += sizeof descriptor;
  --room_;
  return by_content_[std::move(content)] = handle;
}

} // namespace cuport::texture
