#include "translator/frontend/lower/unit_lowering.h"

#include "translator/frontend/lower/function_lowering.h"

namespace cuport::frontend {

bool takes_value(const clang::FunctionDecl* function, Variant variant, clang::QualType parameter) {
  if (!parameter->isLValueReferenceType() || variant != Variant::ByValue) return false;
  const clang::QualType pointee = parameter->getPointeeType();
  return function->isInStdNamespace() && pointee.isConstQualified() && pointee->isArithmeticType();
}

UnitLowering::UnitLowering(clang::ASTContext& context, ir::Unit& result)
    : context(context), result(result), program(result.program), text(context, program),
      types(context, program, text), globals(*this), function_pointers(*this),
      mangler_(context.createMangleContext()) {}

Callee UnitLowering::function(const clang::FunctionDecl* decl, Variant variant) {
  // What a lambda converts to has no body of its own. It is the lambda, which needs no object.
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(decl);
      method && method->isLambdaStaticInvoker()) {
    if (method->getParent()->isGenericLambda())
      refuse({}, "function-pointer",
             "a generic lambda cannot become a pointer; give its parameters types");
    decl = method->getParent()->getLambdaCallOperator();
  }
  const clang::FunctionDecl* definition = nullptr;
  if (!decl->hasBody(definition))
    refuse({}, "undefined",
           "'" + source_name(decl) +
               "' has no device code in this file; define it as a __device__ function here, or in "
               "a header that this file includes");
  const auto [found, is_new] = functions_.try_emplace({definition, variant});
  Entry& entry = found->second;
  if (entry.in_progress)
    refuse({}, "recursion",
           "'" + source_name(decl) +
               "' calls itself, which OpenCL forbids; use a loop with a stack of your own");
  if (is_new) {
    entry.in_progress = true;
    try {
      entry.callee = FunctionLowering(*this, definition, variant).lower();
    } catch (Refusal& refusal) {
      text.blame(refusal, definition->getLocation());
      entry.refusal = refusal;
    }
    entry.in_progress = false;
  }
  if (entry.refusal) throw *entry.refusal;
  return entry.callee;
}

ir::Expr UnitLowering::trap() {
  const auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get("__trap"));
  return ir::call(function(found.find_first<clang::FunctionDecl>(), Variant::Plain).function, {});
}

ir::Expr UnitLowering::string(const clang::StringLiteral* literal) {
  if (literal->getCharByteWidth() != 1)
    refuse(literal->getBeginLoc(), "type", "wide strings cannot be translated; use an array");
  ir::Expr expr(ir::ExprKind::String, ir::array_of(ir::int_type(8), literal->getLength() + 1));
  expr.text = literal->getString().str();
  return expr;
}

std::string UnitLowering::symbol(clang::GlobalDecl decl) {
  const auto* named = cast<clang::NamedDecl>(decl.getDecl());
  if (!mangler_->shouldMangleDeclName(named)) return named->getName().str();
  std::string name;
  llvm::raw_string_ostream out(name);
  mangler_->mangleName(decl, out);
  return name;
}

std::uint64_t UnitLowering::extra_alignment(const clang::VarDecl* decl) {
  if (decl->getType()->isReferenceType()) return 0;
  const std::uint64_t asked =
      std::max(decl->getMaxAlignment(),
               context.getTypeAlign(context.getBaseElementType(decl->getType()))) /
      8;
  return asked > ir::alignment_of(types.of(decl->getType())) ? asked : 0;
}

} // namespace cuport::frontend
