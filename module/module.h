// A translated unit as data: what the translator hands to the runtime shim.
//
// cuport-cc embeds one serialised Module in each object file. Mangled names tie its kernels and
// variables to the host code, which registers them at start-up. A kernel's source is kept in
// pieces, so that source.h can join them into variants (a fixed block size, a static array in place
// of dynamic shared memory, `restrict`) without parsing OpenCL C. A form's whole source is
//
//   <preamble> __kernel <attributes> void <entry>(<type> <name>, ...) { <body> }
//
// Nothing here knows Clang or OpenCL's API.
#pragma once

#include "module/memory_use.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cuport::module {

enum class ParameterKind : std::uint8_t {
  // The kernel's own parameters come first, one for each parameter of the CUDA kernel.
  Value,   // `size` bytes, copied from the launch's argument.
  Pointer, // A device address, which may be null or point into an allocation.
  // Trailing parameters, which the shim supplies.
  DynamicShared,    // A __local pointer to the launch's dynamic shared memory.
  Variable,         // A __global pointer to Module::variables[index].
  ConstantVariable, // A __constant pointer to Module::variables[index].
  TextureReference, // The 64-bit handle of what Module::variables[index] is bound to now.
  Log,              // A __global pointer to the buffer that printf and assert write to.
  Image,            // The image behind the texture handle that parameters[index] holds.
  Sampler,          // The sampler of the texture handle that parameters[index] holds.
};

struct Parameter {
  ParameterKind kind = ParameterKind::Value;
  std::string name;
  std::string type; // As OpenCL C spells it: "__global const float*", "const int".
  std::uint32_t size = 0;
  std::uint32_t index = 0;
  bool is_integer = false; // A Value that is one integer.
  // A Pointer on which `restrict` is sound whenever no other parameter reaches its allocation.
  bool may_restrict = false;
  bool is_written = true; // False for a Pointer through which the kernel provably never stores.
  bool is_restrict = false;
  std::uint32_t image_dimensions = 0; // Of an Image.

  bool operator==(const Parameter&) const = default;
};

// The devices that a form is right on. Its source is built with the macro named here.
enum class Target : std::uint8_t {
  Portable,  // Any OpenCL 1.2 device.
  Nvidia,    // CUPORT_NVIDIA: inline PTX, and CUDA's own rules for barriers.
  Amd,       // CUPORT_AMD: AMDGCN built-ins, and wavefronts that run in step.
  SubGroups, // CUPORT_SUB_GROUP_SIZE=32 or 64: Khronos sub-groups with shuffles.
};

// How barriers and warp operations were lowered, cheapest first.
enum class Lowering : std::uint8_t { AsWritten, NativeWarps, ActiveFlag, Resumable };

// What an Amd form asks of a launch, if it counts on the lanes of a warp staying together where the
// threads of a block part. With any but None, blockDim.x must be a multiple of 32.
enum class WarpNeed : std::uint8_t {
  None,
  WholeWarps,
  WholeWaves, // blockDim.x is a multiple of the wavefront's size, or else as for OwnWaves.
  OwnWaves,   // No wavefront holds two warps.
};

struct Form {
  Target target = Target::Portable;
  Lowering lowering = Lowering::AsWritten;
  std::string reason; // Why this lowering was needed, with file and line, for people.
  // Build once for each block shape, with CUPORT_BLOCK_X, CUPORT_BLOCK_Y and CUPORT_BLOCK_Z.
  bool needs_block_size = false;
  // Launch a block as a work-group of (x * y * z, 1, 1) items. Implies needs_block_size.
  bool flat = false;
  // Under -ftz, build with -cl-denorms-are-zero only where CUPORT_NVIDIA or CUPORT_AMD is defined.
  // Other drivers would flush the kernel's doubles too, so there its source flushes the floats.
  bool flushes_floats = false;
  std::string preamble;   // Pragmas, types, helpers and the functions that the kernel calls.
  std::string attributes; // Often empty.
  std::vector<Parameter> parameters;
  std::string body; // The kernel's statements, without the outer braces.
  // What the source does, so that no later stage need search it.
  bool may_contract = false; // It has floating point, and lets products fuse with sums.
  bool reads_block_index = false;
  bool reads_clock = false;
  bool adds_reals = false; // Atomically. CUPORT_COARSE_MEMORY makes that faster on AMD.
  // Of the functions whose addresses it takes, or that it may call through a pointer.
  std::vector<std::uint64_t> function_numbers;
  WarpNeed warp_need = WarpNeed::None;
  // If it has the products of tensor cores: the first NVIDIA architecture that has them all, and
  // the AMD processors on which an Amd form has them all. Any other device emulates some.
  std::uint32_t matrix_architecture = 0;
  std::vector<std::string> matrix_processors;

  bool operator==(const Form&) const = default;
};

// How to make an argument from the bytes that a program built by nvcc would pass for it.
struct NvccLayout {
  struct Move {
    std::uint64_t from = 0, to = 0, size = 0;

    bool operator==(const Move&) const = default;
  };

  std::uint32_t parameter = 0;
  std::uint64_t nvcc_size = 0, size = 0;
  std::vector<Move> moves;

  bool operator==(const NvccLayout&) const = default;
};

// How the host code seems to launch a kernel. Whatever the source does not tell is 0.
struct ForeseenLaunch {
  std::uint32_t x = 0, y = 0, z = 0; // Of the block.
  std::uint32_t dynamic_shared = 0;

  bool operator==(const ForeseenLaunch&) const = default;
};

constexpr std::size_t kDefaultStackBytes = 8192;

struct Kernel {
  std::string symbol;      // The mangled name under which the host registers it.
  std::string source_name; // As a person would write it: "blur<16>".
  std::string entry;       // The OpenCL kernel's name.
  std::string file;
  std::uint32_t line = 0;
  // Why the kernel was not translated. It then has no forms, and launching it fails with this text.
  // With PTX that only NVIDIA's devices know, it has one form for those, and this text for others.
  std::string error;
  // In order of preference: use the first that suits the device. The last is Target::Portable.
  std::vector<Form> forms;
  std::uint64_t static_shared_bytes = 0;      // What the CUDA source declares.
  std::uint32_t max_threads_per_block = 0;    // From __launch_bounds__, or 0.
  std::uint32_t min_blocks_per_processor = 0; // From __launch_bounds__, or 0.
  // The kernel may reach allocations that are not among its parameters.
  bool loads_pointers = false;
  // The line of a loop that may wait for a store to global memory by another block or by the host,
  // or 0. The analysis errs on the safe side: such a loop may well end by itself.
  std::uint32_t wait_line = 0;
  bool needs_doubles = false;
  bool notes_waits = false; // It calls note_wait, which a CPU's build turns on with CUPORT_WATCHED.
  bool recurses = false;    // Its stack has CUPORT_STACK_BYTES, or else kDefaultStackBytes.
  // The threads of a warp seem to read constant memory mostly at one address at a time, if at all.
  bool broadcasts_constants = false;
  MemoryUse memory;
  std::vector<NvccLayout> nvcc_layouts; // Only where they differ, as those of lambdas may.
  std::vector<ForeseenLaunch> launches;

  bool operator==(const Kernel&) const = default;
};

enum class VariableKind : std::uint8_t { Device, Constant, Managed, TextureReference };

// A pointer in a variable's initial value: the 8 bytes at `offset` become the address of
// Module::variables[target] plus `addend`.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t target = 0;
  std::int64_t addend = 0;

  bool operator==(const Relocation&) const = default;
};

// Some variables (the statics of device functions) are never registered by the host.
struct Variable {
  std::string symbol;
  std::string source_name;
  VariableKind kind = VariableKind::Device;
  std::uint64_t size = 0;
  std::vector<std::uint8_t> initial; // The leading bytes; the rest are zero.
  std::vector<Relocation> relocations;
  // Set under -rdc. Variables with one identity, in any modules of one program or shared library,
  // are one variable.
  std::string identity;

  bool operator==(const Variable&) const = default;
};

// What nvcc's flags ask of floating point and registers. Contraction is a pragma in the source.
struct BuildSettings {
  bool precise_divide_sqrt = true;
  bool flush_denormals = false;
  std::uint32_t max_registers = 0; // From -maxrregcount, or 0.
  bool fast_divide = false;        // `/` on floats may be __fdividef.

  bool operator==(const BuildSettings&) const = default;
};

// The number that stands for a device function where its address is taken.
struct FunctionAddress {
  std::string symbol;
  std::uint64_t number = 0;

  bool operator==(const FunctionAddress&) const = default;
};

struct Module {
  std::string source_file;
  std::uint32_t architecture = 700; // The value of __CUDA_ARCH__.
  BuildSettings settings;
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  std::vector<FunctionAddress> function_addresses;
  std::string reference; // The original kernels, compiled for the CPU by --cuport-reference.

  bool operator==(const Module&) const = default;
};

} // namespace cuport::module
