#include "translator/frontend/compile_host.h"

#include "translator/frontend/clang_session.h"
#include "translator/frontend/dialect_host.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cuport::frontend {
namespace {

// Optimisation waits until the generated code has been given nvcc's behaviour.
std::unique_ptr<clang::FrontendAction> make_generator(clang::CompilerInstance& compiler) {
  compiler.getCodeGenOpts().DisableLLVMPasses = true;
  return std::make_unique<clang::EmitLLVMOnlyAction>();
}

// C++ files know a kernel by its own name, and not by that of Clang's stub.
void name_kernels(clang::CodeGenerator& generator) {
  llvm::Module& code = *generator.GetModule();
  for (llvm::Function& stub : code) {
    const auto* decl = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        generator.GetDeclForMangledName(stub.getName()));
    if (!decl || !decl->hasAttr<clang::CUDAGlobalAttr>() || stub.isDeclaration() ||
        stub.isDiscardableIfUnused())
      continue;
    const llvm::StringRef name =
        generator.GetMangledName({decl, clang::KernelReferenceKind::Kernel});
    if (!code.getNamedValue(name))
      llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, name, &stub)
          ->setVisibility(stub.getVisibility());
  }
}

// Clang hides the host's shadows of device variables, which under -rdc other files may name.
void export_shadows(clang::CodeGenerator& generator) {
  for (llvm::GlobalVariable& shadow : generator.GetModule()->globals()) {
    const auto* decl =
        llvm::dyn_cast_or_null<clang::VarDecl>(generator.GetDeclForMangledName(shadow.getName()));
    if (!decl || !shadow.hasLocalLinkage() || !decl->isExternallyVisible() ||
        decl->isStaticLocal() || decl->hasAttr<clang::CUDASharedAttr>())
      continue;
    const bool is_unique =
        decl->getASTContext().GetGVALinkageForVariable(decl) == clang::GVA_StrongExternal &&
        !decl->hasAttr<clang::WeakAttr>();
    shadow.setLinkage(is_unique ? llvm::GlobalValue::ExternalLinkage
                                : llvm::GlobalValue::WeakAnyLinkage);
    shadow.setDSOLocal(false);
  }
}

std::vector<llvm::GlobalVariable*> managed_shadows(clang::CodeGenerator& generator) {
  std::vector<llvm::GlobalVariable*> shadows;
  for (llvm::GlobalVariable& shadow : generator.GetModule()->globals()) {
    const clang::Decl* decl = generator.GetDeclForMangledName(shadow.getName());
    if (decl && llvm::any_of(decl->specific_attrs<clang::AnnotateAttr>(), [](const auto* note) {
          return note->getAnnotation() == "cuport:managed";
        }))
      shadows.push_back(&shadow);
  }
  return shadows;
}

void complete_host_code(clang::CodeGenerator& generator, const DeviceCode& device) {
  llvm::Module& code = *generator.GetModule();
  name_kernels(generator);
  match_nvcc_host_code(code, managed_shadows(generator));
  if (device.stored.empty()) return;
  export_shadows(generator);
  register_before_other_files(code);
  llvm::embedBufferInModule(code, {device.stored, "device code"}, device.section);
  if (!device.module_symbol.empty()) take_module_from(code, device.module_symbol);
}

// The compiler keeps the file if it ends without errors, and removes it otherwise.
void write_object(clang::CompilerInstance& compiler, llvm::Module& code) {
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
                  const DeviceCode& code, const std::string& object_file) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();

  Pass pass{.action_flags = flags, .make_action = make_generator};
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction& action) {
    clang::CodeGenerator& generator =
        *static_cast<clang::CodeGenAction&>(action).getCodeGenerator();
    complete_host_code(generator, code);
    write_object(compiler, *generator.GetModule());
  };
  pass.action_flags.insert(pass.action_flags.end(),
                           {"-c", "-o", object_file, "-Xclang", "-fcuda-include-gpubinary",
                            "-Xclang", code.module_file});
  return run_pass(source, pass);
}

bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags) {
  return run_pass(source, {.action_flags = flags, .make_action = make_preprocessor});
}

} // namespace cuport::frontend
