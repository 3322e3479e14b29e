#include "translator/inspect/validate.h"

#include "translator/inspect/dump.h"
#include "translator/ir/build.h"
#include "translator/ir/place.h"

#include <algorithm>

namespace cuport::inspect {
namespace {

using namespace ir;

class Validator {
public:
  Validator(const Function& function, unsigned rules) : function_(function), rules_(rules) {}

  void run() {
    for (const Variable* parameter : function_.parameters) declare(parameter);
    block(function_.body, {});
    require(std::ranges::includes(labels_, targets_), "a goto has no label");
  }

private:
  struct Around {
    bool loop = false, choice = false;
  };

  bool holds(Rule rule) const { return (rules_ & rule) != 0; }

  void require(bool is_kept, std::string_view breach, const Expr& expr = {}) const {
    if (is_kept) return;
    throw InternalError("in '" + function_.name + "', " + std::string(breach) +
                        (expr ? ": " + dump(expr) : ""));
  }

  // Until spaces are inferred, what a pointer says about its memory counts for nothing.
  bool agree(const Type* one, const Type* other) const {
    if (holds(kSpaces) || !one->is_pointer() || !other->is_pointer()) return one == other;
    return agree(one->element, other->element);
  }

  void expect(const Expr& expr, const Type* type) const {
    require(!expr || !holds(kExactTypes) || agree(expr.type, type), "a conversion is missing",
            expr);
  }

  void declare(const Variable* variable) {
    // Inlining repeats the declaration of a shared variable, until they are handed down.
    if (variable->storage > Storage::Label && !holds(kDeclared)) return;
    require(visible_.insert(variable).second, "'" + variable->name + "' is declared twice");
    declared_.push_back(variable);
  }

  void close_scope(std::size_t outer) {
    for (; declared_.size() > outer; declared_.pop_back()) visible_.erase(declared_.back());
  }

  void block(const Block& statements, Around around) {
    const std::size_t outer = declared_.size();
    for (const Stmt& stmt : statements) statement(stmt, around);
    close_scope(outer);
  }

  void statement(const Stmt& stmt, Around around) {
    require(has_its_parts(stmt),
            "a statement '" + std::string(kind_name(stmt.kind)) + "' has the wrong parts");
    require(!stmt.is(StmtKind::Break) || around.loop || around.choice, "a break leaves nothing");
    require(!stmt.is(StmtKind::Continue) || around.loop, "a continue has no loop");
    require(!stmt.is(StmtKind::Case) || around.choice, "a case has no switch");
    if (stmt.is(StmtKind::Goto)) targets_.insert(stmt.variable);
    if (stmt.is(StmtKind::Label)) require(labels_.insert(stmt.variable).second, "a label repeats");
    if (stmt.is(StmtKind::Declare)) declare(stmt.variable);

    const std::size_t outer = declared_.size();
    for (const Stmt& each : stmt.setup) statement(each, around);
    for (const Expr* expr : {&stmt.expr, &stmt.step})
      if (*expr) expression(*expr, around);
    if (stmt.is(StmtKind::Declare)) expect(stmt.expr, stmt.variable->type);
    if (stmt.is(StmtKind::If) || stmt.is_loop()) expect(stmt.expr, bool_type());
    if (stmt.is(StmtKind::Return)) {
      require(stmt.expr || function_.result == void_type(), "a return lacks its value");
      expect(stmt.expr, function_.result);
    }
    block(stmt.body, {around.loop || stmt.is_loop(), around.choice || stmt.is(StmtKind::Switch)});
    block(stmt.otherwise, around);
    if (stmt.is_loop()) close_scope(outer);
  }

  void expression(const Expr& expr, Around around) {
    require(expr && expr.type != nullptr, "an operand or its type is missing", expr);
    require(shape_error(expr).empty(), shape_error(expr), expr);
    // What a Sequence declares lasts as long as the block that it will be flattened into.
    for (const Stmt& stmt : expr.statements()) statement(stmt, around);
    for (const Expr& operand : expr.operands) expression(operand, around);
    require(!holds(kFlat) || !expr.is(ExprKind::Sequence), "a Sequence is left", expr);
    require(!holds(kNoIntrinsics) || !expr.is(ExprKind::Intrinsic), "an Intrinsic is left", expr);
    require(!holds(kSpaces) || !expr.type->is_pointer() ||
                expr.type->access.space != Space::Unknown,
            "a pointer has no address space", expr);
    require(operands_suit(expr), "an operand does not suit its operation", expr);
    if (const Variable* variable = expr.variable()) {
      const bool is_outside = holds(kDeclared) ? variable->storage == Storage::Table
                                               : variable->storage > Storage::Label;
      require(is_outside || visible_.contains(variable), "a variable is out of scope", expr);
    }
    if (expr.is(ExprKind::Builtin) && expr.type->record != nullptr)
      require(!holds(kOneResult) && !holds_pointers(expr.type),
              "a built-in cannot have these results", expr);
    if (holds(kExactTypes)) types(expr);
  }

  bool operands_suit(const Expr& expr) const {
    switch (expr.kind()) {
    case ExprKind::Named: return expr.constant() != nullptr;
    case ExprKind::Null: return expr.type->is_pointer();
    case ExprKind::Index: return expr[0].type->is_pointer() && expr[1].type->is_integer();
    case ExprKind::Var:
    case ExprKind::Member:
    case ExprKind::Deref: return implied_type(expr) != nullptr;
    case ExprKind::Decay: return expr[0].type->is(TypeKind::Array);
    case ExprKind::AddressOf:
    case ExprKind::Assign:
    case ExprKind::Step: return is_place(expr[0]);
    case ExprKind::Aggregate:
      return expr.operands.empty() ||
             part_type(expr.type, expr.field() + expr.operands.size() - 1) != nullptr;
    case ExprKind::Call:
      return expr.function() != nullptr &&
             expr.operands.size() == expr.function()->parameters.size();
    default: return true;
    }
  }

  void types(const Expr& expr) const {
    const Type* implied = implied_type(expr);
    // A variable loses `const` when its declaration is hoisted, and pointers to it need not.
    if (expr.is(ExprKind::AddressOf) || expr.is(ExprKind::Decay)) {
      Access access = implied->access;
      access.is_const |= expr.type->access.is_const;
      implied = pointer_to(implied->element, access);
    }
    require(implied == nullptr || agree(implied, expr.type), "a type is wrong", expr);
    const std::size_t count = expr.operands.size();
    for (std::size_t i = 0; expr.is(ExprKind::Call) && i < count; ++i)
      expect(expr[i], expr.function()->parameters[i]->type);
    for (std::size_t i = 0; expr.is(ExprKind::Aggregate) && i < count; ++i)
      expect(expr[i], part_type(expr.type, expr.field() + i));
    if (expr.is(ExprKind::Conditional) || is_logical(expr.op()) || expr.op() == Op::Not)
      expect(expr[0], bool_type());
    if (expr.is(ExprKind::Conditional)) expect(expr[2], expr.type);
    if (expr.is(ExprKind::Assign) && expr.op() == Op::None) expect(expr[1], expr.type);
    if (expr.is(ExprKind::Binary) && expr.op() != Op::Comma && !is_shift(expr.op()) &&
        !expr[0].type->is_pointer() && !expr[1].type->is_pointer())
      expect(expr[1], expr[0].type);
  }

  const Function& function_;
  unsigned rules_;
  std::vector<const Variable*> declared_;
  std::set<const Variable*> visible_, labels_, targets_;
};

} // namespace

void validate(const Function& function, unsigned rules) { Validator(function, rules).run(); }

} // namespace cuport::inspect
