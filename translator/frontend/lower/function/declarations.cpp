#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/ir/effects.h"

#include <clang/AST/TypeLoc.h>

namespace cuport::frontend {
namespace {

// The variables that Clang makes for a range-based loop are called `__begin1` and the like.
std::string local_name(const clang::VarDecl* decl) {
  const std::string name = plain_name(decl);
  return decl->isImplicit() ? llvm::StringRef(name).trim("_0123456789").str() : name;
}

bool has_mutable_parts(clang::QualType type) {
  const clang::CXXRecordDecl* decl = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return decl != nullptr && decl->hasMutableFields();
}

} // namespace

void FunctionLowering::declaration(const clang::VarDecl* decl, ir::Block& block) {
  if (decl->hasAttr<clang::CUDASharedAttr>()) {
    ir::Variable* variable = unit_.globals.shared_variable(decl);
    variable->extents = extents(decl);
    block.push_back(ir::declare(variable));
  }
  if (!decl->hasLocalStorage()) return;
  const clang::QualType type = decl->getType();
  const clang::Expr* initializer = decl->getInit();
  if (type->isFunctionReferenceType())
    refuse(decl->getLocation(), "function-pointer",
           "a variable cannot refer to a function; use a pointer");
  full_statement(block, [&](ir::Block& out) {
    if (!type->isReferenceType()) return object_declaration(decl, initializer, type, out);
    if (const auto* temporary =
            dyn_cast<clang::MaterializeTemporaryExpr>(without_wrappers(initializer)))
      return object_declaration(decl, temporary->getSubExpr(), temporary->getType(), out);
    ir::Expr referent = place(initializer);
    // Clang's own references to a plain variable need no pointer.
    if (decl->isImplicit() && referent.is(ir::ExprKind::Var)) {
      places_[decl] = std::move(referent);
      return;
    }
    ir::Variable* pointer = program_.add_local(local_name(decl), types_.of(type));
    out.emplace_back(ir::StmtKind::Declare,
                     coerce(ir::address_of(std::move(referent)), pointer->type))
        .variable = pointer;
    places_[decl] = ir::deref(ir::var(pointer));
  });
  if (const auto* decomposition = dyn_cast<clang::DecompositionDecl>(decl)) {
    for (const clang::BindingDecl* binding : decomposition->bindings())
      if (const clang::VarDecl* holder = binding->getHoldingVar()) declaration(holder, block);
  }
}

void FunctionLowering::object_declaration(const clang::VarDecl* decl,
                                          const clang::Expr* initializer, clang::QualType type,
                                          ir::Block& out) {
  if (decl->isNRVOVariable() && result_) {
    places_[decl] = result_;
    if (initializer != nullptr) initialize(result_, initializer, out);
  } else {
    const clang::QualType element = unit_.context.getBaseElementType(type);
    ir::Variable* variable = program_.add(ir::Variable{.name = local_name(decl),
                                                       .type = types_.of(type),
                                                       .is_volatile = element.isVolatileQualified(),
                                                       .is_restrict = type.isRestrictQualified(),
                                                       .alignment = unit_.extra_alignment(decl),
                                                       .extents = extents(decl)});
    const ir::Expr target = places_[decl] = ir::var(variable);
    ir::Block building;
    ir::Expr initial;
    if (decl->isConstexpr() && type->isArithmeticType())
      initial = constant_expression(initializer);
    else if (initializer != nullptr)
      initial = build(target, initializer, building);
    variable->is_const = initial && element.isConstQualified() && !has_mutable_parts(type) &&
                         !type.isDestructedType();
    out.emplace_back(ir::StmtKind::Declare, std::move(initial)).variable = variable;
    ir::append(out, std::move(building));
  }
  if (type.isDestructedType())
    scopes_.back().cleanups.push_back({places_[decl], type, nullptr, decl});
}

std::vector<ir::Expr> FunctionLowering::extents(const clang::VarDecl* decl) {
  std::vector<ir::Expr> sizes;
  const clang::TypeSourceInfo* written = decl->getTypeSourceInfo();
  clang::TypeLoc type = written != nullptr ? written->getTypeLoc() : clang::TypeLoc();
  while (!type.isNull()) {
    const auto array = type.getUnqualifiedLoc().getAs<clang::ConstantArrayTypeLoc>();
    if (array.isNull() || array.getSizeExpr() == nullptr) break;
    sizes.push_back(constant_expression(array.getSizeExpr()));
    type = array.getElementLoc();
  }
  return sizes;
}

// As written where C takes that for a constant, and otherwise as a number.
ir::Expr FunctionLowering::constant_expression(const clang::Expr* expr) {
  const auto is_plain = [](const auto& self, const clang::Stmt* stmt) -> bool {
    return !isa<clang::CallExpr, clang::CXXConstructExpr, clang::LambdaExpr>(stmt) &&
           llvm::all_of(stmt->children(), [&](const clang::Stmt* child) {
             return child == nullptr || self(self, child);
           });
  };
  if (is_plain(is_plain, expr)) {
    if (ir::Expr written = value(expr); ir::is_constant(written)) return written;
  }
  return folded(expr);
}

} // namespace cuport::frontend
