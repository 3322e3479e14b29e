// Initialization: braced lists, constructors, lambdas, and copies of arrays.
#include "translator/frontend/lower/function_lowering.h"
#include "translator/ir/compare.h"
#include "translator/ir/effects.h"
#include "translator/ir/place.h"
#include "translator/ir/walk.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cuport::frontend {
namespace {

bool mentions_this(const clang::Stmt* stmt) {
  return stmt != nullptr &&
         (isa<clang::CXXThisExpr>(stmt) || llvm::any_of(stmt->children(), mentions_this));
}

// One element or member of a braced list: either a value, or the statements that build it.
struct Piece {
  ir::Expr target;
  ir::Expr value;
  ir::Block statements;
};

bool has_value(const Piece& piece) { return static_cast<bool>(piece.value); }

std::vector<ir::Expr> values_of(std::vector<Piece> pieces) {
  std::vector<ir::Expr> values;
  values.reserve(pieces.size());
  for (Piece& piece : pieces) values.push_back(std::move(piece.value));
  return values;
}

} // namespace

ir::Expr FunctionLowering::build(const ir::Expr& target, const clang::Expr* initializer,
                                 ir::Block& out) {
  if (!initializer->getType()->isRecordType() && !initializer->getType()->isArrayType())
    return coerce(value(initializer), target.type);
  const clang::Expr* expr = without_wrappers(initializer);
  const clang::CXXRecordDecl* decl = expr->getType()->getAsCXXRecordDecl();
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(expr))
    return construct(target, construction, out);
  if (const auto* list = dyn_cast<clang::InitListExpr>(expr)) {
    if (list->isStringLiteralInit()) return build(target, list->getInit(0), out);
    return decl == nullptr
               ? build_array(target, list->inits(), list->getArrayFiller(), out)
               : build_record(target, decl, list->inits(), list->getInitializedFieldInUnion(), out);
  }
  if (const auto* list = dyn_cast<clang::CXXParenListInitExpr>(expr))
    return decl == nullptr ? build_array(target, list->getInitExprs(), list->getArrayFiller(), out)
                           : build_record(target, decl, list->getInitExprs(),
                                          list->getInitializedFieldInUnion(), out);
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(expr))
    return build_record(target, decl, {lambda->capture_init_begin(), lambda->capture_size()},
                        nullptr, out);
  if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(expr))
    return ir::zero(target.type);
  if (const auto* text = dyn_cast<clang::StringLiteral>(expr)) {
    std::vector<ir::Expr> units;
    for (unsigned i = 0; i < std::min<std::uint64_t>(text->getLength(), target.type->count); ++i)
      units.push_back(ir::integer(text->getCodeUnit(i), target.type->element));
    return ir::aggregate(target.type, std::move(units));
  }
  return build_other(target, expr, out);
}

ir::Expr FunctionLowering::build_other(const ir::Expr& target, const clang::Expr* expr,
                                       ir::Block& out) {
  if (const auto* copy = dyn_cast<clang::ArrayInitLoopExpr>(expr)) {
    opaque_[copy->getCommonExpr()] =
        ir::pin(program_, out, place(copy->getCommonExpr()->getSourceExpr()));
    out.push_back(ir::count_up(program_, 0, target.type->count, [&](const ir::Expr& i) {
      const llvm::SaveAndRestore position(array_position_, i);
      ir::Block body;
      initialize(ir::index(target, i), copy->getSubExpr(), body);
      return body;
    }));
    return {};
  }
  if (const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(expr)) {
    ir::Expr array = place(list->getSubExpr());
    ir::Expr count = ir::integer(static_cast<std::int64_t>(array.type->count), ir::uint_type(64));
    return ir::aggregate(target.type, ir::list(ir::decay(std::move(array)), std::move(count)));
  }
  if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(expr)) {
    std::vector<ir::Expr> passed_on;
    for (ir::Variable* parameter :
         llvm::ArrayRef(callee_.function->parameters).take_back(decl_->getNumParams()))
      passed_on.push_back(ir::var(parameter));
    out.push_back(ir::evaluate(
        call_function(inherited->getConstructor(), Variant::Plain, target, std::move(passed_on))));
    return {};
  }
  if (const auto* conversion = dyn_cast<clang::CastExpr>(expr);
      conversion != nullptr && conversion->getSubExpr()->isPRValue())
    return build(target, conversion->getSubExpr(), out);
  if (const auto* compound = dyn_cast<clang::CompoundLiteralExpr>(expr))
    return build(target, compound->getInitializer(), out);
  if (!is_passed_by_address(expr->getType()) &&
      isa<clang::CallExpr, clang::AbstractConditionalOperator, clang::BinaryOperator,
          clang::CastExpr, clang::StmtExpr, clang::OpaqueValueExpr, clang::ConstantExpr>(expr))
    return value(expr);
  if (const auto* invocation = dyn_cast<clang::CallExpr>(expr)) {
    out.push_back(ir::evaluate(call(invocation, true, &target)));
  } else if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(expr)) {
    out.push_back(ir::evaluate(conditional(choice, [&](const clang::Expr* arm) {
      ir::Block statements;
      initialize(target, arm, statements);
      return ir::sequence(std::move(statements));
    })));
  } else if (const auto* pair = dyn_cast<clang::BinaryOperator>(expr); pair && pair->isCommaOp()) {
    discard(pair->getLHS(), out);
    initialize(target, pair->getRHS(), out);
  } else {
    refuse_construct(expr);
  }
  return {};
}

void FunctionLowering::initialize(const ir::Expr& target, const clang::Expr* initializer,
                                  ir::Block& out) {
  if (ir::Expr built = build(target, initializer, out)) store(target, std::move(built), out);
}

void FunctionLowering::store(const ir::Expr& target, ir::Expr value, ir::Block& out) {
  if (target.type->is(ir::TypeKind::Record) && target.type->record->fields.empty()) {
    if (ir::may_change_something(value)) out.push_back(ir::evaluate(std::move(value)));
  } else {
    ir::fill(program_, out, target, std::move(value));
  }
}

void FunctionLowering::initialize_field(const ir::Expr& object, const clang::FieldDecl* field,
                                        const clang::Expr* initializer, ir::Block& out) {
  const llvm::SaveAndRestore within(default_this_,
                                    isa<clang::CXXDefaultInitExpr>(initializer) &&
                                            !field->getParent()->isAnonymousStructOrUnion()
                                        ? object
                                        : default_this_);
  if (field->isBitField()) {
    ir::Expr given = value(initializer);
    out.push_back(store_bits(bit_field(object, field, out), std::move(given)));
    return;
  }
  const ir::Expr target = types_.part(object, types_.slot(field), field->getType());
  if (field->getType()->isReferenceType())
    store(target, address(initializer, field->getType()), out);
  else
    initialize(target, initializer, out);
}

ir::Expr FunctionLowering::build_array(const ir::Expr& target,
                                       llvm::ArrayRef<clang::Expr*> elements,
                                       const clang::Expr* filler, ir::Block& out) {
  std::vector<Piece> pieces;
  for (const clang::Expr* element : elements) {
    Piece& piece = pieces.emplace_back(ir::index(target, ir::integer(std::ssize(pieces))));
    piece.value = build(piece.target, element, piece.statements);
  }
  bool rest_is_zero = true;
  ir::Stmt rest =
      ir::count_up(program_, elements.size(), target.type->count, [&](const ir::Expr& i) {
        ir::Block body;
        if (filler == nullptr) return body;
        ir::Expr built = build(ir::index(target, i), filler, body);
        rest_is_zero = built && ir::is_zero(built);
        if (built) store(ir::index(target, i), std::move(built), body);
        return body;
      });
  if (rest_is_zero && llvm::all_of(pieces, has_value))
    return ir::aggregate(target.type, values_of(std::move(pieces)));
  for (Piece& piece : pieces) {
    if (piece.value) store(piece.target, std::move(piece.value), out);
    ir::append(out, std::move(piece.statements));
  }
  if (!rest.body.empty()) out.push_back(std::move(rest));
  return {};
}

ir::Expr FunctionLowering::build_record(const ir::Expr& target, const clang::CXXRecordDecl* decl,
                                        llvm::ArrayRef<clang::Expr*> parts,
                                        const clang::FieldDecl* union_member, ir::Block& out) {
  std::vector<Piece> pieces;
  const auto add = [&](const TypeLowering::Slot& slot, clang::QualType type,
                       const clang::FieldDecl* field) {
    const clang::Expr* part = parts.front();
    parts = parts.drop_front();
    Piece piece;
    const auto* by_default = dyn_cast<clang::CXXDefaultInitExpr>(part);
    if (field != nullptr &&
        (field->isBitField() || (by_default && mentions_this(by_default->getExpr())))) {
      initialize_field(target, field, part, piece.statements);
    } else {
      piece.target = types_.part(target, slot, type);
      piece.value = type->isReferenceType() ? address(part, type)
                                            : build(piece.target, part, piece.statements);
      if (piece.value && !slot.field)
        store(piece.target, std::exchange(piece.value, {}), piece.statements);
    }
    if (slot.field || !piece.statements.empty()) pieces.push_back(std::move(piece));
  };
  for (const clang::CXXBaseSpecifier& base : decl->bases())
    add(types_.slot(decl, base.getType()->getAsCXXRecordDecl()), base.getType(), nullptr);
  for (const clang::FieldDecl* field : decl->fields())
    if (!parts.empty() && !field->isUnnamedBitField() &&
        (!decl->isUnion() || field == union_member))
      add(types_.slot(field), field->getType(), field);

  const ir::Record* record = target.type->record;
  const bool lists_all =
      record == nullptr || record->is_union || pieces.size() == record->fields.size();
  if (lists_all && llvm::all_of(pieces, has_value)) {
    ir::Expr result = ir::aggregate(target.type, values_of(std::move(pieces)));
    if (union_member != nullptr) result.field = types_.slot(union_member).field.value_or(0);
    return result;
  }
  for (Piece& piece : pieces) {
    if (piece.value) store(piece.target, std::move(piece.value), out);
    ir::append(out, std::move(piece.statements));
  }
  return {};
}

ir::Expr FunctionLowering::construct(const ir::Expr& target, const clang::CXXConstructExpr* expr,
                                     ir::Block& out) {
  const clang::CXXConstructorDecl* constructor = expr->getConstructor();
  const bool zeroes = expr->requiresZeroInitialization();
  if (constructor->isTrivial() && constructor->isDefaultConstructor())
    return zeroes ? ir::zero(target.type) : ir::Expr();
  if (target.type->is(ir::TypeKind::Array)) {
    out.push_back(ir::count_up(program_, 0, target.type->count, [&](const ir::Expr& i) {
      ir::Block statements;
      full_statement(statements,
                     [&](ir::Block& body) { initialize(ir::index(target, i), expr, body); });
      return statements;
    }));
    return {};
  }
  if (expr->isElidable()) {
    if (const auto* temporary =
            dyn_cast<clang::MaterializeTemporaryExpr>(expr->getArg(0)->IgnoreParens()))
      return build(target, temporary->getSubExpr(), out);
  }
  if (constructor->isCopyOrMoveConstructor() &&
      (constructor->isTrivial() || is_texture_handle(expr->getType()))) {
    if (!is_empty_class(expr->getType())) return value(expr->getArg(0));
    ir::Block before;
    discard(expr->getArg(0), before);
    return ir::sequence(std::move(before), ir::zero(target.type));
  }
  return blaming(text_, expr->getExprLoc(), [&] {
    const bool by_value = !zeroes && constructor->getParent()->canPassInRegisters() &&
                          unit_.function(constructor, Variant::ByValue).function != nullptr;
    const Variant variant = by_value ? Variant::ByValue : Variant::Plain;
    std::vector<ir::Expr> given =
        arguments(constructor, variant, {expr->getArgs(), expr->getNumArgs()});
    if (by_value) return call_function(constructor, variant, {}, std::move(given));
    if (zeroes) store(target, ir::zero(target.type), out);
    out.push_back(ir::evaluate(call_function(constructor, variant, target, std::move(given))));
    return ir::Expr();
  });
}

// A prvalue of a class, in a temporary only if it cannot be built without one.
ir::Expr FunctionLowering::object_value(const clang::Expr* expr) {
  ir::Variable* temporary = program_.add_local("value", types_.of(expr->getType()));
  ir::Block out = ir::list(ir::declare(temporary));
  if (ir::Expr built = build(ir::var(temporary), expr, out)) return built;
  return ir::sequence(std::move(out), ir::var(temporary));
}

ir::Expr FunctionLowering::placement_new(const clang::CXXNewExpr* expr) {
  if (!expr->getOperatorNew()->isReservedGlobalPlacementOperator() || expr->isArray())
    refuse_construct(expr);
  ir::Block out;
  const ir::Expr pointer =
      ir::spill(program_, out,
                ir::cast(value(expr->getPlacementArg(0)), types_.of(expr->getType())), "object");
  if (expr->hasInitializer()) initialize(ir::deref(pointer), expr->getInitializer(), out);
  return ir::sequence(std::move(out), pointer);
}

} // namespace cuport::frontend
