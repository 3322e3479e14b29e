#include "translator/frontend/dialect_context.h"

#include "translator/frontend/dialect_declarations.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace cuport::frontend {
namespace {

constexpr const char* kName = "^([A-Za-z_][A-Za-z_0-9]*)";

// A qualified call would not be virtual, so `this` comes first.
void qualify_base_member(clang::SourceLocation name, clang::Sema& sema, SourceEditor& editor) {
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(sema.getCurFunctionDecl());
  if (!method) return;
  const clang::CXXRecordDecl* heir = method->getParent();
  while (heir->getNumBases() == 0 && llvm::isa<clang::CXXRecordDecl>(heir->getParent()))
    heir = llvm::cast<clang::CXXRecordDecl>(heir->getParent());
  const bool has_object = method->isInstance() && heir == method->getParent();
  editor.insert(name, has_object ? "this->" : heir->getNameAsString() + "::");
}

// To nvcc the parameters are not in scope, and the name is that of something outside.
void qualify_default_argument(clang::SourceLocation place, clang::Sema& sema,
                              SourceEditor& editor) {
  const auto name = editor.match(place, Look::Ahead, kName);
  if (name.empty()) return;
  for (const clang::DeclContext* scope = sema.CurContext; scope; scope = scope->getParent()) {
    if (scope->isFunctionOrMethod() || scope->isTransparentContext() ||
        scope->lookup(&sema.Context.Idents.get(name[1])).empty())
      continue;
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
    return editor.insert(place, (named ? named->getNameAsString() : "") + "::");
  }
}

// In a template the type of __func__ is dependent, and so is an expression that holds it.
void check_in_instances(clang::SourceLocation access, clang::Sema& sema, SourceEditor& editor) {
  constexpr const char* kObject = R"(((\(\*[^()]*\)|[A-Za-z_0-9]+)((\.|->|::)[A-Za-z_0-9]+)*) *$)";
  const std::string dependent = "(decltype(void(__func__))(), ";
  if (!sema.getCurFunctionDecl() || !sema.CurContext->isDependentContext()) return;
  editor.replace(access, Look::Ahead, "^(->)", "[" + dependent + "0)].");
  editor.replace(access, Look::Ahead, R"(^([A-Za-z_0-9]* *\[))", "\\1" + dependent + "0) + ");
  if (!editor.match(access, Look::Ahead, "^\\.").empty())
    editor.replace(access, Look::Back, kObject, dependent + "\\1)");
}

// Clang has taken the arguments of a member template for a comparison.
void mark_member_template(const clang::Diagnostic& error, const clang::Sema& sema,
                          SourceEditor& editor) {
  if (!sema.inTemplateInstantiation() || error.getNumRanges() == 0) return;
  const clang::SourceLocation name = error.getRange(0).getEnd();
  if (!editor.match(name, Look::Back, "(\\.|->|::)[[:space:]]*$").empty())
    editor.replace(name, Look::Ahead, "^([A-Za-z_0-9]+)[[:space:]]*<", "template \\1");
}

// To Clang no two arrays of variable size have one type.
void cast_to_own_type(const clang::Diagnostic& error, const char* name_pattern, Look look,
                      clang::Sema& sema, SourceEditor& editor) {
  std::vector<clang::QualType> elements;
  for (unsigned i = 0; i < error.getNumArgs() && elements.size() < 2; ++i) {
    if (error.getArgKind(i) != clang::DiagnosticsEngine::ak_qualtype) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto type = clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(error.getRawArg(i)));
    if (!type->isVariablyModifiedType()) return;
    if (!type->getPointeeType().isNull()) type = type->getPointeeType();
    elements.push_back(sema.Context.getBaseElementType(type));
  }
  const auto name = editor.match(error.getLocation(), look, name_pattern);
  if (elements.size() == 2 && sema.Context.hasSameUnqualifiedType(elements[0], elements[1]) &&
      !name.empty() && error.getNumRanges() > 0)
    editor.insert(error.getRange(0).getBegin(), "(decltype(" + name[1].str() + "))");
}

// nvcc only declares it, so the program's definition counts on both sides.
void yield_warp_size(clang::SourceLocation previous, clang::Sema& sema, SourceEditor& editor) {
  if (sema.getSourceManager().isInSystemHeader(previous) &&
      !editor.match(previous, Look::Ahead, "^warpSize ").empty())
    editor.replace(previous, Look::Line, "^(constexpr int warpSize = 32)",
                   "extern const int warpSize");
}

// Clang lets a lambda, which has both sides, launch a kernel or name one.
void allow_launch(clang::SourceLocation kernel, SourceEditor& editor) {
  editor.enclose_launch(kernel, "[&] { ", "; }()");
}

// This error may come long after the function's body.
void allow_use_of_kernel(const clang::Diagnostic& error, SourceEditor& editor) {
  const auto side = [&](unsigned index) {
    return static_cast<clang::CUDAFunctionTarget>(error.getRawArg(index));
  };
  if (side(0) != clang::CUDAFunctionTarget::Global || side(3) == clang::CUDAFunctionTarget::Host)
    return;
  const clang::SourceLocation kernel = error.getLocation();
  if (editor.match(kernel, Look::Ahead, "^[A-Za-z_0-9]+ *[,;)]").empty() || kernel.isMacroID())
    allow_launch(kernel, editor);
  else
    editor.replace(kernel, Look::Ahead, kName, R"((*[] { return &\1; }()))");
}

} // namespace

void repair_in_context(const clang::Diagnostic& diagnostic, clang::Sema& sema,
                       SourceEditor& editor) {
  const clang::SourceLocation place = diagnostic.getLocation();
  switch (diagnostic.getID()) {
  case clang::diag::err_found_in_dependent_base: return qualify_base_member(place, sema, editor);
  case clang::diag::err_param_default_argument_references_param:
    return qualify_default_argument(place, sema, editor);
  case clang::diag::err_subscript_incomplete_or_sizeless_type:
  case clang::diag::err_incomplete_member_access: return check_in_instances(place, sema, editor);
  case clang::diag::err_bound_member_function:
  case clang::diag::err_ovl_unresolvable: return mark_member_template(diagnostic, sema, editor);
  case clang::diag::err_init_conversion_failed:
  case clang::diag::err_lvalue_reference_bind_to_unrelated:
    return cast_to_own_type(diagnostic, kName, Look::Ahead, sema, editor);
  case clang::diag::err_typecheck_convert_incompatible:
  case clang::diag::err_typecheck_convert_incompatible_pointer:
    return cast_to_own_type(diagnostic, "([A-Za-z_0-9]+)[[:space:]]*=?[[:space:]]*$", Look::Back,
                            sema, editor);
  case clang::diag::note_previous_definition: return yield_warp_size(place, sema, editor);
  case clang::diag::err_ref_bad_target: return allow_use_of_kernel(diagnostic, editor);
  case clang::diag::err_ovl_no_viable_function_in_call:
    if (in_device_function(sema)) allow_launch(place, editor);
    return;
  case clang::diag::note_ovl_candidate_bad_target:
    allow_unevaluated_calls(diagnostic, sema, editor);
    return defer_host_calls(diagnostic, sema, editor);
  default: return;
  }
}

} // namespace cuport::frontend
