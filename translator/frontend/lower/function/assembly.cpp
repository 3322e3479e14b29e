// Hands an `asm` statement and its operands to translator/ptx/.
#include "translator/frontend/lower/function/function_lowering.h"

namespace cuport::frontend {
namespace {

// The argument of a call such as __cvta_generic_to_global(p), which only turns it into a number.
// The pointer keeps its address space, where the number's would be tested at each access.
const clang::Expr* as_pointer(const clang::Expr* operand, const clang::ASTContext& context) {
  const auto* call = dyn_cast<clang::CallExpr>(operand->IgnoreParenNoopCasts(context));
  const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  const auto* body = callee ? dyn_cast_or_null<clang::CompoundStmt>(callee->getBody()) : nullptr;
  if (body == nullptr || body->size() != 1 || callee->getNumParams() != 1 ||
      isa<clang::CXXMethodDecl>(callee) || context.getTypeSize(call->getType()) != 64)
    return operand;
  const auto* exit = dyn_cast<clang::ReturnStmt>(body->body_front());
  const auto* cast = exit ? dyn_cast_or_null<clang::CastExpr>(exit->getRetValue()) : nullptr;
  if (cast == nullptr || cast->getCastKind() != clang::CK_PointerToIntegral) return operand;
  const auto* name = dyn_cast<clang::DeclRefExpr>(cast->getSubExpr()->IgnoreParenLValueCasts());
  const bool is_parameter = name && isa<clang::ParmVarDecl>(name->getDecl());
  return is_parameter && name->getDecl()->getType()->isPointerType() ? call->getArg(0) : operand;
}

} // namespace

ptx::Argument FunctionLowering::assembly_argument(const clang::GCCAsmStmt* stmt, unsigned index,
                                                  ir::Block& out) {
  const bool is_output = index < stmt->getNumOutputs();
  if (!is_output) index -= stmt->getNumOutputs();
  const clang::Expr* expr = is_output ? stmt->getOutputExpr(index) : stmt->getInputExpr(index);
  const llvm::StringRef constraint =
      is_output ? stmt->getOutputConstraint(index) : stmt->getInputConstraint(index);
  if (constraint.find_first_of("0123456789[") != llvm::StringRef::npos)
    refuse(stmt->getAsmLoc(), "inline-ptx",
           "nvcc cannot tie an input to an output; use one operand with '+'");
  if (stmt->getAsmString()->getString().trim().empty()) {
    discard(expr, out);
    return {.expr = ir::integer(0)};
  }
  if (constraint == "n" || constraint == "i") {
    clang::Expr::EvalResult known;
    if (!expr->EvaluateAsInt(known, unit_.context, clang::Expr::SE_AllowSideEffects))
      refuse(expr->getExprLoc(), "inline-ptx",
             "an operand with the constraint 'n' must be a constant; use a template's parameter");
    return {ir::integer(known.Val.getInt().extOrTrunc(64).getSExtValue(), ir::int_type(64)), 'n'};
  }
  ir::Expr lowered =
      is_output ? place(expr) : value(constraint == "l" ? as_pointer(expr, unit_.context) : expr);
  if (!lowered.type->is_scalar() || !llvm::StringRef("hrlfd").contains(constraint.back()))
    refuse(expr->getExprLoc(), "inline-ptx",
           "an operand must be a number or a pointer, with one of the constraints h, r, l, f, d "
           "and n");
  return {std::move(lowered), constraint.back(), !is_output || constraint.contains('+'), is_output};
}

ir::Expr FunctionLowering::call_by_name(const std::string& name, std::vector<ir::Expr> given) {
  for (const clang::NamedDecl* found :
       unit_.context.getTranslationUnitDecl()->lookup(&unit_.context.Idents.get(name))) {
    const auto* function = dyn_cast<clang::FunctionDecl>(found);
    if (function == nullptr ||
        !std::ranges::equal(function->parameters(), given,
                            [&](const clang::ParmVarDecl* parameter, const ir::Expr& argument) {
                              return types_.of(parameter->getType()) == argument.type;
                            }))
      continue;
    const auto note = annotation_of(function);
    return note ? annotated_call(function, *note, std::move(given))
                : call_function(function, Variant::Plain, {}, std::move(given));
  }
  throw ir::InternalError("the headers lack '" + name + "'");
}

void FunctionLowering::assembly(const clang::GCCAsmStmt* stmt, ir::Block& out) {
  if (!ptx_)
    ptx_.emplace(ptx::Surroundings{program_, unit_.carry,
                                   [this](const std::string& name, std::vector<ir::Expr> given) {
                                     return call_by_name(name, std::move(given));
                                   }});
  full_statement(out, [&](ir::Block& block) {
    ptx::Assembly assembly{.text = stmt->generateAsmString(unit_.context),
                           .clobbers = stmt->getNumClobbers() != 0};
    for (unsigned i = 0; i < stmt->getNumOutputs() + stmt->getNumInputs(); ++i)
      assembly.arguments.push_back(assembly_argument(stmt, i, block));
    ptx::lower(std::move(assembly), text_.place(stmt->getAsmLoc()).place, *ptx_, block);
  });
}

} // namespace cuport::frontend
