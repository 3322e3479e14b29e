#include "translator/ir/node.h"

#include "translator/ir/table.h"

#include <limits>
#include <memory>

namespace cuport::ir {
namespace {

template <class Held> Detail blank() { return Held{}; }

struct Shape {
  ExprKind which;
  std::string_view name;
  std::size_t fewest_operands, most_operands;
  std::size_t alternative;
  Detail (*blank)();
};

template <class Held, std::size_t kIndex = 0> constexpr std::size_t alternative_of() {
  if constexpr (std::is_same_v<std::variant_alternative_t<kIndex, Detail>, Held>)
    return kIndex;
  else
    return alternative_of<Held, kIndex + 1>();
}

template <class Held = std::monostate>
constexpr Shape shape(ExprKind kind, std::string_view name, std::size_t fewest, std::size_t most) {
  return {kind, name, fewest, most, alternative_of<Held>(), blank<Held>};
}

constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();

constexpr auto kShapes = indexed_table<Shape>({
    shape(ExprKind::None, "none", 0, 0),
    shape<std::string>(ExprKind::Literal, "literal", 0, 0),
    shape<const Constant*>(ExprKind::Named, "named", 0, 0),
    shape(ExprKind::Null, "null", 0, 0),
    shape<std::string>(ExprKind::String, "string", 0, 0),
    shape<Variable*>(ExprKind::Var, "var", 0, 0),
    shape<FieldIndex>(ExprKind::Member, "member", 1, 1),
    shape(ExprKind::Index, "index", 2, 2),
    shape(ExprKind::Deref, "deref", 1, 1),
    shape(ExprKind::AddressOf, "address", 1, 1),
    shape(ExprKind::Decay, "decay", 1, 1),
    shape<Op>(ExprKind::Unary, "unary", 1, 1),
    shape<Op>(ExprKind::Binary, "binary", 2, 2),
    shape<Op>(ExprKind::Assign, "assign", 2, 2),
    shape<Op>(ExprKind::Step, "step", 1, 1),
    shape(ExprKind::Conditional, "conditional", 3, 3),
    shape<Conversion>(ExprKind::Cast, "cast", 1, 1),
    shape<FieldIndex>(ExprKind::Aggregate, "aggregate", 0, kAny),
    shape<FunctionCall>(ExprKind::Call, "call", 0, kAny),
    shape<Builtin>(ExprKind::Builtin, "builtin", 0, kAny),
    shape<IntrinsicCall>(ExprKind::Intrinsic, "intrinsic", 0, kAny),
    shape<Block>(ExprKind::Sequence, "sequence", 0, 1),
});

constexpr unsigned kVariable = 1, kExpr = 2, kHead = 4, kBody = 8, kElse = 16, kUnroll = 32;

struct StmtShape {
  StmtKind which;
  std::string_view name;
  unsigned needed = 0, optional = 0;
};

constexpr auto kStatements = indexed_table<StmtShape>({
    {StmtKind::Comment, "comment"},
    {StmtKind::Evaluate, "evaluate", kExpr},
    {StmtKind::Declare, "declare", kVariable, kExpr},
    {StmtKind::Scope, "scope", 0, kBody},
    {StmtKind::If, "if", kExpr, kBody | kElse},
    {StmtKind::While, "while", kExpr, kBody | kUnroll},
    {StmtKind::DoWhile, "do-while", kExpr, kBody | kUnroll},
    {StmtKind::For, "for", 0, kExpr | kHead | kBody | kUnroll},
    {StmtKind::Switch, "switch", kExpr, kBody},
    {StmtKind::Case, "case", 0, kExpr},
    {StmtKind::Label, "label", kVariable},
    {StmtKind::Goto, "goto", kVariable},
    {StmtKind::Break, "break"},
    {StmtKind::Continue, "continue"},
    {StmtKind::Return, "return", 0, kExpr},
});

bool suits(ExprKind kind, Op op) {
  switch (op) {
  case Op::None: return kind == ExprKind::Assign;
  case Op::Negate:
  case Op::Not:
  case Op::Complement: return kind == ExprKind::Unary;
  case Op::PreIncrement:
  case Op::PreDecrement:
  case Op::PostIncrement:
  case Op::PostDecrement: return kind == ExprKind::Step;
  default:
    return kind == ExprKind::Binary ||
           (kind == ExprKind::Assign && !is_comparison(op) && !is_logical(op) && op != Op::Comma);
  }
}

} // namespace

const Operator& operator_of(Op op) {
  // In the order of the enumerators.
  static constexpr auto kOperators = std::to_array<Operator>(
      {{"", kAssignment}, {"-", kPrefix},   {"!", kPrefix},   {"~", kPrefix},  {"++", kPrefix},
       {"--", kPrefix},   {"++", kPostfix}, {"--", kPostfix}, {"*", kProduct}, {"/", kProduct},
       {"%", kProduct},   {"+", kSum},      {"-", kSum},      {"<<", kShift},  {">>", kShift},
       {"<", kOrder},     {">", kOrder},    {"<=", kOrder},   {">=", kOrder},  {"==", kEquality},
       {"!=", kEquality}, {"&", kBitAnd},   {"^", kBitXor},   {"|", kBitOr},   {"&&", kAnd},
       {"||", kOr},       {",", kComma}});
  return kOperators.at(static_cast<std::size_t>(op));
}

std::string_view kind_name(ExprKind kind) { return row_of(kShapes, kind).name; }
Detail blank_detail(ExprKind kind) { return row_of(kShapes, kind).blank(); }

std::string_view shape_error(ExprKind kind, const Detail& detail, std::size_t operands) {
  const Shape& shape = row_of(kShapes, kind);
  if (detail.index() != shape.alternative) return "it holds the detail of another kind";
  if (const Op* op = std::get_if<Op>(&detail); op != nullptr && !suits(kind, *op))
    return "it has the operator of another kind";
  bool fits = operands >= shape.fewest_operands && operands <= shape.most_operands;
  if (const auto* call = std::get_if<IntrinsicCall>(&detail)) {
    const IntrinsicTraits& traits = traits_of(call->which);
    if (call->axis > ((traits.flags & IntrinsicTraits::kHasAxis) != 0 ? 2 : 0))
      return "it has no such axis";
    fits = operands == traits.operands + (call->has_active_flag ? 1 : 0);
  }
  return fits ? "" : "it has the wrong number of operands";
}

Expr::Expr(ExprKind kind, const Type* type, Detail detail, std::vector<Expr> operands)
    : type(type), operands(std::move(operands)), kind_(kind), detail_(std::move(detail)) {
  if (const auto error = shape_error(kind, detail_, this->operands.size()); !error.empty())
    throw InternalError("a bad " + std::string(kind_name(kind)) + ": " + std::string(error));
}

bool Expr::has(IntrinsicTraits::Flag flag) const {
  return is(ExprKind::Intrinsic) && (traits_of(intrinsic().which).flags & flag) != 0;
}

bool Expr::has(BuiltinTraits::Flag flag) const {
  return is(ExprKind::Builtin) && (traits_of(builtin().id).flags & flag) != 0;
}

Variable* Expr::variable() const {
  return is(ExprKind::Var) ? std::get<Variable*>(detail_) : nullptr;
}

Function* Expr::function() const {
  return is(ExprKind::Call) ? std::get<FunctionCall>(detail_).function : nullptr;
}

Op Expr::op() const {
  return std::holds_alternative<Op>(detail_) ? std::get<Op>(detail_) : Op::None;
}

Effect Expr::effect() const { return is(ExprKind::Builtin) ? builtin().effect : Effect::Pure; }

bool Expr::is_implicit() const {
  return is(ExprKind::Cast) && std::get<Conversion>(detail_).is_implicit;
}

bool Expr::right_to_left() const {
  return is(ExprKind::Call) && std::get<FunctionCall>(detail_).right_to_left;
}

const Block& Expr::statements() const {
  static const Block none;
  return is(ExprKind::Sequence) ? std::get<Block>(detail_) : none;
}

const std::string& Expr::text() const { return std::get<std::string>(detail_); }
const Constant* Expr::constant() const { return std::get<const Constant*>(detail_); }
unsigned Expr::field() const { return std::get<FieldIndex>(detail_).index; }
const Builtin& Expr::builtin() const { return std::get<Builtin>(detail_); }
const IntrinsicCall& Expr::intrinsic() const { return std::get<IntrinsicCall>(detail_); }

// The special members stand here because Expr and Stmt each hold the other.
Expr::Expr() = default;
Expr::Expr(const Expr& other) = default;
Expr::Expr(Expr&& other) noexcept = default;
Expr::~Expr() = default;

Expr& Expr::operator=(Expr other) noexcept {
  std::destroy_at(this);
  return *std::construct_at(this, std::move(other));
}

Stmt::Stmt(StmtKind kind, Expr expr) : kind(kind), expr(std::move(expr)) {}

std::string_view kind_name(StmtKind kind) { return row_of(kStatements, kind).name; }

bool has_its_parts(const Stmt& stmt) {
  const StmtShape& shape = row_of(kStatements, stmt.kind);
  const unsigned parts = (stmt.variable != nullptr ? kVariable : 0) | (stmt.expr ? kExpr : 0) |
                         (stmt.step || !stmt.setup.empty() ? kHead : 0) |
                         (stmt.body.empty() ? 0 : kBody) | (stmt.otherwise.empty() ? 0 : kElse) |
                         (stmt.unroll ? kUnroll : 0);
  return (parts & ~shape.optional) == shape.needed;
}

} // namespace cuport::ir
