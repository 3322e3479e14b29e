#include "translator/passes/unset_values.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/passes/definite_assignment.h"

#include <algorithm>
#include <utility>

namespace cuport::passes {
namespace {

using namespace ir;

// Clearing so few bytes costs next to nothing, wherever they are kept.
constexpr std::uint64_t kFewBytes = 64;
// No GPU gives a thread more in registers, where clearing is free.
constexpr std::uint64_t kRegisterBytes = 1024;

// Guesses whether a compiler must keep a variable in memory, even once it has inlined every call
// and unrolled every loop that it can. A wrong guess costs only time.
class IndexSurvey {
public:
  bool is_indexed_at_run_time(const Function& function, const Variable* variable) {
    if (!followed_.insert(variable).second) return false;
    if (surveyed_.insert(&function).second) find_foldable(function);
    const auto leads_there = [&](const Expr& expr) {
      return expr && expr.type->is_pointer() &&
             any_expr(expr, [&](const Expr& part) { return part.variable() == variable; });
    };
    const auto moves_or_passes = [&](const Expr& expr) {
      if (expr.is(ExprKind::Step)) return leads_there(expr[0]);
      if (expr.is(ExprKind::Index) || expr.op() == Op::Add || expr.op() == Op::Sub)
        return leads_there(expr[0]) && !folds(expr[1]);
      for (std::size_t i = 0; expr.is(ExprKind::Call) && i < expr.operands.size(); ++i)
        if (leads_there(expr[i]) &&
            is_indexed_at_run_time(*expr.function(), expr.function()->parameters[i]))
          return true;
      return false;
    };
    return any_expr(function.body, moves_or_passes) ||
           any_stmt(function.body, [&](const Stmt& stmt) {
             return stmt.is(StmtKind::Declare) && leads_there(stmt.expr) &&
                    is_indexed_at_run_time(function, stmt.variable);
           });
  }

private:
  bool folds(const Expr& expr) const {
    return expr && !any_expr(expr, [&](const Expr& part) {
             if (part.is(ExprKind::Var)) return !foldable_.contains(part.variable());
             return part.is(ExprKind::Builtin) || part.is(ExprKind::Call);
           });
  }

  void find_foldable(const Function& function) {
    const std::set<const Variable*> assigned = assigned_variables(function.body);
    for (const Variable* parameter : function.parameters)
      if (!function.is_kernel && parameter->type->is_integer() && !assigned.contains(parameter))
        foldable_.insert(parameter);
    visit_statements(function.body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::Declare) && !assigned.contains(stmt.variable) && folds(stmt.expr))
        foldable_.insert(stmt.variable);
      for (const Stmt& start : stmt.setup) {
        if (folds(start.expr)) foldable_.insert(start.variable);
        if (!folds(stmt.expr)) foldable_.erase(start.variable);
      }
    });
  }

  std::set<const Variable*> followed_;
  std::set<const Function*> surveyed_;
  std::set<const Variable*> foldable_;
};

class ValueSettler {
public:
  ValueSettler(Program& program, Function& function, std::set<const Variable*> unset)
      : program_(program), function_(function), unset_(std::move(unset)) {
    for (const Variable* variable : unset_) {
      const std::uint64_t size = size_of(variable->type);
      if (size > kRegisterBytes ||
          (size > kFewBytes && IndexSurvey().is_indexed_at_run_time(function, variable)))
        large_.insert(variable);
    }
  }

  void run() {
    statements(function_.body, false);
    append(front_, std::move(function_.body));
    function_.body = std::move(front_);
  }

private:
  // `is_entered` says that a jump may lead to what follows the block, within its scope.
  void statements(Block& block, bool is_entered) {
    const auto is_entry = [](const Stmt& stmt) {
      return has_statement(stmt, StmtKind::Label) || holds_outer_case(stmt);
    };
    auto entries = std::ranges::count_if(block, is_entry);
    Block out;
    for (Stmt& stmt : block) {
      const bool has_entry = is_entry(stmt);
      entries -= has_entry ? 1 : 0;
      statements(stmt.setup, has_entry);
      statements(stmt.body, false);
      statements(stmt.otherwise, false);
      if (stmt.is(StmtKind::Declare) && unset_.contains(stmt.variable))
        declaration(std::move(stmt), is_entered || entries != 0, out);
      else
        out.push_back(std::move(stmt));
    }
    block = std::move(out);
  }

  // The support function that settles a variable, or null if an initial value does.
  const char* remedy_for(const Variable& variable) const {
    if (large_.contains(&variable)) return "may_be_unset";
    const bool is_struct = variable.type->record != nullptr;
    const bool may_cost =
        is_struct && variable.is_addressed && !variable.is_volatile &&
        (holds_kind(variable.type, TypeKind::Array) || holds_kind(variable.type, TypeKind::Vector));
    return may_cost ? "clear_unset" : nullptr;
  }

  void declaration(Stmt stmt, bool is_jumped_past, Block& out) {
    Variable* variable = stmt.variable;
    Expr own_value = std::exchange(stmt.expr, {});
    variable->is_const = false;
    const char* remedy = remedy_for(*variable);
    if (remedy == nullptr) stmt.expr = zero(variable->type);
    // Its sizes may name constants that are declared later.
    if (is_jumped_past) variable->extents.clear();
    if (!is_jumped_past || moved_.insert(variable).second) {
      Block& to = is_jumped_past ? front_ : out;
      to.push_back(std::move(stmt));
      if (remedy != nullptr)
        to.push_back(evaluate(
            builtin(remedy, void_type(), list(address_of(var(variable))), Effect::Writes)));
    }
    if (own_value) fill(program_, out, var(variable), std::move(own_value));
  }

  Program& program_;
  Function& function_;
  std::set<const Variable*> unset_;
  std::set<const Variable*> large_;
  std::set<const Variable*> moved_;
  Block front_;
};

// Adds the structs with padding that an object of this type is, or has inside.
void add_padded(const Type* type, std::set<const Record*>& padded) {
  const Record* record = without_arrays(type)->record;
  if (record == nullptr) return;
  std::uint64_t bytes = 0;
  for (const Field& field : record->fields) {
    bytes += size_of(field.type);
    add_padded(field.type, padded);
  }
  if (!record->is_union && bytes < record->size) padded.insert(record);
}

// A struct is shuffled word by word, through a cast or a union.
std::set<const Record*> find_read_as_bytes(Function* kernel) {
  std::set<const Type*> viewed;
  for (const Function* function : call_tree(kernel))
    visit(function->body, [&](const Expr& expr) {
      const bool casts_pointer =
          expr.is(ExprKind::Cast) && expr.type->is_pointer() && expr[0].type->is_pointer();
      if (casts_pointer && expr[0].type->element != expr.type->element)
        viewed.insert(expr[0].type->element);
      if (expr.type->record != nullptr && expr.type->record->is_union) viewed.insert(expr.type);
    });
  std::set<const Record*> padded;
  for (const Type* type : viewed) add_padded(type, padded);
  return padded;
}

void settle(Program& program, Function& function, const std::set<const Record*>& padded) {
  UnsetReads found = find_unset_reads(function, padded);
  if (!found.variables.empty()) ValueSettler(program, function, std::move(found.variables)).run();
  if (function.result->is(TypeKind::Void)) return;
  if (found.falls_off_end) function.body.emplace_back(StmtKind::Return);
  rewrite_statements(function.body, [&](Stmt stmt, Block& out) {
    if (stmt.is(StmtKind::Return) && !stmt.expr) stmt.expr = zero(function.result);
    out.push_back(std::move(stmt));
  });
}

} // namespace

void settle_unset_values(Program& program, Function* kernel) {
  kernel->read_as_bytes = find_read_as_bytes(kernel);
  for (Function* function : call_tree(kernel)) settle(program, *function, kernel->read_as_bytes);
}

} // namespace cuport::passes
