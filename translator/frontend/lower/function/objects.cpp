// Initialization: braced lists, constructors, lambdas, and copies of arrays.
#include "translator/frontend/lower/function/function_lowering.h"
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

// Whether evaluating `expr` may look at the object that is being built at `target`.
bool may_reach(const ir::Expr& expr, const ir::Expr& target) {
  const ir::Variable* root = ir::root_variable(target);
  const bool has_pointers = root == nullptr || root->is_addressed;
  return ir::any_expr(expr, [&](const ir::Expr& part) {
    if (part.variable() != nullptr && root != nullptr) return part.variable() == root;
    if (part.variable() != nullptr)
      return part.variable()->is_addressed || part.variable()->storage != ir::Storage::Automatic;
    return has_pointers && (part.is(ir::ExprKind::Deref) || part.is(ir::ExprKind::Index) ||
                            part.is(ir::ExprKind::Call) || ir::touches_memory(part.effect()));
  });
}

// C works out a whole list before it stores any of it, where C++ stores each piece in its turn.
bool fit_in_list(const std::vector<Piece>& pieces, const ir::Expr& target) {
  return llvm::all_of(pieces, [&](const Piece& piece) {
    return piece.value && (&piece == pieces.data() || !may_reach(piece.value, target));
  });
}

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
    return build_zero(target, expr->getType(), out);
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
  // A list in an arm, or after a comma, may read the members that it has set so far.
  const bool reads_itself = expr->isPRValue() &&
                            isa<clang::ConditionalOperator, clang::BinaryOperator>(expr) &&
                            names_variable(expr, ir::root_variable(target));
  if (!is_passed_by_address(expr->getType()) && !reads_itself &&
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

// Copies the fields but not the padding after them, in which a derived class may keep members.
void FunctionLowering::store_without_tail(const ir::Expr& target, ir::Expr value, ir::Block& out) {
  const ir::Record* record = target.type->record;
  if (record == nullptr || record->is_union) return store(target, std::move(value), out);
  for (unsigned i = 0; i < record->fields.size(); ++i)
    store_without_tail(ir::member(target, i), ir::member(value, i), out);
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
  if (rest_is_zero && fit_in_list(pieces, target))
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
  bool lists_all = record == nullptr || pieces.size() == record->fields.size();
  if (decl->isUnion()) {
    if (pieces.empty()) return build_zero(target, unit_.context.getRecordType(decl), out);
    if (ir::is_zero(pieces[0].value)) return ir::zero(target.type);
    // The bytes beyond a narrow member are zero too.
    lists_all = pieces[0].value && ir::size_of(pieces[0].value.type) == record->size;
    if (!lists_all) store(target, ir::zero(target.type), out);
  }
  if (lists_all && fit_in_list(pieces, target)) {
    const unsigned member =
        union_member != nullptr ? types_.slot(union_member).field.value_or(0) : 0;
    return ir::aggregate(target.type, values_of(std::move(pieces)), member);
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
    return zeroes ? build_zero(target, expr->getType(), out) : ir::Expr();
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
    std::vector<ir::Expr> given =
        arguments(constructor, Variant::Plain, {expr->getArgs(), expr->getNumArgs()});
    const ir::Variable* root = ir::root_variable(target);
    const bool may_see_itself =
        (root == nullptr || root->is_addressed) &&
        llvm::any_of(given, [](const ir::Expr& each) { return ir::holds_pointers(each.type); });
    if (!zeroes && !may_see_itself && constructor->getParent()->canPassInRegisters() &&
        unit_.function(constructor, Variant::ByValue).function != nullptr)
      return call_function(constructor, Variant::ByValue, {}, std::move(given));
    const clang::QualType type = unit_.context.getBaseElementType(expr->getType());
    if (ir::Expr zero = zeroes ? build_zero(target, type, out) : ir::Expr())
      store(target, std::move(zero), out);
    out.push_back(
        ir::evaluate(call_function(constructor, Variant::Plain, target, std::move(given))));
    return ir::Expr();
  });
}

ir::Expr FunctionLowering::build_zero(const ir::Expr& target, clang::QualType type,
                                      ir::Block& out) {
  const std::vector<std::int64_t> offsets = types_.member_pointer_offsets(type);
  if (offsets.empty()) return ir::zero(target.type);
  store(target, ir::zero(target.type), out);
  const ir::Expr null = null_member_pointer();
  for (const std::int64_t offset : offsets)
    store(ir::reinterpret(ir::address_of(target), null.type, offset), null, out);
  return {};
}

bool FunctionLowering::names_variable(const clang::Stmt* stmt, const ir::Variable* variable) const {
  if (stmt == nullptr || variable == nullptr) return false;
  if (isa<clang::CXXThisExpr>(stmt)) return this_.variable() == variable;
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(stmt)) {
    const auto found = places_.find(reference->getDecl());
    return found != places_.end() && found->second.variable() == variable;
  }
  return llvm::any_of(stmt->children(),
                      [&](const clang::Stmt* child) { return names_variable(child, variable); });
}

// A prvalue of a class, in a temporary only if it cannot be built without one.
ir::Expr FunctionLowering::object_value(const clang::Expr* expr) {
  ir::Variable* temporary = program_.add_local("value", types_.of(expr->getType()));
  ir::Block out = ir::list(ir::declare(temporary));
  if (ir::Expr built = build(ir::var(temporary), expr, out)) return built;
  return ir::sequence(std::move(out), ir::var(temporary));
}

} // namespace cuport::frontend
