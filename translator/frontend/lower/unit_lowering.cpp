#include "translator/frontend/lower/unit_lowering.h"

#include "translator/frontend/lower/function_lowering.h"

namespace cuport::frontend {

bool takes_value(const clang::FunctionDecl* function, Variant variant, clang::QualType parameter) {
  if (!parameter->isLValueReferenceType() || variant != Variant::ByValue) return false;
  const clang::QualType pointee = parameter->getPointeeType();
  return function->isInStdNamespace() && pointee.isConstQualified() && pointee->isArithmeticType();
}

UnitLowering::UnitLowering(clang::ASTContext& context, ir::Unit& result, std::string prefix)
    : context(context), result(result), program(result.program), text(context, program),
      types(context, program, text), symbols(*this, std::move(prefix)), globals(*this),
      function_pointers(*this), mangler_(context.createMangleContext()) {}

Callee UnitLowering::function(const clang::FunctionDecl* decl, Variant variant) {
  // What a lambda converts to has no body of its own. It is the lambda, which needs no object.
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(decl);
      method && method->isLambdaStaticInvoker()) {
    decl = method->getParent()->getLambdaCallOperator();
    void* position = nullptr;
    if (const auto* arguments = method->getTemplateSpecializationArgs())
      decl =
          decl->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), position);
  }
  const clang::FunctionDecl* definition = nullptr;
  if (!decl->hasBody(definition)) return declaration(decl, variant);
  const auto [found, is_new] = functions_.try_emplace({definition, variant});
  Entry& entry = found->second;
  if (entry.in_progress)
    refuse({}, "recursion",
           "'" + source_name(decl) +
               "' calls itself, which OpenCL forbids; use a loop with a stack of your own");
  if (is_new) {
    entry.in_progress = true;
    try {
      entry.callee = blaming(text, definition->getLocation(),
                             [&] { return FunctionLowering(*this, definition, variant).lower(); });
    } catch (const Refusal& refusal) {
      entry.refusal = refusal;
    }
    entry.in_progress = false;
  }
  if (entry.refusal) throw *entry.refusal;
  return entry.callee;
}

Callee UnitLowering::declaration(const clang::FunctionDecl* decl, Variant variant) {
  if (!symbols.may_import(decl))
    refuse({}, "undefined",
           "'" + source_name(decl) +
               "' has no device code in this file; define it as a __device__ function here or in a "
               "header, or in another file with -rdc=true for both");
  if (variant != Variant::Plain) return {};
  Callee& callee = functions_[{decl->getCanonicalDecl(), variant}].callee;
  if (callee.function == nullptr) {
    callee = FunctionLowering(*this, decl, variant).declare();
    symbols.import_function(decl, callee.function);
  }
  return callee;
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

std::string UnitLowering::symbol(const clang::NamedDecl* decl) {
  if (!mangler_->shouldMangleDeclName(decl)) return decl->getName().str();
  clang::GlobalDecl global;
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(decl))
    global = {constructor, clang::Ctor_Complete};
  else if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(decl))
    global = {destructor, clang::Dtor_Complete};
  else if (decl->hasAttr<clang::CUDAGlobalAttr>())
    global = {cast<clang::FunctionDecl>(decl), clang::KernelReferenceKind::Kernel};
  else
    global = decl;
  std::string name;
  llvm::raw_string_ostream out(name);
  mangler_->mangleName(global, out);
  return name;
}

std::string UnitLowering::symbol(clang::QualType type) {
  std::string name;
  llvm::raw_string_ostream out(name);
  mangler_->mangleCanonicalTypeName(type.getCanonicalType(), out);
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
