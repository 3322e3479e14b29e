// What passes between the shim and the CPU reference of `cuport verify`.
//
// The reference is a shared library, which CUPORT_REFERENCE_LIBRARY names. It stands in for OpenCL
// with a device whose memory is the host's, and takes every launch and cuBLAS call. The two may
// have different C++ libraries, so nothing here owns memory, and no exception crosses.
#pragma once

#include <driver_types.h>
#include <texture_types.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace cuport::reference {

constexpr unsigned kInterfaceVersion = 4;
constexpr const char* kEntryPoint = "cuport_reference_library"; // Library*(unsigned version)
constexpr const char* kPlatformName = "cuport reference";

struct MemoryFacts {
  // Descriptors are the shim's own.
  enum class Kind : std::uint8_t { Device, Managed, Host, Array, Descriptors };

  Kind kind = Kind::Device;
  const std::byte* start = nullptr;
  std::size_t size = 0;
  // Of an Array, as cudaMalloc3DArray was given them.
  cudaChannelFormatDesc format = {};
  cudaExtent extent = {};
  unsigned flags = 0;
};

struct TextureFacts {
  std::uint64_t handle = 0;
  bool is_surface = false;
  const void* texels = nullptr;
  std::size_t width = 0; // In texels.
  cudaResourceDesc resource = {};
  cudaTextureDesc settings = {};
};

// Of all memory together.
struct MemoryExtent {
  std::uintptr_t lowest = 0, highest = 0;
  std::size_t bytes = 0;
};

// What the program holds. It may be asked only during the call that it is given to.
class AddressSpace {
public:
  class Visitor {
  public:
    virtual void add(const MemoryFacts& memory) = 0;
    virtual void add(const TextureFacts& texture) = 0;

  protected:
    ~Visitor() = default;
  };

  // Textures and surfaces, with their arrays and their descriptors.
  virtual void list_textures(Visitor& visitor) const = 0;
  // What holds an address from `first` to `last`. Arrays and descriptors come as device memory.
  virtual void list_memory(std::uintptr_t first, std::uintptr_t last, Visitor& visitor) const = 0;
  virtual MemoryExtent extent() const = 0;
  // The bytes from the address to the end of its allocation. Zero if it lies in none.
  virtual std::size_t room_at(const void* address) const = 0;

protected:
  ~AddressSpace() = default;
};

// A variable of the kernel's module.
struct VariableFacts {
  std::string_view symbol;
  std::string_view identity; // Unique in the module.
  bool is_texture = false;
  std::uint64_t value = 0; // Its address, or the handle of what it is bound to.
  std::size_t size = 0;
  std::span<const std::uint8_t> initial;
};

// The views of text stay good as long as the process lives.
struct KernelCall {
  void* queue = nullptr; // A cl_command_queue.
  void* log = nullptr;   // A cl_mem.
  std::string_view image, source_file, symbol;
  const char* title = nullptr; // Only during the call.
  std::array<std::uint32_t, 3> grid{}, block{};
  std::size_t dynamic_shared = 0;
  const void* const* arguments = nullptr;
  std::span<const VariableFacts> variables;
  std::string_view loaded_module; // Serialised, if the program has loaded it while it runs.
};

struct RoutineCall {
  std::string_view symbol;
  const void* const* arguments = nullptr; // Those after the handle.
  bool scalars_on_device = false;
  std::uint32_t math_mode = 0;
};

class Library {
public:
  // Null for a function that it lacks.
  virtual void* opencl_function(std::string_view name) = 0;
  // Empty for a kernel that it cannot run. The call needs no queue, shape or arguments.
  virtual std::span<const unsigned long long> parameter_sizes(const KernelCall& call) = 0;
  virtual cudaError_t launch(const KernelCall& call, const AddressSpace& address_space) = 0;
  // The program made a launch that failed before it came here.
  virtual void note_refused_launch(const char* error) = 0;
  // Runs at once. Returns a cublasStatus_t.
  virtual int call_routine(const RoutineCall& call, const AddressSpace& address_space) = 0;

protected:
  ~Library() = default;
};

} // namespace cuport::reference
