#include "runtime_shim/kernels/variables.h"

#include "runtime_shim/kernels/device_services.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/open_devices.h"
#include "support/never_destroyed.h"

#include <cstring>
#include <unordered_map>

namespace cuport::runtime {
namespace {

using module::VariableKind;

struct Variables {
  struct Stored {
    Unit* unit;
    AllocationPointer allocation;
  };
  std::unordered_map<const module::Variable*, Stored> made;
};

Variables& managed_variables() { return support::never_destroyed<Variables>(); }

void write_initial_value(const VariableName& name, const Allocation& allocation) {
  std::vector<std::uint8_t> bytes = name.variable->initial;
  bytes.resize(allocation.size);
  if (const AllocationPointer memory = service_memory(allocation.device, name.variable->symbol))
    std::memcpy(bytes.data(), static_cast<const void*>(&memory->start), sizeof memory->start);
  for (const module::Relocation& relocation : name.variable->relocations) {
    const VariableName target = definition_of(*name.unit, relocation.target);
    const std::byte* address = storage_of(allocation.device, target)->start + relocation.addend;
    std::memcpy(&bytes[relocation.offset], static_cast<const void*>(&address), sizeof address);
  }
  if (allocation.kind == MemoryKind::Managed || allocation.is_paged())
    std::memcpy(allocation.start, bytes.data(), bytes.size());
  else
    write_now(allocation.device, allocation.storage.buffer, allocation.storage.offset, bytes.size(),
              bytes.data());
}

AllocationPointer allocate_for(Device& device, const module::Variable& variable) {
  const std::size_t size = std::max<std::size_t>(variable.size, 1);
  if (variable.kind == VariableKind::Managed) return allocate_managed(device, size);
  const bool is_constant = variable.kind == VariableKind::Constant;
  return allocate_device(device, size,
                         is_constant ? StorageKind::WholeBuffer : StorageKind::Device);
}

AllocationPointer private_storage_of_symbol(const void* symbol) {
  Device& device = current_device();
  if (is_registered_variable(symbol)) return private_storage_of(device, find_variable(symbol));
  const Place place = find_place(symbol);
  require(place && place.offset == 0 && place.allocation->is_variable &&
              place.allocation->kind == MemoryKind::Managed,
          cudaErrorInvalidSymbol);
  return place.allocation;
}

AllocationPointer exposed(AllocationPointer allocation) {
  allocation->is_exposed = true;
  return allocation;
}

} // namespace

AllocationPointer private_storage_of(Device& device, const VariableName& name) {
  require(name.variable->kind != VariableKind::TextureReference, cudaErrorInvalidSymbol);
  const bool is_managed = name.variable->kind == VariableKind::Managed;
  auto& made = (is_managed ? managed_variables() : device.state<Variables>()).made;
  if (const auto found = made.find(name.variable); found != made.end())
    return found->second.allocation;

  AllocationPointer allocation = allocate_for(device, *name.variable);
  allocation->is_variable = true;
  // Known before it is filled, since variables may point to one another.
  made[name.variable] = {name.unit, allocation};
  try {
    write_initial_value(name, *allocation);
  } catch (...) {
    made.erase(name.variable);
    forget(*allocation);
    throw;
  }
  return allocation;
}

AllocationPointer storage_of(Device& device, const VariableName& name) {
  return exposed(private_storage_of(device, name));
}

AllocationPointer storage_of_symbol(const void* symbol) {
  return exposed(private_storage_of_symbol(symbol));
}

std::byte* in_symbol(const void* symbol, std::size_t offset, std::size_t size, cudaMemcpyKind kind,
                     cudaMemcpyKind with_host) {
  const AllocationPointer variable = private_storage_of_symbol(symbol);
  require(offset <= variable->size && size <= variable->size - offset);
  require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return variable->start + offset;
}

void* managed_address(const void* shadow) {
  const VariableName name = find_variable(shadow);
  // One that exists needs no driver, which a late destructor may be without.
  const auto& made = managed_variables().made;
  if (const auto found = made.find(name.variable); found != made.end())
    return found->second.allocation->start;
  return storage_of(device_at(current_ordinal()), name)->start;
}

void release_variables(Device& device, const Unit& unit) {
  for (Variables* variables : {&device.state<Variables>(), &managed_variables()})
    std::erase_if(variables->made, [&](const auto& entry) {
      if (entry.second.unit == &unit) forget(*entry.second.allocation);
      return entry.second.unit == &unit;
    });
}

void reset_managed_variables(Device& device) {
  for (const auto& [variable, stored] : Variables(managed_variables()).made)
    if (&stored.allocation->device == &device)
      write_initial_value({stored.unit, variable}, *stored.allocation);
}

} // namespace cuport::runtime
