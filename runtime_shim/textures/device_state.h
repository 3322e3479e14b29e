// What each device keeps for textures, until it is reset.
#pragma once

#include "runtime_shim/queue/open_devices.h"
#include "runtime_shim/textures/pitched_images.h"
#include "runtime_shim/textures/texture.h"

#include <map>

namespace cuport::texture {

// Descriptors in device memory. Each is written once and never changed, because a kernel may still
// be reading it when its texture is destroyed or bound anew. Equal ones are shared.
class Descriptors {
public:
  Handle handle_of(const CuportTexture& descriptor);

private:
  std::map<std::string, Handle> by_content_;
  std::byte* next_ = nullptr;
  std::size_t room_ = 0;
};

// What a texture or surface reference is bound to.
struct Binding {
  Resource resource;
  bool is_surface = false;
};

struct DeviceState {
  Descriptors descriptors;
  LinearImages linear_images;

  std::map<Handle, Texture> textures; // Texture objects, and references as they were last launched.
  std::map<Handle, Texture> surfaces;
  std::map<const void*, Binding> bindings;
};

// That of the current device.
inline DeviceState& device_state() { return runtime::current_device().state<DeviceState>(); }

// The image that gives the same results as the texture, or none. `dimensions` is 1 for an
// image1d_buffer_t, else 2 or 3. It is for a launch of so many threads, whose work is open.
std::optional<ImageView> image_of(Handle handle, int dimensions, std::size_t threads,
                                  runtime::Queue& queue);

// The handle for what a texture or surface reference, named by its host address, is bound to now.
Handle bound_handle(const void* reference);

} // namespace cuport::texture
