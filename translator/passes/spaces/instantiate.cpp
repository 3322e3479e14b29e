#include "translator/passes/spaces/instantiate.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"

#include <algorithm>

namespace cuport::passes {
namespace {

using namespace ir;

constexpr std::size_t kMostCopies = 4096;

// A function, and the number of a call in it.
using Site = std::pair<const Function*, std::size_t>;

class Instantiator {
public:
  Instantiator(Program& program, int constant_parameters)
      : program_(program), constants_left_(constant_parameters) {}

  // Each call of a function with pointers gets a copy, so that its spaces are its own. In a tree of
  // calls that doubles at each level, that would never end: past a budget, the copies of one caller
  // share their callees, whose pointers may then need tags.
  Function* copy(const Function& original, const Site& site = {}) {
    const bool has_pointers = holds_pointers(original.result) ||
                              std::ranges::any_of(original.parameters, [](const Variable* each) {
                                return holds_pointers(each->type);
                              });
    if (const auto found = shared_copies_.find(&original); found != shared_copies_.end())
      return found->second;
    Function*& latest = by_site_[site];
    if (++copies_ > kMostCopies && latest != nullptr) return latest;
    Function* function = latest = clone(program_, original);
    if (!has_pointers) shared_copies_[&original] = function;
    std::size_t calls = 0;
    rewrite(function->body, [&](Expr& expr) {
      if (expr.is(ExprKind::Call))
        expr.as<FunctionCall>().function = copy(*expr.function(), {&original, calls++});
      adopt(expr);
    });
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (is_outside(stmt.variable)) stmt.variable = own(stmt.variable);
      out.push_back(std::move(stmt));
    });
    return function;
  }

private:
  static bool is_outside(const Variable* variable) {
    return variable != nullptr && variable->storage > Storage::Table;
  }

  Variable* own(const Variable* original) {
    Variable*& copy = variables_[original];
    if (copy != nullptr) return copy;
    copy = program_.add(*original);
    if (copy->storage == Storage::ConstantMemory && --constants_left_ < 0) {
      copy->storage = Storage::Device;
      copy->is_const = true;
    }
    return copy;
  }

  void adopt(Expr& expr) {
    if (expr.is(ExprKind::Decay) && expr[0].is(ExprKind::Deref) && expr[0][0].is(ExprKind::Cast) &&
        expr[0].type->count == 0)
      expr = cast(std::move(expr[0][0][0]), expr.type);
    if (!is_outside(expr.variable())) return;
    if (expr.variable()->storage != Storage::DynamicShared) {
      expr.as<Variable*>() = own(expr.variable());
      return;
    }
    const Variable& declared = *expr.variable();
    if (dynamic_ == nullptr) {
      dynamic_ = own(expr.variable());
      if (!declared.type->is(TypeKind::Array)) dynamic_->type = array_of(declared.type, 0);
    }
    dynamic_->alignment = std::max(dynamic_->alignment, declared.alignment);
    if (declared.type == dynamic_->type && declared.is_volatile == dynamic_->is_volatile)
      expr = var(dynamic_);
    else
      expr = deref(cast(decay(var(dynamic_)),
                        pointer_to(declared.type, {.is_volatile = declared.is_volatile})));
  }

  Program& program_;
  int constants_left_;
  std::map<const Function*, Function*> shared_copies_;
  std::map<Site, Function*> by_site_;
  std::size_t copies_ = 0;
  VariableMap variables_;
  Variable* dynamic_ = nullptr;
};

} // namespace

Function* instantiate(Program& program, const Function& kernel, int constant_parameters) {
  return Instantiator(program, constant_parameters).copy(kernel);
}

} // namespace cuport::passes
