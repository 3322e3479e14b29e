// Modules that a program loads while it runs. A CUfunction stands for a kernel as a stub does.
#include "module/module_file.h"
#include "runtime_shim/api/driver/contexts.h"
#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/base/handles.h"
#include "runtime_shim/kernels/properties.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/synchronize.h"
#include "support/descriptor.h"
#include "support/never_destroyed.h"

#include <cuda_runtime.h>

#include <algorithm>

using namespace cuport;
using namespace cuport::api;
using namespace cuport::runtime;

namespace {

struct Link {
  std::string image;
};

// Units live as long as the process, so these handles own nothing.
auto& modules() { return support::never_destroyed<Handles<CUmodule, Unit>>(); }
auto& links() { return support::never_destroyed<Handles<CUlinkState, Link>>(); }

CUmodule module_of(CUlibrary library) { return reinterpret_cast<CUmodule>(library); }

module::Module read_image(const void* image) {
  try {
    return module::from_module_file(&deref(static_cast<const char*>(image)));
  } catch (const module::FormatError& error) {
    fail_at_exit();
    throw Error(cudaErrorInvalidKernelImage, error.what());
  }
}

std::string read_image_file(const char* path) {
  try {
    return support::read_file(&deref(path));
  } catch (const std::system_error&) {
    throw Error(cudaErrorFileNotFound);
  }
}

// Nothing is compiled here, so the logs are empty. The other options are hints.
void answer_options(unsigned count, const CUjit_option* options, void** values) {
  require(count == 0 || (options && values));
  const auto value_of = [&](int option) {
    const CUjit_option* const found = std::find(options, options + count, option);
    return found == options + count ? nullptr : &values[found - options];
  };
  if (void** const time = value_of(CU_JIT_WALL_TIME)) *time = nullptr;
  for (const int log : {CU_JIT_INFO_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER}) {
    void **const buffer = value_of(log), **const size = value_of(log + 1);
    if (buffer && *buffer && size && std::exchange(*size, nullptr))
      *static_cast<char*>(*buffer) = '\0';
  }
}

void add_to_link(CUlinkState state, const void* image) {
  Link& link = *links().at(state);
  const std::string text = module::to_module_file(read_image(image));
  if (!link.image.empty())
    throw Error(cudaErrorNotSupported, "cuLinkAddData takes only one module; join the sources with "
                                       "#include, or load each by itself");
  link.image = text;
}

template <class T> const T& by_symbol(const std::vector<T>& all, const char* name) {
  const std::string plain = &deref(name);
  auto found = std::ranges::find(all, plain, &T::symbol);
  // NVIDIA's compilers leave the name of a static variable as it is written, where Clang marks it.
  if (found == all.end())
    found = std::ranges::find(all, "_ZL" + std::to_string(plain.size()) + plain, &T::symbol);
  require(found != all.end(), cudaErrorSymbolNotFound);
  return *found;
}

} // namespace

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  return driver_call([&] {
    require(module != nullptr);
    current_device();
    answer_options(count, options, values);
    Unit& unit = register_unit(read_image(image));
    for (const module::Kernel& kernel : unit.module().kernels)
      register_kernel(unit, &kernel, kernel.symbol.c_str());
    *module = modules().add({std::shared_ptr<Unit>(), &unit});
    release_with_context(*module, [loaded = *module] { cuModuleUnload(loaded); });
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  std::string image;
  const CUresult result = driver_call([&] { image = read_image_file(path); });
  return result ? result : cuModuleLoadData(module, image.c_str());
}

CUresult cuModuleUnload(CUmodule module) {
  return driver_call([&] {
    Unit& unit = *modules().remove(module);
    forget_in_contexts(module);
    unregister_kernels(unit);
    for (Device* device : open_devices()) {
      synchronize(*device);
      release_variables(*device, unit);
      release_builds(*device, unit);
    }
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return driver_call([&] {
    const module::Kernel& kernel = by_symbol(modules().at(module)->module().kernels, name);
    deref(function) = reinterpret_cast<CUfunction>(const_cast<module::Kernel*>(&kernel));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* size, CUmodule module, const char* name) {
  return driver_call([&] {
    Unit& unit = *modules().at(module);
    const auto& variables = unit.module().variables;
    const module::Variable& variable = by_symbol(variables, name);
    const AllocationPointer storage =
        storage_of(current_device(), definition_of(unit, &variable - variables.data()));
    if (pointer) *pointer = reinterpret_cast<CUdeviceptr>(storage->start);
    if (size) *size = variable.size;
  });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  return driver_call([&] {
    answer_options(count, options, values);
    deref(state) = links().add(std::make_shared<Link>());
  });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType /*type*/, void* image, size_t size,
                       const char* /*name*/, unsigned count, CUjit_option* options, void** values) {
  return driver_call([&] {
    answer_options(count, options, values);
    add_to_link(state, std::string(&deref(static_cast<const char*>(image)), size).c_str());
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned count,
                       CUjit_option* options, void** values) {
  return driver_call([&] {
    answer_options(count, options, values);
    // What it has under CUDA is in every module that needs it.
    if (type == CU_JIT_INPUT_LIBRARY && std::string_view(&deref(path)).ends_with("libcudadevrt.a"))
      return;
    add_to_link(state, read_image_file(path).c_str());
  });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size) {
  return driver_call([&] {
    std::string& linked = links().at(state)->image;
    require(!linked.empty());
    deref(image) = linked.data();
    if (size) *size = linked.size() + 1;
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return driver_call([&] { links().remove(state); });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return driver_call([&] {
    const cudaFuncAttributes all = attributes_of(load_kernel(current_device(), function));
    const int values[] = {all.maxThreadsPerBlock,
                          static_cast<int>(all.sharedSizeBytes),
                          static_cast<int>(all.constSizeBytes),
                          static_cast<int>(all.localSizeBytes),
                          all.numRegs,
                          all.ptxVersion,
                          all.binaryVersion,
                          all.cacheModeCA,
                          all.maxDynamicSharedSizeBytes,
                          all.preferredShmemCarveout};
    require(static_cast<unsigned>(attribute) < std::size(values));
    deref(value) = values[attribute];
  });
}

CUPORT_FORWARD(cuFuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value),
               cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value))
CUPORT_FORWARD(cuFuncSetCacheConfig, (CUfunction function, CUfunc_cache preference),
               cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(preference)))
CUPORT_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessor,
               (int* blocks, CUfunction function, int block_size, size_t shared_bytes),
               cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size,
                                                             shared_bytes))

CUresult cuOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int block_limit) {
  const auto bytes_for = [&](int size) {
    return shared_bytes_for ? shared_bytes_for(size) : shared_bytes;
  };
  return through_runtime([&] {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid_size, block_size, function,
                                                          bytes_for, block_limit);
  });
}

CUPORT_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
               (int* blocks, CUfunction function, int block_size, size_t shared_bytes,
                unsigned flags),
               cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                      shared_bytes, flags))
CUPORT_FORWARD(cuOccupancyAvailableDynamicSMemPerBlock,
               (size_t* bytes, CUfunction function, int blocks, int block_size),
               cudaOccupancyAvailableDynamicSMemPerBlock(bytes, function, blocks, block_size))
CUPORT_FORWARD(cuFuncGetName, (const char** name, CUfunction function),
               cudaFuncGetName(name, function))

// A library is a module that outlives contexts, and its kernels are that module's functions.

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options,
                           void** values, unsigned count, CUlibraryOption* /*hints*/,
                           void** /*hint_values*/, unsigned /*hint_count*/) {
  const CUresult result =
      cuModuleLoadDataEx(reinterpret_cast<CUmodule*>(library), image, count, options, values);
  return result ? result : driver_call([&] { forget_in_contexts(*library); });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options,
                               void** values, unsigned count, CUlibraryOption* hints,
                               void** hint_values, unsigned hint_count) {
  std::string image;
  const CUresult result = driver_call([&] { image = read_image_file(path); });
  return result ? result
                : cuLibraryLoadData(library, image.c_str(), options, values, count, hints,
                                    hint_values, hint_count);
}

CUresult cuLibraryUnload(CUlibrary library) { return cuModuleUnload(module_of(library)); }

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driver_call([&] {
    modules().at(module_of(library));
    deref(module) = module_of(library);
  });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return cuModuleGetFunction(reinterpret_cast<CUfunction*>(kernel), module_of(library), name);
}

CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* size, CUlibrary library,
                            const char* name) {
  return cuModuleGetGlobal(pointer, size, module_of(library), name);
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return driver_call([&] {
    find_kernel(kernel);
    deref(function) = reinterpret_cast<CUfunction>(kernel);
  });
}
