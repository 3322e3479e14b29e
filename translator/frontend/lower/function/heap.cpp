// `new` and `delete`.
#include "translator/frontend/lower/function/function_lowering.h"

namespace cuport::frontend {
namespace {

const ir::Type* size_type() { return ir::uint_type(64); }

ir::Expr bytes_of(const ir::Type* type) {
  return ir::integer(static_cast<std::int64_t>(ir::size_of(type)), size_type());
}

// An array whose length `delete[]` needs has it in the last word of this many bytes before it.
std::int64_t cookie_bytes(clang::QualType element, const ir::Type* type, bool wants_size) {
  if (!element.isDestructedType() && !wants_size) return 0;
  return static_cast<std::int64_t>(std::max<std::uint64_t>(8, ir::alignment_of(type)));
}

ir::Expr moved(ir::Expr pointer, const ir::Type* element, std::int64_t offset) {
  return ir::address_of(ir::reinterpret(std::move(pointer), element, offset));
}

// `for (ulong i = first; i < end; ++i)`
ir::Stmt count_to(ir::Variable* counter, std::int64_t first, ir::Expr end, ir::Block body) {
  ir::Stmt loop(ir::StmtKind::For, ir::binary(ir::Op::Less, ir::var(counter), std::move(end)));
  loop.setup.push_back(ir::declare(counter, ir::integer(first, size_type())));
  loop.step = ir::step(ir::Op::PreIncrement, ir::var(counter));
  loop.body = std::move(body);
  return loop;
}

} // namespace

ir::Expr FunctionLowering::allocate(const clang::CXXNewExpr* expr, ir::Expr bytes) {
  const clang::FunctionDecl* function = expr->getOperatorNew();
  if (function->isReservedGlobalPlacementOperator()) return value(expr->getPlacementArg(0));
  if (expr->passAlignment())
    refuse(expr->getBeginLoc(), "heap",
           "the heap aligns to 16 bytes, and this type needs more; use placement 'new'");
  if (!function->hasBody())
    return ir::call(unit_.library_function("__cuport_malloc"), ir::list(bytes));
  std::vector<ir::Expr> given = ir::list(std::move(bytes));
  for (const clang::Expr* argument : expr->placement_arguments()) {
    const clang::QualType type = function->getParamDecl(given.size())->getType();
    given.push_back(type->isReferenceType() ? address(argument, type) : value(argument));
  }
  return call_function(function, Variant::Plain, {}, std::move(given));
}

void FunctionLowering::initialize_elements(const ir::Expr& first, const ir::Expr& count,
                                           const clang::CXXNewExpr* expr, ir::Block& out) {
  const clang::Expr* rest = without_wrappers(expr->getInitializer());
  std::int64_t listed = 0;
  if (const auto* list = dyn_cast<clang::InitListExpr>(rest)) {
    if (list->isStringLiteralInit()) refuse_construct(list);
    for (const clang::Expr* element : list->inits())
      initialize(ir::index(first, ir::integer(listed++)), element, out);
    rest = list->getArrayFiller();
  }
  if (rest == nullptr) return;
  ir::Variable* counter = program_.add_local("i", size_type());
  const ir::Expr element = ir::index(first, ir::var(counter));
  ir::Block body;
  full_statement(body, [&](ir::Block& inner) {
    ir::Expr built = isa<clang::ImplicitValueInitExpr>(rest)
                         ? build_zero(element, expr->getAllocatedType(), inner)
                         : build(element, rest, inner);
    if (built) store(element, std::move(built), inner);
  });
  if (!body.empty()) out.push_back(count_to(counter, listed, count, std::move(body)));
}

ir::Expr FunctionLowering::new_expression(const clang::CXXNewExpr* expr) {
  const ir::Type* pointer = types_.of(expr->getType());
  const bool is_placed = expr->getOperatorNew()->isReservedGlobalPlacementOperator();
  ir::Block out, building;
  ir::Expr count, bytes = bytes_of(pointer->element);
  std::int64_t cookie = 0;
  if (expr->isArray()) {
    count =
        ir::spill(program_, out, ir::convert(value(*expr->getArraySize()), size_type()), "count");
    if (!is_placed)
      cookie = cookie_bytes(expr->getAllocatedType(), pointer->element,
                            expr->doesUsualArrayDeleteWantSize());
    bytes = ir::binary(ir::Op::Mul, count, std::move(bytes));
    if (cookie != 0) bytes = ir::binary(ir::Op::Add, std::move(bytes), ir::integer(cookie));
  }
  const ir::Expr object =
      ir::spill(program_, out, ir::cast(allocate(expr, std::move(bytes)), pointer), "object");
  if (cookie != 0) {
    building.push_back(ir::evaluate(ir::assign(object, moved(object, pointer->element, cookie))));
    building.push_back(ir::evaluate(ir::assign(ir::reinterpret(object, size_type(), -8), count)));
  }
  const auto construct = [&] {
    if (expr->hasInitializer() && count)
      initialize_elements(object, count, expr, building);
    else if (expr->hasInitializer())
      initialize(ir::deref(object), expr->getInitializer(), building);
    return ir::Expr();
  };
  if (is_placed) {
    construct();
    ir::append(out, std::move(building));
  } else {
    // As under nvcc, `new` gives null when the heap is full.
    conditionally(construct);
    if (!building.empty()) out.push_back(ir::when(object, std::move(building)));
  }
  return ir::sequence(std::move(out), object);
}

ir::Expr FunctionLowering::delete_expression(const clang::CXXDeleteExpr* expr) {
  const clang::QualType type = expr->getDestroyedType();
  const clang::CXXRecordDecl* decl = type->getAsCXXRecordDecl();
  ir::Block out, ending;
  ir::Expr start = ir::spill(program_, out, value(expr->getArgument()), "object");
  const ir::Expr object = start;
  const ir::Type* element = object.type->element;
  const auto* destructor =
      decl != nullptr && decl->hasDefinition() ? decl->getDestructor() : nullptr;
  if (!expr->isArrayForm() && destructor != nullptr && destructor->isVirtual()) {
    ending.push_back(ir::evaluate(unit_.virtual_calls.call(destructor, true, ir::deref(object), {},
                                                           nullptr, expr->getBeginLoc())));
  } else {
    ir::Expr bytes = element->is(ir::TypeKind::Void) ? ir::integer(0) : bytes_of(element);
    if (!expr->isArrayForm()) {
      if (type.isDestructedType()) destroy(ir::deref(object), type, ending);
    } else if (const std::int64_t cookie =
                   cookie_bytes(type, element, expr->doesUsualArrayDeleteWantSize())) {
      const ir::Expr count =
          ir::spill(program_, ending, ir::reinterpret(object, size_type(), -8), "count");
      ir::Variable* counter = program_.add_local("i", size_type());
      const ir::Expr last = ir::binary(ir::Op::Sub, count, ir::integer(1));
      ir::Block body;
      if (type.isDestructedType())
        destroy(ir::index(object, ir::binary(ir::Op::Sub, last, ir::var(counter))), type, body);
      ending.push_back(count_to(counter, 0, count, std::move(body)));
      start = moved(object, ir::uint_type(8), -cookie);
      bytes = ir::binary(ir::Op::Add, ir::binary(ir::Op::Mul, count, bytes), ir::integer(cookie));
    }
    ending.push_back(ir::evaluate(deallocate(unit_, expr->getOperatorDelete(), start, bytes)));
  }
  out.push_back(ir::when(object, std::move(ending)));
  return ir::sequence(std::move(out));
}

} // namespace cuport::frontend
