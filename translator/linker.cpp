#include "translator/linker.h"

#include "translator/ir/walk.h"
#include "translator/link/records.h"
#include "translator/link/resolve.h"

#include <algorithm>

namespace cuport::link {
namespace {

// Which object each thing came from.
struct Origins {
  explicit Origins(std::span<const std::unique_ptr<Object>> objects) {
    for (const auto& object : objects) {
      for (const ir::Function* function : object->functions) owners[function] = object.get();
      for (const module::Variable& each : object->unit.variables) owners[&each] = object.get();
      for (const ir::Variable* variable : object->variables)
        if (is_in_module(*variable))
          descriptions[variable] = &object->unit.variables[variable->module_index];
    }
  }

  std::map<const void*, const Object*> owners;
  std::map<const ir::Variable*, const module::Variable*> descriptions;
};

// The variables of one finished module: the file's own, then those that it reaches in others.
class VariableTable {
public:
  VariableTable(const Origins& origins, const Resolution& resolution)
      : origins_(origins), resolution_(resolution) {}

  std::uint32_t index_of(const module::Variable* wanted) {
    if (const auto found = resolution_.definitions.find(wanted);
        found != resolution_.definitions.end())
      wanted = found->second;
    const auto [known, is_new] = indices_.try_emplace(wanted, originals_.size());
    if (is_new) originals_.push_back(wanted);
    return known->second;
  }

  // An initial value may point to more variables, and to one that has no definition.
  std::vector<module::Variable> finish(std::vector<Problem>& problems) {
    std::vector<module::Variable> variables;
    while (variables.size() < originals_.size()) {
      const module::Variable* original = originals_[variables.size()];
      for (module::Relocation& relocation : variables.emplace_back(*original).relocations) {
        const module::Variable* target =
            &origins_.owners.at(original)->unit.variables[relocation.target];
        if (const auto fault = resolution_.faults.find(target); fault != resolution_.faults.end())
          problems.push_back(fault->second);
        relocation.target = index_of(target);
      }
    }
    return variables;
  }

private:
  const Origins& origins_;
  const Resolution& resolution_;
  std::map<const module::Variable*, std::uint32_t> indices_;
  std::vector<const module::Variable*> originals_;
};

std::optional<Problem> find_fault(const std::vector<ir::Function*>& tree,
                                  const Resolution& resolution) {
  std::optional<Problem> fault;
  const auto check = [&](const void* thing) {
    const auto found = resolution.faults.find(thing);
    if (found != resolution.faults.end() && !(fault && fails_link(*fault))) fault = found->second;
  };
  for (const ir::Function* function : tree) {
    check(function);
    ir::visit(function->body, [&](const ir::Expr& expr) {
      if (expr.variable() != nullptr) check(expr.variable());
    });
  }
  return fault;
}

// A kernel is built as a whole, so it takes the most exact settings of the files that it reaches.
// The functions from those with -ftz may then have to flush by themselves.
void add_settings(const Object& reached, TranslateOptions& options) {
  options.contract &= reached.contract;
  options.settings.precise_divide_sqrt |= reached.module.settings.precise_divide_sqrt;
  options.settings.fast_divide &= reached.module.settings.fast_divide;
  options.settings.flush_denormals &= reached.module.settings.flush_denormals;
}

Translation finish(Object& object, const Origins& origins, const Resolution& resolution,
                   TranslateOptions options) {
  options.contract = object.contract;
  options.least_lowering = object.least_lowering;
  options.settings = object.module.settings;
  VariableTable table(origins, resolution);
  for (const module::Variable& variable : object.unit.variables) table.index_of(&variable);

  std::set<std::string> reported;
  for (ir::Kernel& kernel : object.unit.kernels) {
    if (kernel.problem) reported.insert(kernel.problem->place);
    if (kernel.problem) continue;
    const std::vector<ir::Function*> tree = ir::call_tree(kernel.function);
    kernel.problem = find_fault(tree, resolution);
    if (kernel.problem) continue;
    for (ir::Function* function : tree) {
      const Object& owner = *origins.owners.at(function);
      add_settings(owner, options);
      function->flushes_floats = owner.module.settings.flush_denormals;
      ir::visit(function->body, [&](const ir::Expr& expr) {
        if (expr.variable() != nullptr && is_in_module(*expr.variable()))
          expr.variable()->module_index = table.index_of(origins.descriptions.at(expr.variable()));
      });
    }
  }
  std::vector<Problem> problems;
  module::Module module = object.module;
  module.settings = options.settings;
  module.variables = table.finish(problems);
  // No kernel may run with a pointer to nothing in a variable.
  for (ir::Kernel& kernel : object.unit.kernels)
    if (!kernel.problem && !problems.empty()) kernel.problem = problems.front();

  Translation result = translate_kernels(object.unit, std::move(module), options);
  std::erase_if(result.problems, [&](const Problem& problem) {
    return reported.contains(problem.place) && !fails_link(problem);
  });
  for (Problem& problem : problems)
    if (std::ranges::count(result.problems, problem.place, &Problem::place) == 0)
      result.problems.push_back(std::move(problem));
  return result;
}

} // namespace

bool fails_link(const Problem& problem) {
  return problem.name == kUndefined || problem.name == kDuplicate || problem.name == kMismatch;
}

void Linker::add(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view stored = take_stored(bytes);
    if (!added_.insert(module_symbol(stored)).second) continue;
    objects_.push_back(load(stored));
    symbols_.push_back(module_symbol(stored));
  }
}

void Linker::finish_all() {
  for (const auto& object : objects_) object->waits = true;
}

Result Linker::link(const TranslateOptions& options) {
  unite_records(objects_);
  const Resolution resolution = resolve(objects_);
  const Origins origins(objects_);
  Result result{.duplicates = resolution.duplicates};
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    Object& object = *objects_[i];
    if (!object.waits || provided_.contains(symbols_[i])) continue;
    LinkedUnit unit{symbols_[i], finish(object, origins, resolution, options), {object.attachment}};
    for (const auto& other : objects_)
      if (other.get() != &object) unit.attachments.push_back(other->attachment);
    result.units.push_back(std::move(unit));
  }
  return result;
}

} // namespace cuport::link
