#include "translator/frontend/lower/unit/symbols.h"

#include <llvm/Demangle/Demangle.h>

namespace cuport::frontend {
namespace {

bool is_visible_elsewhere(const clang::NamedDecl* decl) {
  const auto* variable = dyn_cast<clang::VarDecl>(decl);
  if (variable == nullptr || !variable->isStaticLocal()) return decl->isExternallyVisible();
  // Only a function that other files define too has statics that they share.
  const auto* owner = dyn_cast_or_null<clang::FunctionDecl>(decl->getParentFunctionOrMethod());
  return owner != nullptr && owner->isExternallyVisible() &&
         (owner->isInlined() || owner->isTemplateInstantiation());
}

ir::Binding binding_of(const clang::FunctionDecl* decl) {
  const bool is_weak =
      decl->isInlined() || decl->isTemplateInstantiation() || decl->hasAttr<clang::WeakAttr>();
  return is_weak ? ir::Binding::Weak : ir::Binding::Strong;
}

ir::Binding binding_of(const clang::VarDecl* decl) {
  if (decl->getDefinition() == nullptr) return ir::Binding::Needed;
  const bool is_weak = decl->isInline() || decl->isStaticLocal() ||
                       clang::isTemplateInstantiation(decl->getTemplateSpecializationKind()) ||
                       decl->hasAttr<clang::WeakAttr>() || !is_module_variable(decl);
  return is_weak ? ir::Binding::Weak : ir::Binding::Strong;
}

} // namespace

bool is_exported(const clang::FunctionDecl* decl) {
  if (!decl->hasAttr<clang::CUDADeviceAttr>() || !decl->isExternallyVisible()) return false;
  const clang::TemplateSpecializationKind kind = decl->getTemplateSpecializationKind();
  if (kind == clang::TSK_ExplicitInstantiationDefinition) return true;
  const bool is_library =
      decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation());
  return !decl->isInlined() && !(is_library && decl->isTemplateInstantiation());
}

bool Symbols::may_import(const clang::NamedDecl* decl) const {
  const auto* variable = dyn_cast<clang::VarDecl>(decl);
  return is_relocatable() && decl->isExternallyVisible() &&
         (variable != nullptr ? is_module_variable(variable)
                              : decl->hasAttr<clang::CUDADeviceAttr>());
}

std::string Symbols::identity(const clang::NamedDecl* decl) {
  return (is_visible_elsewhere(decl) ? "" : prefix_) + unit_.symbol(decl);
}

ir::Symbol Symbols::symbol_for(const clang::NamedDecl* decl, ir::Binding binding) {
  std::string name = unit_.symbol(decl);
  // With the types of its parameters, since those may be all that is wrong.
  std::string shown = isa<clang::FunctionDecl>(decl) ? llvm::demangle(name) : source_name(decl);
  return {std::move(name), std::move(shown), binding, unit_.text.place(decl->getLocation())};
}

void Symbols::import_function(const clang::FunctionDecl* decl, ir::Function* declaration) {
  unit_.result.symbols.emplace_back(symbol_for(decl, ir::Binding::Needed)).function = declaration;
}

void Symbols::export_function(const clang::FunctionDecl* decl) {
  ir::Symbol symbol = symbol_for(decl, binding_of(decl));
  try {
    const Callee callee = unit_.function(decl, Variant::Plain);
    symbol.function = callee.function;
    const auto* method = dyn_cast<clang::CXXMethodDecl>(decl);
    if (method != nullptr && method->isImplicitObjectMemberFunction() && !callee.takes_object)
      symbol.unused_object = callee.takes_result ? 1 : 0;
  } catch (const Refusal& refusal) {
    symbol.problem = unit_.text.problem(refusal);
  }
  unit_.result.symbols.push_back(std::move(symbol));
}

void Symbols::add_kernel(const clang::FunctionDecl* decl) {
  if (is_relocatable() && decl->isExternallyVisible() && binding_of(decl) == ir::Binding::Strong)
    unit_.result.symbols.push_back(symbol_for(decl, ir::Binding::Strong));
}

void Symbols::add_variable(const clang::VarDecl* decl, ir::Variable* variable,
                           const Refusal* refusal) {
  if (!is_relocatable() || !is_visible_elsewhere(decl)) return;
  ir::Symbol symbol = symbol_for(decl, binding_of(decl));
  symbol.variable = variable;
  if (refusal != nullptr) symbol.problem = unit_.text.problem(*refusal);
  // Clang does not number namesakes in one function that it took for automatic variables.
  if (decl->isStaticLocal()) symbol.name += "." + std::to_string(local_names_[symbol.name]++);
  unit_.result.symbols.push_back(std::move(symbol));
}

void Symbols::add_log(ir::Variable* log) {
  if (is_relocatable())
    unit_.result.symbols.push_back({.name = ".log", .binding = ir::Binding::Weak, .variable = log});
}

} // namespace cuport::frontend
