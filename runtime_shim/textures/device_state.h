// What each device keeps for textures, until it is reset.
#pragma once

#include "runtime_shim/interop/interop.h"
#include "runtime_shim/textures/array.h"
#include "runtime_shim/textures/texture.h"

#include <map>
#include <set>

namespace cuport::texture {

// Descriptors in device memory. Each is written once and never changed, because a kernel may still
// be reading it when its texture is destroyed or bound anew. Equal ones are shared.
class Descriptors {
public:
  Handle handle_of(const CuportTexture& descriptor);

private:
  std::map<std::string, Handle> by_content_;
  char* next_ = nullptr;
  std::size_t room_ = 0;
  cudaStream_t uploads_ = nullptr; // Waits for no other stream.
};

// What a texture or surface reference is bound to.
struct Binding {
  Resource resource;
  bool is_surface = false;
};

struct DeviceState {
  Descriptors descriptors;
  LinearImages linear_images;
  std::set<std::shared_ptr<Array>> arrays;
  std::map<Handle, Texture> textures; // Texture objects, and references as they were last launched.
  std::map<Handle, Texture> surfaces;
  std::map<const void*, Binding> bindings;
};

// That of the current device.
inline DeviceState& device_state() { return interop::state<DeviceState>(); }

} // namespace cuport::texture
