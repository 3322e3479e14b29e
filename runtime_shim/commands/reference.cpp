#include "runtime_shim/commands/reference.h"

#include "module/serialize.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/opencl/reference_driver.h"
#include "runtime_shim/textures/device_state.h"
#include "support/never_destroyed.h"

#include <cuda_runtime_api.h>

namespace cuport::runtime {
namespace {

using reference::MemoryFacts;

class ProgramMemory final : public reference::AddressSpace {
public:
  void list_textures(Visitor& visitor) const override {
    const texture::DeviceState& state = texture::device_state();
    for (const auto& array : texture::device_arrays()) {
      const Allocation& memory = *find_place(array->texels()).allocation;
      visitor.add(MemoryFacts{MemoryFacts::Kind::Array, memory.start, memory.size,
                              array->description(), array->extent(), array->flags()});
    }
    for (const auto* textures : {&state.textures, &state.surfaces}) {
      for (const auto& [handle, texture] : *textures) {
        const Allocation& memory = *find_place(reinterpret_cast<void*>(handle)).allocation;
        visitor.add(MemoryFacts{MemoryFacts::Kind::Descriptors, memory.start, memory.size});
        visitor.add(
            facts_of(handle, texture.resource, textures == &state.surfaces, texture.settings));
      }
    }
    for (const auto& [reference, binding] : state.bindings)
      if (binding.is_surface)
        visitor.add(facts_of(texture::bound_handle(reference), binding.resource, true, {}));
  }

  void list_memory(std::uintptr_t first, std::uintptr_t last, Visitor& visitor) const override {
    for (const AllocationPointer& memory : allocations_between(first, last))
      visitor.add(MemoryFacts{kind_of(memory->kind), memory->start, memory->size});
  }

  reference::MemoryExtent extent() const override {
    const auto [lowest, highest, bytes] = allocated_extent();
    return {lowest, highest, bytes};
  }

  std::size_t room_at(const void* address) const override {
    const Place place = find_place(address);
    return place ? place.allocation->size - place.offset : 0;
  }

private:
  static reference::TextureFacts facts_of(std::uint64_t handle, const texture::Resource& resource,
                                          bool is_surface, const cudaTextureDesc& settings) {
    return {handle,
            is_surface,
            reinterpret_cast<const void*>(resource.layout.texels),
            resource.layout.width,
            resource.description,
            settings};
  }

  static MemoryFacts::Kind kind_of(MemoryKind kind) {
    if (kind == MemoryKind::Device) return MemoryFacts::Kind::Device;
    return kind == MemoryKind::Managed ? MemoryFacts::Kind::Managed : MemoryFacts::Kind::Host;
  }
};

// Zero where its settings no longer suit what it is bound to. The kernel may not even name it.
std::uint64_t handle_of(const Unit& unit, const module::Variable& texture) {
  const auto shadow = unit.shadows.find(texture.symbol);
  try {
    return shadow == unit.shadows.end() ? 0 : texture::bound_handle(shadow->second);
  } catch (const Error&) {
    return 0;
  }
}

std::vector<reference::VariableFacts> variables_of(Device& device, Unit& unit) {
  std::vector<reference::VariableFacts> all;
  for (const module::Variable& variable : unit.module().variables) {
    const bool is_texture = variable.kind == module::VariableKind::TextureReference;
    const std::uint64_t value =
        is_texture ? handle_of(unit, variable)
                   : reinterpret_cast<std::uintptr_t>(
                         storage_of(device, definition_of(unit, all.size()))->start);
    all.push_back({variable.symbol, variable.identity.empty() ? variable.symbol : variable.identity,
                   is_texture, value, variable.size, variable.initial});
  }
  return all;
}

// `cuport verify` finds the other modules in the program's files.
std::string_view translation_to_record(Unit& unit) {
  if (unit.is_embedded()) return {};
  std::string& bytes = support::never_destroyed<std::map<const Unit*, std::string>>()[&unit];
  if (bytes.empty()) {
    module::Module bare = unit.module();
    bare.reference.clear();
    bytes = module::serialize(bare);
  }
  return bytes;
}

} // namespace

LoadedKernel& load_with_sizes(Device& device, const void* stub) {
  LoadedKernel& kernel = load_kernel(device, stub);
  if (!device.capabilities().quirks.runs_cuda) return kernel;
  const module::Module& module = kernel.unit().module();
  const std::vector variables = variables_of(device, kernel.unit());
  const std::span sizes =
      reference_library()->parameter_sizes({.image = module.reference,
                                            .source_file = module.source_file,
                                            .symbol = kernel.kernel().symbol,
                                            .variables = variables,
                                            .loaded_module = translation_to_record(kernel.unit())});
  kernel.argument_sizes.assign(sizes.begin(), sizes.end());
  return kernel;
}

void launch_on_reference(LoadedKernel& kernel, const LaunchShape& shape,
                         std::span<const std::span<const std::byte>> arguments, Queue& queue) {
  std::vector<const void*> addresses;
  for (const std::span<const std::byte> value : arguments) addresses.push_back(value.data());
  const auto narrow = [](const Shape& sizes) {
    return std::array{static_cast<std::uint32_t>(sizes[0]), static_cast<std::uint32_t>(sizes[1]),
                      static_cast<std::uint32_t>(sizes[2])};
  };
  const module::Module& module = kernel.unit().module();
  const std::vector variables = variables_of(queue.device(), kernel.unit());
  const std::string title = kernel.title();
  const Submission submission(queue);
  const cudaError_t error = reference_library()->launch(
      {queue.handle(), queue.log.buffer(queue.device()), module.reference, module.source_file,
       kernel.kernel().symbol, title.c_str(), narrow(shape.grid), narrow(shape.block),
       shape.dynamic_shared, addresses.data(), variables, translation_to_record(kernel.unit())},
      ProgramMemory());
  require(error == cudaSuccess, error);
  queue.log.written_by(queue.mark());
}

void tell_of_refused_launch(cudaError_t error) {
  if (reference_library()) reference_library()->note_refused_launch(cudaGetErrorName(error));
}

int call_on_reference(const reference::RoutineCall& call, Queue& queue) {
  synchronize(queue);
  return reference_library()->call_routine(call, ProgramMemory());
}

} // namespace cuport::runtime
