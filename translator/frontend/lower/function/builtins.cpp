// Calls to functions that have no body: those that cuport's headers annotate, and Clang's own.
#include "translator/frontend/lower/function/function_lowering.h"

#include <clang/Basic/Builtins.h>

namespace cuport::frontend {
namespace {

// The global device function of this name that takes exactly the call's arguments.
const clang::FunctionDecl* device_function(clang::ASTContext& context, const std::string& name,
                                           const clang::CallExpr* call) {
  for (const clang::NamedDecl* found :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get(name))) {
    const auto* function = dyn_cast<clang::FunctionDecl>(found->getUnderlyingDecl());
    if (function == nullptr || !function->hasAttr<clang::CUDADeviceAttr>() ||
        function->getNumParams() != call->getNumArgs() ||
        !(function->hasBody() || annotation_of(function)))
      continue;
    if (llvm::all_of(function->parameters(), [&](const clang::ParmVarDecl* parameter) {
          return context.hasSameUnqualifiedType(
              parameter->getType(), call->getArg(parameter->getFunctionScopeIndex())->getType());
        }))
      return function;
  }
  return nullptr;
}

} // namespace

ir::Expr FunctionLowering::annotated_call(const clang::FunctionDecl* decl, const Annotation& note,
                                          std::vector<ir::Expr> arguments) {
  if (note.kind == "unsupported")
    refuse({}, "unsupported",
           "'" + decl->getQualifiedNameAsString() + "' is not supported; " + note.text);
  const ir::Type* type = types_.of(decl->getReturnType());
  if (auto builtin = ir::declared_builtin(note.kind, note.text))
    return {ir::ExprKind::Builtin, type, std::move(*builtin), std::move(arguments)};
  if (note.text == "log") {
    if (unit_.log == nullptr) {
      unit_.log = program_.add(ir::Variable{.name = "cuport_log",
                                            .type = ir::array_of(type->element, 0),
                                            .storage = ir::Storage::Log});
      unit_.symbols.add_log(unit_.log);
    }
    return ir::decay(ir::var(unit_.log));
  }
  const auto which = ir::intrinsic_named(note.text);
  if (!which) throw ir::InternalError("unknown annotation on " + source_name(decl));
  return ir::intrinsic(*which, type, std::move(arguments));
}

// Nothing if the function should be called like any other.
ir::Expr FunctionLowering::compiler_builtin(const clang::CallExpr* expr,
                                            const clang::FunctionDecl* decl) {
  namespace known = clang::Builtin;
  switch (decl->getBuiltinID()) {
  case known::BImove:
  case known::BImove_if_noexcept:
  case known::BIforward:
  case known::BIas_const: return place(expr->getArg(0));
  case known::BIaddressof:
  case known::BI__addressof:
  case known::BI__builtin_addressof: return ir::address_of(place(expr->getArg(0)));
  case known::BI__builtin_expect:
  case known::BI__builtin_expect_with_probability:
  case known::BI__builtin_launder:
  case known::BI__builtin_assume_aligned:
    return ir::convert(value(expr->getArg(0)), types_.of(expr->getType()));
  case known::BI__builtin_assume:
  case known::BI__builtin_unreachable:
  case known::BI__builtin_prefetch: return ir::sequence({});
  case known::BI__builtin_is_constant_evaluated: return ir::boolean(false);
  case known::BI__builtin_constant_p: return ir::integer(0);
  default: break;
  }
  if (decl->hasBody()) return {};
  clang::Expr::EvalResult result;
  if (expr->getType()->isArithmeticType() && expr->EvaluateAsRValue(result, unit_.context) &&
      !result.HasSideEffects)
    return unit_.globals.constant(result.Val, expr->getType());
  llvm::StringRef name = decl->getName();
  name.consume_front("__builtin_");
  const clang::FunctionDecl* stand_in =
      device_function(unit_.context, "__cuport_builtin_" + name.str(), expr);
  if (stand_in == nullptr) stand_in = device_function(unit_.context, name.str(), expr);
  if (stand_in == nullptr)
    refuse({}, "unsupported",
           "'" + source_name(decl) + "' is not supported; the support page lists what is");
  std::vector<ir::Expr> given =
      arguments(stand_in, Variant::Plain, {expr->getArgs(), expr->getNumArgs()});
  const auto note = annotation_of(stand_in);
  return ir::convert(note ? annotated_call(stand_in, *note, std::move(given))
                          : call_function(stand_in, Variant::Plain, {}, std::move(given)),
                     types_.of(expr->getType()));
}

} // namespace cuport::frontend
