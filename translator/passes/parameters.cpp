#include "translator/passes/parameters.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"

namespace cuport::passes {
namespace {

using namespace ir;

// The same bytes, as a type that a kernel may take by value.
const Type* passable(Program& program, const Type* type) {
  if (type->is_pointer()) return uint_type(64);
  if (type->is(TypeKind::Bool)) return uint_type(8);
  if (type->is(TypeKind::Array)) return array_of(passable(program, type->element), type->count);
  if (type->record == nullptr) return type;
  Record twin = *type->record;
  bool differs = false;
  for (Field& field : twin.fields) {
    const Type* before = field.type;
    field.type = passable(program, before);
    differs |= field.type != before;
  }
  twin.name += "_argument";
  twin.comment.clear();
  return differs ? record_type(program.add(std::move(twin))) : type;
}

// A copy that is indexed at run time would have to be made in each thread's memory.
// Returns the declaration of the pointer that takes the parameter's place.
Stmt read_in_place(Program& program, Block& body, const Variable* parameter, Variable* argument) {
  const Type* type = pointer_to(parameter->type, {.space = Space::Private});
  Variable* pointer = program.add_local(parameter->name, type);
  rewrite(body, [&](Expr& expr) {
    if (expr.is(ExprKind::Var) && expr.variable() == parameter) expr = deref(var(pointer));
    if (expr.is(ExprKind::AddressOf) && expr[0].is(ExprKind::Deref))
      expr = convert(address_of(std::move(expr[0])), expr.type);
  });
  return declare(pointer, cast(address_of(var(argument)), type));
}

} // namespace

std::vector<module::Parameter> describe_parameters(const Function& kernel, bool knows_writers,
                                                   bool talks) {
  std::vector<module::Parameter> described;
  for (const Variable* parameter : kernel.parameters) {
    const bool is_pointer = parameter->type->is_pointer();
    described.push_back(
        {.kind = is_pointer ? module::ParameterKind::Pointer : module::ParameterKind::Value,
         .size = static_cast<std::uint32_t>(size_of(parameter->type)),
         .is_integer = parameter->type->is_integer() && !parameter->is_addressed,
         .may_restrict = is_pointer && knows_writers && (!parameter->is_written || !talks),
         .is_written = !is_pointer || parameter->is_written});
  }
  return described;
}

void legalize_parameters(Program& program, Function& kernel) {
  const std::set<const Variable*> assigned = assigned_variables(kernel.body);
  Block front;
  for (Variable*& parameter : kernel.parameters) {
    const Type* type = parameter->type;
    const Type* passed = type;
    if (!type->is_pointer())
      passed = passable(program, type);
    else if (type->is_tagged() || without_arrays(type->element)->is_pointer())
      passed = pointer_to(void_type(),
                          {.space = type->is_tagged() ? Space::Global : type->access.space});
    // Some drivers let all work-items share one copy of a struct.
    const bool needs_copy = type->record != nullptr &&
                            (assigned.contains(parameter) || parameter->is_changed_through_pointer);
    if (passed == type && !needs_copy) continue;
    Variable* argument = program.add_local(parameter->name + "_argument", passed);
    Expr value = var(argument);
    if (type->record != nullptr && passed != type)
      value = deref(cast(address_of(std::move(value)),
                         pointer_to(type, {.space = Space::Private, .may_alias = true})));
    if (!needs_copy && holds_kind(type, TypeKind::Array))
      front.push_back(read_in_place(program, kernel.body, parameter, argument));
    else
      front.push_back(declare(parameter, std::move(value)));
    parameter = argument;
  }
  append(front, std::move(kernel.body));
  kernel.body = std::move(front);
}

} // namespace cuport::passes
