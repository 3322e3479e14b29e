// A recorded texture or surface, made again on the worker's memory.
#pragma once

#include "verify/replay/worker/memory.h"

namespace cuport::replay {

// What host code has in the place of a variable. The shim reads a reference's settings from it.
union Shadow {
  textureReference texture;
  surfaceReference surface;
};

class Texture {
public:
  // Binds `reference` if there is one, and otherwise makes an object.
  Texture(const recording::Texture& texture, const Memory& memory, Shadow* reference);
  ~Texture();
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  std::uint64_t handle() const { return handle_; }

private:
  void bind(const cudaResourceDesc& resource, const cudaChannelFormatDesc& format,
            const cudaTextureDesc& settings);

  bool is_surface_;
  Shadow* reference_;
  unsigned long long handle_ = 0;
};

} // namespace cuport::replay
