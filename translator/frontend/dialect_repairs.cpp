#include "translator/frontend/dialect_repairs.h"

#include "translator/frontend/dialect_context.h"
#include "translator/frontend/dialect_declarations.h"
#include "translator/frontend/dialect_errors.h"

#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>

namespace cuport::frontend {
namespace {

using Level = clang::DiagnosticsEngine::Level;

// Clang itself has no limit here, so that one parse finds all there is to repair.
constexpr unsigned kMostErrorsShown = 20;

// nvcc lets device code jump past an initialiser, as C does, and hide a template's parameter.
// Clang's tree is sound all the same.
constexpr unsigned kFineOnDevice[] = {clang::diag::err_switch_into_protected_scope,
                                      clang::diag::err_goto_into_protected_scope,
                                      clang::diag::err_template_param_shadow};

// nvcc supplies a `typename` that C++20 no longer needs. Clang does too, but GCC does not.
constexpr unsigned kLacksTypename = clang::diag::ext_implicit_typename;

// Errors that say that an expression should have been a constant.
constexpr unsigned kNotConstant[] = {clang::diag::err_cuda_vla,
                                     clang::diag::err_expr_not_cce,
                                     clang::diag::err_expr_not_ice,
                                     clang::diag::err_vla_decl_has_static_storage,
                                     clang::diag::err_typecheck_field_variable_size,
                                     clang::diag::err_vla_decl_in_file_scope,
                                     clang::diag::err_constexpr_var_requires_const_init};

// The translator refuses the call if a kernel reaches it, and it is a launch or has no body.
bool is_host_call_in_two_sided_function(const clang::Diagnostic& diagnostic) {
  const auto argument_is = [&](unsigned index, auto value) {
    return diagnostic.getRawArg(index) == static_cast<std::uint64_t>(value);
  };
  return diagnostic.getID() == clang::diag::err_ref_bad_target &&
         (argument_is(0, clang::CUDAFunctionTarget::Host) ||
          argument_is(0, clang::CUDAFunctionTarget::Global)) &&
         argument_is(1, /*a function*/ 0) && argument_is(3, clang::CUDAFunctionTarget::HostDevice);
}

} // namespace

DialectRepairs::DialectRepairs(clang::CompilerInstance& compiler, Side side)
    : compiler_(compiler), side_(side), editor_(compiler),
      printer_(stream_, &compiler.getDiagnosticOpts()) {
  stream_.enable_colors(compiler.getDiagnosticOpts().ShowColors);
}

void DialectRepairs::before_parsing() {
  compiler_.getDiagnostics().setErrorLimit(0);
  // A remark, since no flag silences it or turns it back into an error.
  for (const unsigned error : kFineOnDevice)
    compiler_.getDiagnostics().setSeverity(error, clang::diag::Severity::Remark, {});
  compiler_.getDiagnostics().setSeverity(kLacksTypename, clang::diag::Severity::Remark, {});
  if (side_ == Side::Device && compiler_.hasASTContext())
    defer_checks_of_two_sided_functions(compiler_.getASTContext());
}

void DialectRepairs::after_parsing() {
  if (!compiler_.hasSema()) return;
  unite_sides(compiler_.getSema(), editor_);
  if (getNumErrors() > 0) share_host_constructors(compiler_.getSema(), editor_);
  if (misses_constant_) make_reals_constant(compiler_.getSema(), editor_);
  for (const auto& [instance, pattern] : mismatched_instances_)
    inherit_sides(compiler_.getSema(), instance, pattern, editor_);
  share_captured_variables(compiler_.getSema(), editor_);
  if (side_ == Side::Host) yield_launch_shapes(compiler_.getSema(), editor_);
  if (side_ == Side::Device) restore_shared_variables(compiler_.getSema());
}

void DialectRepairs::print_messages() {
  if (!is_silent_) llvm::errs() << messages_;
  messages_.clear();
}

void DialectRepairs::BeginSourceFile(const clang::LangOptions& language,
                                     const clang::Preprocessor* preprocessor) {
  printer_.BeginSourceFile(language, preprocessor);
}

void DialectRepairs::EndSourceFile() { printer_.EndSourceFile(); }

Level DialectRepairs::level_under_nvcc(Level level, const clang::Diagnostic& diagnostic) const {
  if (level == Level::Note) return showing_notes_ ? level : Level::Ignored;
  if (diagnostic.getID() == kLacksTypename) return Level::Ignored;
  if (llvm::is_contained(kFineOnDevice, diagnostic.getID()))
    return in_device_function(compiler_.getSema()) ? Level::Ignored : Level::Error;
  if (side_ == Side::Device && is_host_call_in_two_sided_function(diagnostic))
    return Level::Ignored;
  return level;
}

void DialectRepairs::HandleDiagnostic(Level level, const clang::Diagnostic& diagnostic) {
  const bool is_note = level == Level::Note;
  level = level_under_nvcc(level, diagnostic);
  if (level == Level::Error && compiler_.hasSema()) {
    repair_error(diagnostic, side_, at_file_scope(compiler_.getSema()), editor_);
    drop_misplaced_pragma_macro(diagnostic, compiler_.getPreprocessor(), editor_);
  }
  if ((level == Level::Error || is_note) && compiler_.hasSema())
    repair_in_context(diagnostic, compiler_.getSema(), editor_);
  if (diagnostic.getID() == kLacksTypename) editor_.insert(diagnostic.getLocation(), "typename ");
  misses_constant_ |= llvm::is_contained(kNotConstant, diagnostic.getID());
  if (level == Level::Error) last_error_ = diagnostic.getLocation();
  if (diagnostic.getID() == clang::diag::note_cuda_ovl_candidate_target_mismatch)
    mismatched_instances_.emplace_back(last_error_, diagnostic.getLocation());

  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  showing_notes_ = level != Level::Ignored && getNumErrors() <= kMostErrorsShown;
  if (showing_notes_) printer_.HandleDiagnostic(level, diagnostic);
}

} // namespace cuport::frontend
