#include "verify/cuda/resources.h"

#include "verify/cuda/libraries.h"

#include <cupti.h>

namespace cuport::cuda {
namespace {

using recording::MemoryKind;

std::uint64_t number(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// One call's effect on the resources.
struct Change {
  Resources& resources;
  CUcontext context;

  // Whatever was at these addresses is gone, even if its end was not seen.
  void add(MemoryKind kind, std::uint64_t address, std::uint64_t size, const char* symbol = "") {
    remove_range(address, size);
    // cuBLAS's workspaces lie beside the program's memory, and what it leaves there is no result.
    if (kind != MemoryKind::Variable && vendor_library_on_stack().starts_with("libcublas")) return;
    resources.memory[address] = {context, {kind, address, size, symbol}};
    resources.bytes += size;
    if (kind == MemoryKind::Pinned) resources.new_pinned.push_back(address);
  }
  void remove(std::uint64_t address) {
    if (resources.memory.contains(address)) remove_range(address, 1);
  }
  void remove_range(std::uint64_t address, std::uint64_t size) {
    if (size == 0) return;
    const auto gone = resources.memory_between(address, address + size - 1);
    for (const auto& [start, memory] : gone) resources.bytes -= memory.allocation.size;
    resources.memory.erase(gone.begin(), gone.end());
  }
  void add_variable(const auto& p) {
    resources.names.variables.insert(p.name);
    if (p.dptr && p.bytes) add(MemoryKind::Variable, *p.dptr, *p.bytes, p.name);
  }
  void remove_array(CUarray array) {
    for (auto* objects : {&resources.textures, &resources.surfaces})
      std::erase_if(*objects, [&](const auto& entry) {
        const CUDA_RESOURCE_DESC& resource = entry.second.resource;
        return resource.resType == CU_RESOURCE_TYPE_ARRAY && resource.res.array.hArray == array;
      });
  }
};

using Rule = void (*)(Change, const void*);

// The "_ptsz" form of a call has the same parameters as the plain one.
#define RULE(name, version, ...)                                                                   \
  {#name, [](Change c, const void* parameters) {                                                   \
     const auto& p = *static_cast<const name##version##_params*>(parameters);                      \
     __VA_ARGS__;                                                                                  \
   }}

const auto& rules() {
  using enum MemoryKind;
  static const auto& table = *new std::map<std::string_view, Rule>{
      RULE(cuMemAlloc, _v2, c.add(Device, *p.dptr, p.bytesize)),
      RULE(cuMemAllocPitch, _v2, c.add(Device, *p.dptr, *p.pPitch * p.Height)),
      RULE(cuMemAllocAsync, , c.add(Device, *p.dptr, p.bytesize)),
      RULE(cuMemAllocFromPoolAsync, , c.add(Device, *p.dptr, p.bytesize)),
      RULE(cuMemMap, , c.add(Device, p.ptr, p.size)),
      RULE(cuMemAllocManaged, , c.add(Managed, *p.dptr, p.bytesize)),
      RULE(cuMemAllocHost, _v2, c.add(Pinned, number(*p.pp), p.bytesize)),
      RULE(cuMemHostAlloc, , c.add(Pinned, number(*p.pp), p.bytesize)),
      RULE(cuMemHostRegister, _v2, c.add(Pinned, number(p.p), p.bytesize)),
      RULE(cuMemFree, _v2, c.remove(p.dptr)),
      RULE(cuMemFreeAsync, , c.remove(p.dptr)),
      RULE(cuMemFreeHost, , c.remove(number(p.p))),
      RULE(cuMemHostUnregister, , c.remove(number(p.p))),
      RULE(cuMemUnmap, , c.remove_range(p.ptr, p.size)),
      RULE(cuModuleGetGlobal, _v2, c.add_variable(p)),
      RULE(cuLibraryGetGlobal, , c.add_variable(p)),
      RULE(cuLibraryGetManaged, , c.add_variable(p)),
      RULE(cuTexObjectCreate, ,
           c.resources.textures[*p.pTexObject] = {c.context, *p.pResDesc, *p.pTexDesc,
                                                  p.pResViewDesc != nullptr}),
      RULE(cuSurfObjectCreate, , c.resources.surfaces[*p.pSurfObject] = {c.context, *p.pResDesc}),
      RULE(cuTexObjectDestroy, , c.resources.textures.erase(p.texObject)),
      RULE(cuSurfObjectDestroy, , c.resources.surfaces.erase(p.surfObject)),
      RULE(cuArrayDestroy, , c.remove_array(p.hArray)),
      RULE(cuLibraryLoadData, , c.resources.libraries[*p.library] = p.code),
      RULE(cuLibraryUnload, , c.resources.libraries.erase(p.library)),
  };
  return table;
}
#undef RULE

} // namespace

Process& process() {
  static Process& instance = *new Process;
  return instance;
}

void track_call(std::string_view name, const void* parameters, CUcontext context) {
  const auto rule = rules().find(name);
  if (rule == rules().end()) return;
  process().with_resources([&](Resources& r) { rule->second({r, context}, parameters); });
}

void forget_context(CUcontext context) {
  const auto is_of_it = [&](const auto& entry) { return entry.second.context == context; };
  process().with_resources([&](Resources& resources) {
    for (const auto& entry : resources.memory)
      if (is_of_it(entry)) resources.bytes -= entry.second.allocation.size;
    std::erase_if(resources.memory, is_of_it);
    std::erase_if(resources.textures, is_of_it);
    std::erase_if(resources.surfaces, is_of_it);
    std::erase_if(resources.gates, [&](const Gate& gate) { return gate.context == context; });
  });
  ++process().unloads;
}

} // namespace cuport::cuda
