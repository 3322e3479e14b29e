#include "translator/passes/spaces/flows.h"

#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"
#include "translator/passes/ranges.h"

namespace cuport::passes {
namespace {

using namespace ir;

// Whether Clang's alias analysis already takes `to` for a view of `from`.
bool needs_no_alias(const Type* from, const Type* to) {
  from = without_arrays(from);
  to = without_arrays(to);
  return from == to || to->is(TypeKind::Void) || (to->record && to->record->fields.empty()) ||
         (from->is(TypeKind::Int) && to->is(TypeKind::Int) && from->bits == to->bits);
}

// From a base class that is empty, or that holds all the pointers, to a class that derives from it.
// Templates such as Thrust's iterators do that at every step.
bool is_downcast(const Type* from, const Type* to) {
  if (from->record == nullptr || to->record == nullptr || !holds_pointers(to)) return false;
  if (from->record->fields.empty()) return true;
  const std::vector<Field>& fields = to->record->fields;
  return std::none_of(fields.begin() + 1, fields.end(),
                      [](const Field& field) { return holds_pointers(field.type); }) &&
         (fields[0].type == from || is_downcast(from, fields[0].type));
}

bool is_in_union(const Expr& place) {
  if (place.is(ExprKind::Index)) return place[0].is(ExprKind::Decay) && is_in_union(place[0][0]);
  if (!place.is(ExprKind::Member)) return false;
  const Record* record = place[0].type->record;
  return (record != nullptr && record->is_union) || is_in_union(place[0]);
}

bool is_pointer_to_integer(const Expr& expr) {
  return expr.is(ExprKind::Cast) && expr[0].type->is_pointer() && expr.type->is_integer();
}

// The pointers that integer arithmetic starts from.
void find_origins(const Expr& expr, std::vector<const Expr*>& origins) {
  if (is_pointer_to_integer(expr)) return origins.push_back(&expr);
  if (!expr.is(ExprKind::Binary) && !expr.is(ExprKind::Cast)) return;
  // A remainder or a narrowed address is an offset, which something else is moved by.
  if (expr.op() == Op::Rem || expr.type->bits != 64) return origins.resize(origins.size() + 2);
  for (const Expr& operand : expr.operands)
    if (any_expr(operand, is_pointer_to_integer)) find_origins(operand, origins);
}

// Only the lowest bits are left, as in `address % 16` and `address & 15`.
bool tests_alignment(const Expr& expr) {
  constexpr double kLargestAlignment = 4096;
  return (expr.op() == Op::Rem || expr.op() == Op::BitAnd) && is_constant(expr[1]) &&
         Ranges(Function()).of(expr[1]).within({0, kLargestAlignment});
}

} // namespace

Flows::Flows(Function* kernel) {
  for (Variable* parameter : kernel->parameters) {
    const Node node = variable(parameter).value;
    if (!parameter->type->is_pointer()) {
      comes_from_host(node, parameter->type);
      continue;
    }
    graph.note(node, bit_of(Space::Global) | kNull);
    graph.merge(graph.contents(node), FlowGraph::kWild);
  }
  for (const Function* function : call_tree(kernel)) {
    const Node result = results[function] = fresh(function->result);
    for (Variable* parameter : function->parameters) variable(parameter);
    visit_statements(function->body, [&](const Stmt& stmt) {
      const Node node = stmt.expr ? value(stmt.expr) : FlowGraph::kWild;
      if (stmt.step) value(stmt.step);
      if (stmt.is(StmtKind::Declare)) variable(stmt.variable);
      if (stmt.expr && stmt.is(StmtKind::Declare))
        flow(node, variable(stmt.variable).value, stmt.variable->type);
      if (stmt.expr && stmt.is(StmtKind::Return)) flow(node, result, function->result);
    });
  }
  finish();
}

void Flows::keep_within(const Expr& integer) {
  if (is_pointer_to_integer(integer))
    kept_.insert(&integer);
  else if (integer.is(ExprKind::Binary) || integer.is(ExprKind::Cast))
    for (const Expr& operand : integer.operands) keep_within(operand);
}

// Memory that is written as integers may be read as pointers, and the other way round, with nothing
// to show it: through a `void*`, a second parameter, or another kernel.
void Flows::finish() {
  for (const Expr* exposure : exposed_) {
    const Node pointer = nodes.at(exposure);
    graph.note(pointer, kTested);
    if (!kept_.contains(exposure)) flow(pointer, FlowGraph::kWild, (*exposure)[0].type);
  }
  graph.solve();
  for (const Node both : compared_)
    if ((graph.facts(both) & bit_of(Space::Global)) != 0) graph.note(both, kPublished);
  graph.solve();
  for (const Node pointer : accessed_) {
    if ((graph.facts(pointer) & kForeign) == 0) continue;
    loads_pointers = true;
    stores_beyond_parameters |= (graph.facts(pointer) & kWritten) != 0;
  }
}

Flows::VariableNodes Flows::variable(Variable* variable) {
  if (const auto found = variables.find(variable); found != variables.end()) return found->second;
  const Space space = space_of(variable->storage);
  const bool host_sees_it = space == Space::Global || variable->storage == Storage::ConstantMemory;
  const VariableNodes nodes{host_sees_it ? FlowGraph::kWild : fresh(variable->type),
                            graph.add(bit_of(space))};
  return variables[variable] = nodes;
}

Flows::Node Flows::fresh(const Type* type) {
  const Node node = graph.add();
  graph.use_as(node, type);
  return node;
}

void Flows::comes_from_host(Node node, const Type* type) {
  type = without_arrays(type);
  if (!holds_pointers(type)) return;
  graph.use_as(node, type);
  if (type->is_pointer()) {
    graph.note(node, bit_of(Space::Global) | kNull | kForeign);
    return graph.merge(graph.contents(node), FlowGraph::kWild);
  }
  for (unsigned i = 0; i < type->record->fields.size(); ++i)
    comes_from_host(graph.field(node, i), type->record->fields[i].type);
}

void Flows::may_be_null(Node node, const Type* type) {
  type = without_arrays(type);
  if (!holds_pointers(type)) return;
  graph.use_as(node, type);
  if (type->is_pointer()) return graph.note(node, kNull);
  for (unsigned i = 0; i < type->record->fields.size(); ++i)
    may_be_null(graph.field(node, i), type->record->fields[i].type);
}

void Flows::flow(Node from, Node to, const Type* type) {
  if (type->is_pointer()) {
    graph.connect(from, to);
    graph.merge(graph.contents(from), graph.contents(to));
  } else if (holds_pointers(type)) {
    graph.merge(from, to);
  }
}

Flows::VariableNodes Flows::place(const Expr& expr) {
  VariableNodes found{};
  if (expr.is(ExprKind::Var)) {
    found = variable(expr.variable());
  } else if (expr.is(ExprKind::Member)) {
    found = place(expr[0]);
    found.value = graph.field(found.value, expr.field());
  } else if (expr.is(ExprKind::Index) && expr[0].is(ExprKind::Decay)) {
    value(expr[1]);
    found = place(expr[0][0]);
  } else if (expr.is(ExprKind::Index) || expr.is(ExprKind::Deref)) {
    if (expr.is(ExprKind::Index)) value(expr[1]);
    found.address = accessed_.emplace_back(value(expr[0]));
    found.value = graph.contents(found.address);
  } else if (expr.is(ExprKind::String)) {
    const auto [address, is_new] = strings.try_emplace(expr.text());
    if (is_new) address->second = graph.add(bit_of(Space::Constant));
    found = {graph.add(), address->second};
  } else {
    found = {value(expr), graph.add(bit_of(Space::Private))};
  }
  graph.use_as(found.value, expr.type);
  return found;
}

Flows::Node Flows::value(const Expr& expr) {
  if (is_place(expr) || expr.is(ExprKind::Member)) return place(expr).value;
  if (is_store(expr)) return store(expr);
  switch (expr.kind()) {
  case ExprKind::Null: return graph.add(kNull);
  case ExprKind::Binary: return binary(expr);
  case ExprKind::Cast: return cast(expr);
  case ExprKind::Aggregate: return aggregate(expr);
  case ExprKind::Builtin: return builtin(expr);
  case ExprKind::AddressOf:
  case ExprKind::Decay: {
    const VariableNodes object = place(expr[0]);
    const Node pointer = fresh(expr.type);
    if (is_in_union(expr[0])) graph.note(pointer, kPunned);
    graph.connect(object.address, pointer);
    graph.merge(graph.contents(pointer), object.value);
    return pointer;
  }
  case ExprKind::Conditional: {
    value(expr[0]);
    const Node joined = nodes[&expr] = fresh(expr.type);
    flow(value(expr[1]), joined, expr.type);
    flow(value(expr[2]), joined, expr.type);
    return joined;
  }
  case ExprKind::Call:
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      Variable* parameter = expr.function()->parameters[i];
      flow(value(expr[i]), variable(parameter).value, parameter->type);
    }
    return results.at(expr.function());
  default:
    for (const Expr& operand : expr.operands) value(operand);
    return graph.add();
  }
}

Flows::Node Flows::store(const Expr& expr) {
  const VariableNodes target = place(expr[0]);
  const Variable* root = root_variable(expr[0]);
  if (root == nullptr || root->storage != Storage::Automatic) graph.note(target.address, kWritten);
  if (expr.is(ExprKind::Assign)) {
    const Node source = value(expr[1]);
    if (expr.op() == Op::None) flow(source, target.value, expr.type);
  }
  return target.value;
}

Flows::Node Flows::binary(const Expr& expr) {
  const Node left = value(expr[0]);
  const Node right = value(expr[1]);
  if (expr.op() == Op::Comma) return right;
  if (tests_alignment(expr)) keep_within(expr[0]);
  if (expr.type->is_pointer()) return expr[0].type->is_pointer() ? left : right;
  if (expr[0].type->is_pointer()) {
    const bool tests = expr.op() == Op::Equal || expr.op() == Op::NotEqual;
    const Node both = nodes[&expr] = graph.add(tests ? kTested : 0U);
    if (!expr[0].is(ExprKind::Null)) graph.connect(left, both);
    if (!expr[1].is(ExprKind::Null)) graph.connect(right, both);
    if (!expr[0].is(ExprKind::Null) && !expr[1].is(ExprKind::Null)) compared_.push_back(both);
  }
  return graph.add();
}

Flows::Node Flows::cast(const Expr& expr) {
  const Node source = value(expr[0]);
  const Type* from = expr[0].type;
  if (!expr.type->is_pointer()) {
    if (from->is_pointer()) nodes[exposed_.emplace_back(&expr)] = source;
    return graph.add();
  }
  const Node result = nodes[&expr] = fresh(expr.type);
  if (from->is_pointer()) {
    if (is_downcast(from->element, expr.type->element)) {
      graph.connect(source, result);
      graph.use_as(graph.contents(result), expr.type->element);
      graph.enclose(graph.contents(source), graph.contents(result));
    } else {
      flow(source, result, from);
    }
    if (!needs_no_alias(from->element, expr.type->element)) graph.note(result, kPunned | kRecast);
    return result;
  }
  graph.note(result, kPunned | kRecast);
  if (expr[0].is(BuiltinId::SharedAddress)) {
    // It leads into some variable whose address has been turned into a number.
    graph.note(result, bit_of(Space::Local));
    graph.note(FlowGraph::kWild, kWritten | kRecast);
    graph.merge(graph.contents(result), FlowGraph::kWild);
    return result;
  }
  // An address that is rounded up to an alignment stays in its object.
  std::vector<const Expr*> origins;
  find_origins(expr[0], origins);
  const bool adds_variable = any_expr(expr[0], [](const Expr& part) {
    return is_place(part) && part.type->is_integer() && part.type->bits == 64 && !part.value;
  });
  if (origins.size() == 1 && !adds_variable) {
    flow(nodes.at(origins[0]), result, expr.type);
    kept_.insert(origins[0]);
  } else {
    flow(FlowGraph::kWild, result, expr.type);
  }
  return result;
}

Flows::Node Flows::aggregate(const Expr& expr) {
  const Node whole = nodes[&expr] = fresh(expr.type);
  const Record* record = expr.type->record;
  const std::size_t count = record != nullptr ? record->fields.size() : expr.type->count;
  for (unsigned i = 0; i < expr.operands.size(); ++i) {
    const Node part = record != nullptr ? graph.field(whole, expr.field() + i) : whole;
    graph.use_as(part, expr[i].type);
    flow(value(expr[i]), part, expr[i].type);
  }
  if (record == nullptr && expr.operands.size() < count) may_be_null(whole, expr.type);
  for (std::size_t i = expr.operands.size(); record != nullptr && i < count; ++i)
    may_be_null(graph.field(whole, i), record->fields[i].type);
  return whole;
}

Flows::Node Flows::builtin(const Expr& expr) {
  bool has_pointer = false;
  for (const Expr& argument : expr.operands) {
    const Node node = value(argument);
    if (!argument.type->is_pointer()) continue;
    has_pointer = true;
    if (!touches_memory(expr.effect())) continue;
    graph.use_as(graph.contents(accessed_.emplace_back(node)), argument.type->element);
    if (expr.effect() != Effect::Reads) graph.note(node, kWritten);
  }
  // Textures and surfaces reach memory by its address.
  loads_pointers |=
      !has_pointer && (expr.effect() == Effect::Reads || expr.effect() == Effect::Writes);
  stores_beyond_parameters |= !has_pointer && expr.effect() == Effect::Writes;
  const Node result = fresh(expr.type);
  comes_from_host(result, expr.type);
  return result;
}

} // namespace cuport::passes
