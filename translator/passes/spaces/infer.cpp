#include "translator/passes/spaces/infer.h"

#include "translator/ir/build.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/spaces/flows.h"
#include "translator/passes/spaces/instantiate.h"

#include <bit>

namespace cuport::passes {
namespace {

using namespace ir;

// Writes what the solved flows say into the types of a call tree.
class Retyper {
public:
  using Node = FlowGraph::Node;

  Retyper(Program& program, Flows& flows, RecordVersions& versions)
      : program_(program), flows_(flows), graph_(flows.graph), versions_(versions) {}

  void run(Function* kernel) {
    for (const auto& [variable, nodes] : flows_.variables) {
      if (variable->storage == Storage::Table) continue;
      const unsigned facts = graph_.facts(nodes.address);
      const bool is_pointer =
          variable->storage == Storage::Automatic && variable->type->is_pointer();
      variable->type = type_of(variable->type, nodes.value);
      variable->is_changed_through_pointer = (facts & kWritten) != 0;
      variable->is_written = ((is_pointer ? graph_.facts(nodes.value) : facts) & kWritten) != 0;
      variable->is_reinterpreted = (facts & kRecast) != 0;
    }
    for (Function* function : call_tree(kernel)) {
      function->result = type_of(function->result, flows_.results.at(function));
      statements(function->body, function->result);
    }
  }

private:
  Access access_for(Access access, Node node) {
    const unsigned facts = graph_.facts(node);
    const unsigned spaces = facts & kSpaces;
    const bool varies = std::popcount(spaces) > 1;
    access.space = spaces == 0 ? Space::Global
                   : varies    ? Space::Tagged
                               : static_cast<Space>(std::countr_zero(spaces));
    access.choices = varies ? spaces : 0;
    access.may_alias = (facts & kPunned) != 0;
    return access;
  }

  const Type* type_of(const Type* type, Node node) {
    if (type->is(TypeKind::Array)) return array_of(type_of(type->element, node), type->count);
    if (!holds_pointers(type)) return type;
    if (!graph_.describes(node, type)) node = FlowGraph::kWild;
    if (!type->is_pointer()) return version_of(type->record, graph_.find(node));
    return pointer_to(type_of(type->element, graph_.contents(node)),
                      access_for(type->access, node));
  }

  const Type* version_of(const Record* original, Node node) {
    const Type*& known = node == FlowGraph::kWild ? versions_.wild[{original, access_for({}, node)}]
                                                  : records_[{original, node}];
    if (known != nullptr) {
      referred_.insert(known);
      return known;
    }
    Record* version = program_.add(*original);
    known = record_type(version);
    std::vector<const Type*> fields;
    for (unsigned i = 0; i < version->fields.size(); ++i)
      fields.push_back(version->fields[i].type =
                           type_of(original->fields[i].type, graph_.field(node, i)));
    const Type* equal = versions_.by_fields.try_emplace({original, fields}, known).first->second;
    if (!referred_.contains(known)) known = equal;
    return known;
  }

  // Only a pointer that is never anything but null can meet another space than its own.
  static void deliver(Expr& value, const Type* type) {
    if (value.type->is_pointer() && value.type->access.space != type->access.space &&
        !type->is_tagged())
      value = sequence(list(evaluate(std::move(value))), zero(type));
    else if (type->is_pointer())
      value = convert(std::move(value), type);
  }

  void statements(Block& block, const Type* result) {
    for (Stmt& stmt : block) {
      statements(stmt.setup, result);
      expression(stmt.expr);
      expression(stmt.step);
      if (stmt.expr && stmt.is(StmtKind::Declare)) deliver(stmt.expr, stmt.variable->type);
      if (stmt.expr && stmt.is(StmtKind::Return)) deliver(stmt.expr, result);
      statements(stmt.body, result);
      statements(stmt.otherwise, result);
    }
  }

  void expression(Expr& expr) {
    for (Expr& operand : expr.operands) expression(operand);
    switch (expr.kind()) {
    case ExprKind::Null: expr.type = type_of(expr.type, FlowGraph::kWild); break;
    case ExprKind::Var:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::AddressOf:
    case ExprKind::Decay: expr.type = implied_type(expr); break;
    case ExprKind::Deref: expr = deref(std::move(expr[0])); break;
    case ExprKind::Step:
    case ExprKind::Assign:
      expr.type = expr[0].type;
      if (expr.op() == Op::None) deliver(expr[1], expr.type);
      break;
    case ExprKind::Binary: binary(expr); break;
    case ExprKind::Cast: cast(expr); break;
    case ExprKind::Aggregate: aggregate(expr); break;
    case ExprKind::Builtin: expr.type = type_of(expr.type, FlowGraph::kWild); break;
    case ExprKind::Conditional:
      expr.type = type_of(expr.type, flows_.nodes.at(&expr));
      deliver(expr[1], expr.type);
      deliver(expr[2], expr.type);
      break;
    case ExprKind::Call:
      expr.type = expr.function()->result;
      for (std::size_t i = 0; i < expr.operands.size(); ++i)
        deliver(expr[i], expr.function()->parameters[i]->type);
      break;
    default: break;
    }
  }

  void binary(Expr& expr) {
    if (expr.op() == Op::Comma || expr.type->is_pointer()) {
      expr.type = expr[expr.op() != Op::Comma && expr[0].type->is_pointer() ? 0 : 1].type;
      return;
    }
    if (!expr[0].type->is_pointer()) return;
    const Type* given = expr[expr[0].is(ExprKind::Null) ? 1 : 0].type;
    Access access = access_for(given->access, flows_.nodes.at(&expr));
    access.may_alias = given->access.may_alias;
    const bool against_null = expr[0].is(ExprKind::Null) || expr[1].is(ExprKind::Null);
    if (against_null && access.space != Space::Global && access.space != Space::Tagged) {
      expr = sequence(list(evaluate(std::move(expr[0])), evaluate(std::move(expr[1]))),
                      boolean(expr.op() != Op::Equal));
      return;
    }
    for (Expr& operand : expr.operands) deliver(operand, pointer_to(given->element, access));
  }

  void cast(Expr& expr) {
    if (!expr.type->is_pointer()) return;
    const Type* type = type_of(expr.type, flows_.nodes.at(&expr));
    if (expr[0].type->is_pointer()) {
      Access access = type->access;
      access.space = expr[0].type->access.space;
      access.choices = expr[0].type->access.choices;
      type = pointer_to(type->element, access);
    }
    const bool is_implicit = expr.is_implicit();
    expr = is_implicit ? convert(std::move(expr[0]), type) : ir::cast(std::move(expr[0]), type);
  }

  void aggregate(Expr& expr) {
    expr.type = type_of(expr.type, flows_.nodes.at(&expr));
    for (std::size_t i = 0; i < expr.operands.size(); ++i)
      deliver(expr[i], part_type(expr.type, expr.field() + i));
  }

  Program& program_;
  Flows& flows_;
  FlowGraph& graph_;
  RecordVersions& versions_;
  std::map<std::pair<const Record*, Node>, const Type*> records_;
  std::set<const Type*> referred_;
};

} // namespace

InferredKernel infer_spaces(Program& program, const Function& kernel, RecordVersions& versions,
                            ConstantPublisher& publisher) {
  // OpenCL promises room for this many.
  constexpr int kConstantParameters = 8;
  Function* copy = instantiate(program, kernel, kConstantParameters);
  Flows flows(copy);
  // What has moved to global memory may in turn be compared with what has not.
  while (publisher.publish(copy, flows)) flows = Flows(copy);
  Retyper(program, flows, versions).run(copy);
  return {copy, flows.loads_pointers, flows.stores_beyond_parameters};
}

} // namespace cuport::passes
