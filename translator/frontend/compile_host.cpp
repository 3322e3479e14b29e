#include "translator/frontend/compile_host.h"

#include "translator/frontend/clang_session.h"
#include "translator/frontend/dialect_host.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <llvm/Support/TargetSelect.h>

namespace cuport::frontend {
namespace {

// Optimisation waits until the generated code has been given nvcc's behaviour.
std::unique_ptr<clang::FrontendAction> make_generator(clang::CompilerInstance& compiler) {
  compiler.getCodeGenOpts().DisableLLVMPasses = true;
  return std::make_unique<clang::EmitLLVMOnlyAction>();
}

// The compiler keeps the file if it ends without errors, and removes it otherwise.
void write_object(clang::CompilerInstance& compiler, clang::FrontendAction& generator) {
  llvm::Module& code =
      *static_cast<clang::CodeGenAction&>(generator).getCodeGenerator()->GetModule();
  match_nvcc_host_code(code);

  std::unique_ptr<llvm::raw_pwrite_stream> file = compiler.createDefaultOutputFile();
  if (!file) return;
  compiler.getCodeGenOpts().DisableLLVMPasses = false;
  clang::EmitBackendOutput(
      compiler.getDiagnostics(), compiler.getHeaderSearchOpts(), compiler.getCodeGenOpts(),
      compiler.getTargetOpts(), compiler.getLangOpts(), compiler.getTarget().getDataLayoutString(),
      &code, clang::Backend_EmitObj, &compiler.getVirtualFileSystem(), std::move(file));
}

std::unique_ptr<clang::FrontendAction> make_preprocessor(clang::CompilerInstance& compiler) {
  if (compiler.getFrontendOpts().ProgramAction == clang::frontend::PrintPreprocessedInput)
    return std::make_unique<clang::PrintPreprocessedAction>();
  return std::make_unique<clang::PreprocessOnlyAction>();
}

} // namespace

bool compile_host(const SourceOptions& source, const std::vector<std::string>& flags,
                  const std::string& module_file, const std::string& object_file) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();

  Pass pass{.action_flags = flags, .make_action = make_generator, .use = write_object};
  pass.action_flags.insert(
      pass.action_flags.end(),
      {"-c", "-o", object_file, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", module_file});
  return run_pass(source, pass);
}

bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags) {
  return run_pass(source, {.action_flags = flags, .make_action = make_preprocessor});
}

} // namespace cuport::frontend
