// A kernel on one device: the forms that suit it, and the variants that have been built.
#pragma once

#include "runtime_shim/device/binary_cache.h"
#include "runtime_shim/device/device.h"
#include "runtime_shim/kernels/history.h"
#include "runtime_shim/kernels/registry.h"
#include "runtime_shim/kernels/specializer.h"
#include "runtime_shim/kernels/variant.h"
#include "runtime_shim/opencl/held_arguments.h"
#include "runtime_shim/queue/svm_list.h"

#include <algorithm>
#include <list>
#include <set>

namespace cuport::runtime {

struct BuiltVariant {
  Variant variant;
  ClProgram program;
  ClKernel kernel; // None if the build failed.
  std::string failure;
  RegisterUse registers;
  std::uint64_t local_bytes = 0; // Without that of arguments.
  std::uint64_t private_bytes = 0;

  // What launches have told the driver so far.
  std::set<std::pair<Shape, bool>> launched_shapes;
  SvmDeclaration declared;
  HeldArguments arguments;

  ClKernel bank_filler;
  std::optional<std::uint64_t> changes_in_bank; // Of the variables, when it last ran.
};

struct LaunchShape {
  Shape grid, block;
  std::size_t dynamic_shared = 0;
};

inline bool takes(const module::Form& form, module::ParameterKind kind) {
  return std::ranges::count(form.parameters, kind, &module::Parameter::kind) != 0;
}

// The bytes that the program passes for it.
inline std::size_t passed_bytes(const module::Parameter& parameter) {
  if (parameter.kind == module::ParameterKind::Pointer) return sizeof(void*);
  return parameter.kind == module::ParameterKind::Value ? parameter.size : 0;
}

// Whether it is a pointer that every variant takes as a number.
inline bool is_number(const Device& device, const module::Parameter& parameter) {
  return device.address_probe().takes_numbers &&
         (parameter.kind == module::ParameterKind::Pointer ||
          parameter.kind == module::ParameterKind::Variable);
}

class LoadedKernel {
public:
  // Throws cudaErrorNoKernelImageForDevice if it was not translated.
  LoadedKernel(Device& device, const KernelName& name);

  Device& device() const { return device_; }
  Unit& unit() const { return *name_.unit; }
  const module::Kernel& kernel() const { return *name_.kernel; }
  std::string title() const; // "kernel 'blur' (blur.cu:12)"

  // Those that suit the device and are not known to fail, best first. The first call may build.
  const std::vector<const module::Form*>& forms();
  bool has_chosen_forms() const { return !forms_.empty(); }

  // The variant that needs the least to be fixed for such a launch.
  Variant plain_variant(const module::Form& form, const Shape& block,
                        std::size_t dynamic_shared) const;

  // For Variant::bank. Empty if the form has no __constant__ variables, or a bank would not pay.
  std::vector<std::uint32_t> bank_sizes(const module::Form& form) const;

  // A variant like this one with fewer registers, if more blocks would then be resident and the
  // source leaves the choice to us.
  std::optional<Variant> register_limited_variant(const BuiltVariant& built,
                                                  const LaunchShape& shape) const;

  BuiltVariant* find(const Variant& variant);
  const BuiltVariant* first_built() const; // With success, or none.
  // The result may be a failure. If a plain variant fails and a later form exists, its own form
  // leaves forms(). Gives the lock up.
  BuiltVariant& build(const Variant& variant);
  // The part of build() that needs no context. Gives the lock up.
  void compile_early(const Variant& variant) const;
  std::size_t specialized_count() const;
  bool has_large_shared_variant() const;
  void release_builds() {
    variants_.clear();
    settled = {};
    repeatable = {};
  }

  History& history(); // The first call reads it, and it is saved at a reset or at exit.
  void save_history();

  std::size_t max_threads() const;
  bool uses_heap() const;
  std::vector<std::size_t> argument_sizes;
  std::optional<std::size_t> grid_barrier; // Its place among the variables, if the kernel uses it.
  bool launches_kernels = false;
  std::size_t max_dynamic_shared = 0;
  int carveout = -1;
  // Blocks of at least this size run out of registers, unless the compiler is told of them.
  std::size_t declare_blocks_from = SIZE_MAX;
  // What an occupancy query has counted on, or 0. Blocks may wait for all that it promised.
  unsigned promised_registers = 0;
  std::optional<std::uint64_t> constant_changes; // As counted at the last launch.
  std::map<const module::Form*, Specializer> specializers;
  // What the last launch ran with the specialiser's answer, if no trial was left open.
  struct SettledChoice {
    const BuiltVariant* plain = nullptr;
    BuiltVariant* chosen = nullptr;
    std::uint32_t grid_class = 0;
    std::size_t dynamic_shared = 0;
  };
  SettledChoice settled;
  // What the last launch ran, if the next may repeat it. See commands/repeated_launch.h.
  struct Repeatable {
    BuiltVariant* built = nullptr;
    std::size_t dynamic_shared = 0;
    // For CUPORT_SPECIALIZE: the last arguments that suited it, and count_removals() at that time.
    std::vector<ArgumentFacts> facts;
    std::uint64_t removals = 0;
    unsigned repeats = 0;
  };
  Repeatable repeatable;
  // Its end also tells a thread that has yet to start that the kernel is gone.
  std::shared_ptr<bool> is_building_in_background = std::make_shared<bool>();

private:
  std::string source_for(const Variant& variant) const;
  std::string options_for(const Variant& variant) const;
  void compile(BuiltVariant& built);

  Device& device_;
  KernelName name_;
  std::vector<const module::Form*> forms_;
  std::list<BuiltVariant> variants_;
  std::optional<History> history_;
};

constexpr Shape kLargestGrid{0x7FFFFFFF, 65535, 65535};
constexpr Shape kLargestBlock{1024, 1024, 64};

// Throws unless the kernel may be launched so.
void check_shape(const LoadedKernel& kernel, const LaunchShape& shape);

// What a benchmark says of a form that pays for imitating CUDA's rules. Null for other forms.
// `fills_waves` says that the block leaves no lane of 64 idle.
const char* emulation_label(const LoadedKernel& kernel, const module::Form& form, bool fills_waves);

// Good until the device is reset, which waits for builds.
LoadedKernel& load_kernel(Device& device, const void* stub);

// For a unit that is unloaded. May give the lock up.
void release_builds(Device& device, const Unit& unit);

// The shared memory that a block may have without asking for more.
std::size_t default_shared_limit(const Capabilities& device);

} // namespace cuport::runtime
