#include "runtime_shim/kernels/registry.h"

#include "module/architecture.h"
#include "module/kernel_number.h"
#include "module/serialize.h"
#include "runtime_shim/base/error.h"
#include "runtime_shim/kernels/edited_kernels.h"
#include "support/never_destroyed.h"

#include <dlfcn.h>

#include <algorithm>
#include <list>
#include <unordered_map>

namespace cuport::runtime {
namespace {

template <class T> class Symbols {
public:
  // The first unit keeps an address, unless it was unloaded and other code now lies there.
  void add(Unit& unit, const void* address, const char* symbol) {
    Entry& entry = entries_[address];
    if (!entry.unit || entry.unit->is_unloaded()) entry = {&unit, symbol};
  }

  void remove(const Unit& unit) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.unit == &unit; });
  }

  bool has(const void* address) const { return entries_.contains(address); }

  std::pair<Unit*, const T*> find(const void* address, std::vector<T> module::Module::* list,
                                  cudaError_t unknown) {
    const auto found = entries_.find(address);
    require(found != entries_.end(), unknown);
    Entry& entry = found->second;
    if (!entry.definition) {
      const module::Module& module = entry.unit->module();
      const auto definition = std::ranges::find(module.*list, entry.symbol, &T::symbol);
      if (definition == (module.*list).end())
        throw Error(unknown, "the translation of " + module.source_file + " lacks " + entry.symbol);
      entry.definition = &*definition;
    }
    return {entry.unit, entry.definition};
  }

private:
  struct Entry {
    Unit* unit = nullptr;
    std::string symbol;
    const T* definition = nullptr;
  };
  std::unordered_map<const void*, Entry> entries_;
};

struct Registry {
  std::list<Unit> units;
  Symbols<module::Kernel> kernels;
  std::vector<const void*> stubs;
  std::map<std::pair<const Unit*, std::uint64_t>, const void*> numbered;
  Symbols<module::Variable> variables;
  // By program or shared library, and by identity. The size tells apart namesakes in faulty code.
  std::map<std::tuple<const void*, std::string, std::uint64_t>, VariableName> linked;
};

bool has_entry(const std::string& entry) {
  return std::ranges::any_of(support::never_destroyed<Registry>().units, [&](Unit& unit) {
    return std::ranges::count(unit.module().kernels, entry, &module::Kernel::entry) != 0;
  });
}

// Of the copies that linked modules have of a variable, the first to be asked for counts.
VariableName among_copies(const VariableName& name) {
  const module::Variable& variable = *name.variable;
  if (variable.identity.empty()) return name;
  VariableName& first = support::never_destroyed<Registry>()
                            .linked[{name.unit->binary(), variable.identity, variable.size}];
  if (!first.unit || (first.unit->is_unloaded() && !name.unit->is_unloaded())) first = name;
  return first;
}

} // namespace

Unit::Unit(module::Module module) : module_(std::move(module)), binary_(this) {
  apply_edited_kernels(*module_);
}

const module::Module& Unit::module() {
  try {
    if (!module_) {
      module_ = module::deserialize(is_unloaded_ ? kept_image_ : module::embedded_bytes(image_));
      apply_edited_kernels(*module_);
    }
  } catch (const module::FormatError& error) {
    throw Error(cudaErrorInvalidKernelImage, error.what());
  }
  return *module_;
}

const void* Unit::binary() {
  Dl_info found{};
  if (!binary_) binary_ = dladdr(image_, &found) != 0 ? found.dli_fbase : nullptr;
  return *binary_;
}

void Unit::unload() {
  try {
    if (!module_ && !is_unloaded_) kept_image_ = module::embedded_bytes(image_);
  } catch (const module::FormatError&) {
    kept_image_.clear(); // module() reports it, should anyone ask.
  }
  is_unloaded_ = true;
}

Unit& register_unit(const void* image) {
  return support::never_destroyed<Registry>().units.emplace_back(image);
}

Unit& register_unit(module::Module module) {
  return support::never_destroyed<Registry>().units.emplace_back(std::move(module));
}

void unregister_kernels(const Unit& unit) {
  support::never_destroyed<Registry>().kernels.remove(unit);
}

void register_kernel(Unit& unit, const void* stub, const char* symbol) {
  support::never_destroyed<Registry>().kernels.add(unit, stub, symbol);
  support::never_destroyed<Registry>().stubs.push_back(stub);
}

const std::vector<const void*>& kernel_stubs() {
  return support::never_destroyed<Registry>().stubs;
}

void register_variable(Unit& unit, const void* shadow, const char* symbol) {
  support::never_destroyed<Registry>().variables.add(unit, shadow, symbol);
  unit.shadows[symbol] = shadow;
}

KernelName find_kernel(const void* stub) {
  report_unused_edits(has_entry);
  const auto [unit, kernel] = support::never_destroyed<Registry>().kernels.find(
      stub, &module::Module::kernels, cudaErrorInvalidDeviceFunction);
  return {unit, kernel};
}

const void* numbered_stub(Unit& caller, std::uint64_t number) {
  Registry& registry = support::never_destroyed<Registry>();
  const void*& stub = registry.numbered[{&caller, number}];
  const auto look_in = [&](Unit& unit) {
    if (stub || unit.binary() != caller.binary()) return;
    if (const module::Kernel* kernel = module::numbered_kernel(unit.module(), number))
      registry.kernels.add(unit, stub = kernel, kernel->symbol.c_str());
  };
  look_in(caller);
  std::ranges::for_each(registry.units, look_in);
  if (!stub)
    throw Error(cudaErrorInvalidDeviceFunction,
                "a kernel of " + caller.module().source_file +
                    " launched one that is not in the program; link the file that defines it");
  return stub;
}

VariableName find_variable(const void* shadow) {
  const auto [unit, variable] = support::never_destroyed<Registry>().variables.find(
      shadow, &module::Module::variables, cudaErrorInvalidSymbol);
  return among_copies({unit, variable});
}

bool is_registered_variable(const void* shadow) {
  return support::never_destroyed<Registry>().variables.has(shadow);
}

VariableName definition_of(Unit& unit, std::size_t index) {
  const module::Variable& variable = unit.module().variables.at(index);
  if (!variable.identity.empty()) return among_copies({&unit, &variable});
  const auto shadow = unit.shadows.find(variable.symbol);
  return shadow == unit.shadows.end() ? VariableName{&unit, &variable}
                                      : find_variable(shadow->second);
}

unsigned program_architecture(unsigned native) {
  unsigned highest = 0;
  for (Unit& unit : support::never_destroyed<Registry>().units)
    if (unit.is_embedded()) highest = std::max(highest, unit.module().architecture);
  if (highest != 0) return highest;
  return native != 0 ? native : module::kDefaultArchitecture;
}

} // namespace cuport::runtime
