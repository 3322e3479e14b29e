// What host code registers at start-up: each unit's module, and the host addresses that stand for
// its kernels and variables. Registering touches no device and reads no module.
#pragma once

#include "module/module.h"

#include <map>
#include <optional>
#include <string>

namespace cuport::runtime {

// One compiled source file. It lives as long as the process.
class Unit {
public:
  explicit Unit(const void* image) : image_(image) {}
  explicit Unit(module::Module module); // One that the program loads itself.

  // Throws cudaErrorInvalidKernelImage.
  const module::Module& module();

  // Where the program or shared library that holds it is loaded.
  const void* binary();

  // The code that holds the image is going away. Destructors may yet launch its kernels.
  void unload();
  bool is_embedded() const { return image_ != nullptr; }
  bool is_unloaded() const { return is_unloaded_; }

  std::map<std::string, const void*> shadows; // Of its variables, by symbol.

private:
  const void* image_ = nullptr;
  std::string kept_image_;
  bool is_unloaded_ = false;
  std::optional<module::Module> module_;
  std::optional<const void*> binary_;
};

struct KernelName {
  Unit* unit;
  const module::Kernel* kernel;
};

struct VariableName {
  Unit* unit;
  const module::Variable* variable;
};

Unit& register_unit(const void* image);
Unit& register_unit(module::Module module);
void unregister_kernels(const Unit& unit);
void register_kernel(Unit& unit, const void* stub, const char* symbol);
void register_variable(Unit& unit, const void* shadow, const char* symbol);

const std::vector<const void*>& kernel_stubs(); // In the order of registration.
// Throws cudaErrorInvalidDeviceFunction.
KernelName find_kernel(const void* stub);
// For a kernel that device code of this unit names. Throws cudaErrorInvalidDeviceFunction.
const void* numbered_stub(Unit& caller, std::uint64_t number);
// Throws cudaErrorInvalidSymbol.
VariableName find_variable(const void* shadow);
bool is_registered_variable(const void* shadow);

// Several units may define one inline or template variable, or share one through -rdc.
// This is the definition that counts.
VariableName definition_of(Unit& unit, std::size_t index);

// The value of __CUDA_ARCH__ that the program was compiled with. For a program with no kernels of
// its own it is `native`, unless that is 0.
unsigned program_architecture(unsigned native);

} // namespace cuport::runtime
