#include "translator/link/resolve.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::link {
namespace {

using namespace ir;

// The types of the parameters that a caller in another file gives, and of the result.
std::vector<const Type*> signature(const Function& function, std::size_t first = 0) {
  std::vector<const Type*> types = {function.result};
  for (std::size_t i = first; i < function.parameters.size(); ++i)
    types.push_back(function.parameters[i]->type);
  return types;
}

// A conversion from one to the other keeps the bits.
bool is_alike(const Type* left, const Type* right) {
  return left == right || (left->is_pointer() && right->is_pointer()) ||
         (left->is(TypeKind::Int) && right->is(TypeKind::Int) && left->bits == right->bits);
}

bool fits(const Function& declared, const Symbol& definition) {
  if (definition.function == nullptr) return false;
  std::vector<const Type*> given = signature(declared);
  if (const auto at = definition.unused_object; at && *at + 1 < given.size())
    given.erase(given.begin() + *at + 1);
  return std::ranges::equal(given, signature(*definition.function), is_alike);
}

bool fits(const Variable& declared, const Symbol& definition) {
  const Variable* defined = definition.variable;
  if (defined == nullptr || defined->storage != declared.storage) return false;
  const bool has_no_size = declared.type->is(TypeKind::Array) && declared.type->count == 0;
  return has_no_size || size_of(declared.type) == size_of(defined->type);
}

Expr call_of(const Symbol& definition, Expr old) {
  const Function& declared = *old.function();
  Function* defined = definition.function;
  Block before;
  std::vector<Expr> arguments;
  for (std::size_t i = 0; i < old.operands.size(); ++i) {
    if (definition.unused_object == i) {
      if (may_change_something(old[i])) before.push_back(evaluate(std::move(old[i])));
      continue;
    }
    const Type* wanted = defined->parameters[arguments.size()]->type;
    arguments.push_back(wanted == declared.parameters[i]->type ? std::move(old[i])
                                                               : cast(std::move(old[i]), wanted));
  }
  Expr result = call(defined, std::move(arguments), old.right_to_left());
  return sequence(std::move(before), convert(std::move(result), old.type));
}

// The variable, as a declaration with another type sees it.
Expr seen_as(const Variable& declared, Variable* defined) {
  if (declared.type == defined->type) return var(defined);
  return reinterpret(address_of(var(defined)), declared.type);
}

// An array whose size one file does not know needs no cast after all.
void simplify_decay(Expr& decayed) {
  Expr& array = decayed[0];
  if (!array.is(ExprKind::Deref) || !array[0].is(ExprKind::Cast) ||
      !array[0][0].is(ExprKind::AddressOf))
    return;
  Expr& whole = array[0][0][0];
  if (whole.is(ExprKind::Var) && is_in_module(*whole.variable()) &&
      whole.type->is(TypeKind::Array) && whole.type->element == array.type->element)
    array = std::move(whole);
}

class Resolver {
public:
  explicit Resolver(std::span<const std::unique_ptr<Object>> objects) : objects_(objects) {}

  Resolution run() {
    for (const Binding binding : {Binding::Strong, Binding::Weak, Binding::Needed})
      for (const auto& object : objects_)
        for (const Symbol& symbol : object->unit.symbols)
          if (symbol.binding == binding) add({object.get(), &symbol});
    const std::vector<Dispatch> dispatches = complete_dispatchers();
    for (const auto& object : objects_)
      for (Function* function : object->functions)
        rewrite(function->body, [&](Expr& expr) { redirect(expr); });
    for (const Dispatch& dispatch : dispatches)
      if (const auto problem = check_dispatcher(dispatch))
        result_.faults.emplace(dispatch.dispatcher, *problem);
    return std::move(result_);
  }

private:
  struct Entry {
    const Object* object;
    const Symbol* symbol;

    const module::Variable* description() const {
      const Variable* variable = symbol->variable;
      if (variable == nullptr || !is_in_module(*variable)) return nullptr;
      return &object->unit.variables[variable->module_index];
    }
  };

  void add(const Entry& entry) {
    const Symbol& symbol = *entry.symbol;
    const bool is_needed = symbol.binding == Binding::Needed;
    const bool is_shared = symbol.variable != nullptr && !is_in_module(*symbol.variable);
    const auto found = defined_.find(symbol.name);
    if (found == defined_.end() && (!is_needed || is_shared)) {
      defined_.emplace(symbol.name, entry);
    } else if (found == defined_.end()) {
      fail(entry, problem_at(symbol.place, kUndefined,
                             "undefined reference to '" + symbol.source_name +
                                 "' in device code; compile the file that defines it with "
                                 "-rdc=true, and add it to this link"));
    } else if (symbol.binding == Binding::Strong) {
      duplicate(found->second, entry);
    } else if (is_needed) {
      bind(entry, found->second);
    } else if (symbol.variable != nullptr && fits(*symbol.variable, *found->second.symbol) &&
               !found->second.symbol->problem) {
      bind_variable(entry, found->second);
    }
  }

  void duplicate(const Entry& first, const Entry& second) {
    Problem problem = problem_at(second.symbol->place, kDuplicate,
                                 "multiple definition of '" + second.symbol->source_name +
                                     "' in device code; keep one, or make it static or inline");
    problem.notes = {first.symbol->place.place + ": note: first defined here, for '" +
                     first.object->module.source_file + "', and again for '" +
                     second.object->module.source_file + "'"};
    ambiguous_.emplace(second.symbol->name, result_.duplicates.emplace_back(problem));
  }

  void bind(const Entry& use, const Entry& definition) {
    const Symbol& needed = *use.symbol;
    const Symbol& defined = *definition.symbol;
    if (const auto found = ambiguous_.find(needed.name); found != ambiguous_.end())
      return fail(use, found->second);
    if (defined.problem) return fail(use, *defined.problem);
    if (needed.function != nullptr && fits(*needed.function, defined)) {
      functions_[needed.function] = &defined;
    } else if (needed.variable != nullptr && fits(*needed.variable, defined)) {
      bind_variable(use, definition);
    } else {
      Problem problem = problem_at(needed.place, kMismatch,
                                   "'" + needed.source_name +
                                       "' is defined with another type or memory space; declare it "
                                       "in a header that both files include");
      problem.notes = {defined.place.place + ": note: defined here"};
      fail(use, problem);
    }
  }

  void bind_variable(const Entry& use, const Entry& definition) {
    const Variable* declared = use.symbol->variable;
    Variable* defined = variables_[declared] = definition.symbol->variable;
    defined->is_addressed |= declared->is_addressed;
    defined->is_changed_through_pointer |= declared->is_changed_through_pointer;
    defined->is_volatile |= declared->is_volatile;
    defined->alignment = std::max(defined->alignment, declared->alignment);
    if (use.description() != nullptr)
      result_.definitions[use.description()] = definition.description();
  }

  void fail(const Entry& use, const Problem& problem) {
    for (const void* thing : std::initializer_list<const void*>{
             use.symbol->function, use.symbol->variable, use.description()})
      if (thing != nullptr) result_.faults.emplace(thing, problem);
  }

  // A pointer may come from any file, so each dispatcher gets the targets of all.
  std::vector<Dispatch> complete_dispatchers() const {
    std::map<std::string, std::map<std::int64_t, DispatchTarget>> targets;
    std::vector<Dispatch> dispatches;
    for (const auto& object : objects_) {
      for (const Dispatch& dispatch : object->unit.dispatches) {
        for (const DispatchTarget& target : dispatch.targets)
          targets[dispatch.type].emplace(target.number.value.value_or(0), target);
        if (dispatch.dispatcher != nullptr) dispatches.push_back(dispatch);
      }
    }
    for (Dispatch& dispatch : dispatches) {
      dispatch.targets.clear();
      // Types in unnamed namespaces have equal names in all files.
      for (const auto& [number, target] : targets[dispatch.type])
        if (signature(*target.function) == signature(*dispatch.dispatcher, 1))
          dispatch.targets.push_back(target);
      complete_dispatcher(dispatch);
    }
    return dispatches;
  }

  void redirect(Expr& expr) const {
    if (const auto found = functions_.find(expr.function()); found != functions_.end())
      expr = call_of(*found->second, std::move(expr));
    else if (const auto other = variables_.find(expr.variable()); other != variables_.end())
      expr = seen_as(*other->first, other->second);
    else if (expr.is(ExprKind::Decay))
      simplify_decay(expr);
  }

  std::span<const std::unique_ptr<Object>> objects_;
  std::map<std::string, Entry> defined_;
  std::map<std::string, Problem> ambiguous_;
  std::map<const Function*, const Symbol*> functions_;
  std::map<const Variable*, Variable*> variables_;
  Resolution result_;
};

} // namespace

Resolution resolve(std::span<const std::unique_ptr<Object>> objects) {
  return Resolver(objects).run();
}

} // namespace cuport::link
