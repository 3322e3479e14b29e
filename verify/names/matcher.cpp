#include "verify/names/names.h"
#include "verify/names/normal_name.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace cuport::names {
namespace {

struct Candidate {
  std::size_t module, index;
  NormalName normal;
};
using Candidates = std::vector<Candidate>;

std::string key_of(const NormalName& normal) { return normal.name + normal.parameters; }

// Keeps those that fit. A clue that fits none is no clue.
void narrow(Candidates& candidates, const auto& fits) {
  if (std::ranges::any_of(candidates, fits)) std::erase_if(candidates, std::not_fn(fits));
}

// In Clang's mangling. An enumerator among template arguments looks the same, which is safe.
bool may_be_internal(const std::string& symbol) {
  const auto marks_static = [](char a, unsigned char b) { return a == 'L' && std::isdigit(b); };
  return symbol.find("_GLOBAL__N") != std::string::npos ||
         std::ranges::adjacent_find(symbol, marks_static) != symbol.end();
}

// The compilers, or their libraries' headers, may spell such a type differently.
bool has_scoped_types(const NormalName& normal) {
  return normal.parameters.find("::") != std::string::npos ||
         normal.parameters.find("decltype") != std::string::npos;
}

} // namespace

struct Matcher::Index {
  std::span<const module::Module> modules;
  std::map<std::string, Candidates> kernels, variables; // By name.
  std::vector<std::set<std::string>> keys;              // Of each module's kernels.

  static Candidates named(const std::map<std::string, Candidates>& all, const std::string& name) {
    const auto found = all.find(name);
    return found == all.end() ? Candidates() : found->second;
  }
  const module::Kernel& kernel_of(const Candidate& c) const {
    return modules[c.module].kernels[c.index];
  }
  const module::Variable& variable_of(const Candidate& c) const {
    return modules[c.module].variables[c.index];
  }

  // A file's name may be known whole, without its folder, or only as nvcc's tag.
  void narrow_by_file(Candidates& candidates, const std::string& file,
                      const std::string& tag) const {
    const auto source = [&](const Candidate& c) { return modules[c.module].source_file; };
    narrow(candidates, [&](const Candidate& c) { return source(c) == file; });
    for (const std::string& wanted : {tag, file_tag_of(file)})
      narrow(candidates, [&](const Candidate& c) { return file_tag_of(source(c)) == wanted; });
  }

  bool has_own_tag(std::size_t module) const {
    return std::ranges::count(modules, file_tag_of(modules[module].source_file),
                              [](const module::Module& m) { return file_tag_of(m.source_file); }) ==
           1;
  }

  // nvcc may drop a kernel that is never launched, so a module may have more than the neighbours.
  void narrow_by_neighbours(Candidates& candidates, const recording::Callee& callee) const {
    std::set<std::string> neighbours, tags;
    for (const std::string& symbol : callee.neighbours) {
      const NormalName normal = NormalName::of(symbol);
      if (kernels.contains(normal.name)) neighbours.insert(key_of(normal));
      if (!normal.file_tag.empty()) tags.insert(normal.file_tag);
    }
    if (neighbours.empty()) return;
    if (tags.size() == 1) narrow_by_file(candidates, {}, *tags.begin());
    narrow(candidates,
           [&](const Candidate& c) { return std::ranges::includes(keys[c.module], neighbours); });
    narrow(candidates, [&](const Candidate& c) {
      return std::ranges::all_of(modules[c.module].kernels, [&](const module::Kernel& kernel) {
        return may_be_internal(kernel.symbol) ||
               neighbours.contains(key_of(NormalName::of(kernel.symbol)));
      });
    });
  }

  // Several sources may instantiate one template, or include one static kernel.
  bool is_one_kernel(const Candidates& candidates) const {
    const module::Kernel& first = kernel_of(candidates.front());
    return std::ranges::all_of(candidates, [&](const Candidate& c) {
      const module::Kernel& other = kernel_of(c);
      return other.symbol == first.symbol &&
             (other == first || (first.symbol.starts_with("_Z") && !may_be_internal(first.symbol) &&
                                 other.line == first.line));
    });
  }

  bool is_one_variable(const Candidates& candidates) const {
    const std::string& identity = variable_of(candidates.front()).identity;
    return candidates.size() == 1 || std::ranges::all_of(candidates, [&](const Candidate& c) {
             return !identity.empty() && variable_of(c).identity == identity;
           });
  }

  Match ambiguous(const std::string& symbol, const Candidates& candidates) const {
    std::string sources;
    for (const Candidate& c : candidates)
      sources += (sources.empty() ? "'" : " or in '") + modules[c.module].source_file + "'";
    return {.problem = "'" + display_name(symbol) + "' could be the one in " + sources +
                       "; give them different names"};
  }
};

Matcher::Matcher(std::span<const module::Module> modules) : index_(new Index{modules}) {
  for (std::size_t m = 0; m < modules.size(); ++m) {
    std::set<std::string>& keys = index_->keys.emplace_back();
    for (std::size_t i = 0; i < modules[m].kernels.size(); ++i) {
      const NormalName normal = NormalName::of(modules[m].kernels[i].symbol);
      index_->kernels[normal.name].push_back({m, i, normal});
      keys.insert(key_of(normal));
    }
    for (std::size_t i = 0; i < modules[m].variables.size(); ++i) {
      const NormalName normal = NormalName::of(modules[m].variables[i].symbol);
      index_->variables[normal.name + normal.twin].push_back({m, i, normal});
    }
  }
}

Matcher::~Matcher() = default;

Match Matcher::kernel(const recording::Callee& callee) const {
  const NormalName normal = NormalName::of(callee.symbol);
  Candidates candidates = Index::named(index_->kernels, normal.name);
  narrow(candidates, [&](const Candidate& c) { return c.normal.parameters == normal.parameters; });
  std::erase_if(candidates, [&](const Candidate& c) {
    return c.normal.parameters != normal.parameters &&
           !(has_scoped_types(normal) && has_scoped_types(c.normal));
  });
  if (candidates.empty())
    return {.problem = "the ported program has no kernel '" + display_name(callee.symbol) +
                       normal.parameters + "'"};
  index_->narrow_by_file(candidates, callee.file, normal.file_tag);
  if (candidates.size() > 1) index_->narrow_by_neighbours(candidates, callee);
  // Two lambdas or local types can read alike. Within one module, the symbol itself may decide.
  if (candidates.front().module == candidates.back().module)
    narrow(candidates,
           [&](const Candidate& c) { return index_->kernel_of(c).symbol == callee.symbol; });
  if (!index_->is_one_kernel(candidates)) return index_->ambiguous(callee.symbol, candidates);
  return {candidates.front().module, candidates.front().index};
}

Match Matcher::variable(const std::string& symbol, const std::string& file,
                        std::size_t user) const {
  // The CPU reference gives identities where linked sources have static variables of one name.
  const auto& own = index_->modules[user].variables;
  const auto same = std::ranges::find(own, symbol, &module::Variable::identity);
  if (same != own.end() && !symbol.empty() && same->symbol != symbol)
    return {user, static_cast<std::size_t>(same - own.begin())};
  const NormalName normal = NormalName::of(symbol);
  Candidates candidates = Index::named(index_->variables, normal.name + normal.twin);
  if (candidates.empty())
    return {.problem = "the ported program has no variable '" + display_name(symbol) + "'"};
  // A linked module has the static variables that its kernels reach in other sources, after its
  // own.
  const auto defining = std::ranges::find(candidates, normal.file_tag, [&](const Candidate& c) {
    return file_tag_of(index_->modules[c.module].source_file);
  });
  if (defining != candidates.end() && index_->has_own_tag(defining->module)) {
    const std::string& identity = index_->variable_of(*defining).identity;
    const auto linked = std::ranges::find(own, identity, &module::Variable::identity);
    if (linked != own.end() && !identity.empty())
      return {user, static_cast<std::size_t>(linked - own.begin())};
  }
  // A variable that sources share is the user's own too, whichever of them defines it.
  if (!index_->is_one_variable(candidates))
    index_->narrow_by_file(candidates, file, normal.file_tag);
  narrow(candidates, [&](const Candidate& c) { return c.module == user; });
  narrow(candidates, [&](const Candidate& c) { return index_->variable_of(c).symbol == symbol; });
  if (!index_->is_one_variable(candidates)) return index_->ambiguous(symbol, candidates);
  return {candidates.front().module, candidates.front().index};
}

} // namespace cuport::names
