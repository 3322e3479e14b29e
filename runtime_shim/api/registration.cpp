#include "runtime_shim/include/cuport/tools/registration.h"

#include "module/instance_key.h"
#include "runtime_shim/api/call_configuration.h"
#include "runtime_shim/api/entry.h"
#include "runtime_shim/base/foreign_libraries.h"
#include "runtime_shim/kernels/variables.h"

#include <array>
#include <cstdlib>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

// A ring, so that a launch whose argument throws leaves nothing that must be cleared away. It has
// no destructor either: those of globals may still launch kernels.
struct Configurations {
  std::array<CallConfiguration, 32> ring;
  std::size_t count = 0;
};
thread_local Configurations configurations;

Unit& unit_at(void** handle) { return deref(reinterpret_cast<Unit*>(handle)); }

} // namespace

unsigned cuport::api::push_configuration(const CallConfiguration& configuration) noexcept {
  configurations.ring[configurations.count++ % configurations.ring.size()] = configuration;
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  auto& [ring, count] = configurations;
  // The stub launches whatever this returns, and an empty grid makes that fail.
  const bool is_missing = count == 0;
  const CallConfiguration top = is_missing ? CallConfiguration{0, 0} : ring[--count % ring.size()];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  return is_missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

void** __cudaRegisterFatBinary(void* wrapper) {
  refuse_nvidia_libraries(wrapper);
  Unit* unit = nullptr;
  locked([&] {
    unit = &register_unit(static_cast<const ImageWrapper*>(wrapper)->image);
    set_early_work(compile_kernels_early);
  });
  return reinterpret_cast<void**>(unit);
}

void __cudaRegisterFatBinaryEnd(void** /*unit*/) {}

void __cudaUnregisterFatBinary(void** unit) {
  locked([&] { unit_at(unit).unload(); });
}

void __cudaRegisterFunction(void** unit, const void* stub, const char*, const char* symbol) {
  locked([&] { register_kernel(unit_at(unit), stub, symbol); });
}

// A stub that has no kernel is registered under a name that says so when it is launched.
void __cuportRegisterInstance(void** unit, const void* stub, const char* label, const char* name,
                              bool is_clang, size_t argument_bytes,
                              const __cuportInstance* instances) {
  using cuport::module::Mangling;
  locked([&] {
    const std::string key =
        std::string(label) + " " +
        cuport::module::key_of_stub(name, is_clang ? Mangling::Clang : Mangling::Gcc).value_or("");
    while (instances->key && instances->key != key) ++instances;
    std::string symbol = instances->key ? instances->symbol : name;
    if (!instances->key)
      symbol = "the instance of a kernel template that only host code names: " + symbol;
    else if (instances->argument_bytes != 0 && instances->argument_bytes != argument_bytes)
      symbol = "a kernel for this lambda, which captures other things on the host than on the "
               "device; list its captures by name: " +
               symbol;
    register_kernel(unit_at(unit), stub, symbol.c_str());
  });
}

void __cudaRegisterVar(void** unit, const void* shadow, const char*, const char* symbol) {
  locked([&] { register_variable(unit_at(unit), shadow, symbol); });
}

void __cudaRegisterTexture(void** unit, const void* shadow, const char*, const char* symbol) {
  __cudaRegisterVar(unit, shadow, symbol, symbol);
}

void __cudaRegisterSurface(void** unit, const void* shadow, const char*, const char* symbol) {
  __cudaRegisterVar(unit, shadow, symbol, symbol);
}

void* __cuportManagedAddress(void* shadow) {
  void* address = nullptr;
  const cudaError_t error = locked([&] { address = managed_address(shadow); });
  if (error == cudaSuccess) return address;
  // A plain use of a variable has no way to return an error.
  report(std::string("a __managed__ variable has no memory: ") + cudaGetErrorString(error));
  std::exit(1);
}
