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
#include <clang/Lex/Preprocessor.h>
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
  const bool as_text = compiler.getFrontendOpts().ProgramAction == clang::frontend::EmitAssembly;
  clang::EmitBackendOutput(compiler.getDiagnostics(), compiler.getHeaderSearchOpts(),
                           compiler.getCodeGenOpts(), compiler.getTargetOpts(),
                           compiler.getLangOpts(), compiler.getTarget().getDataLayoutString(),
                           &code, as_text ? clang::Backend_EmitAssembly : clang::Backend_EmitObj,
                           &compiler.getVirtualFileSystem(), std::move(file));
}

std::unique_ptr<clang::FrontendAction> make_preprocessor(clang::CompilerInstance& compiler) {
  if (compiler.getFrontendOpts().ProgramAction == clang::frontend::PrintPreprocessedInput)
    return std::make_unique<clang::PrintPreprocessedAction>();
  return std::make_unique<clang::PreprocessOnlyAction>();
}

// The files that have been read, but for system headers.
std::vector<const clang::SrcMgr::ContentCache*> own_files(const clang::SourceManager& sources) {
  std::vector<const clang::SrcMgr::ContentCache*> files;
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (entry.isFile() && entry.getFile().getContentCache().OrigEntry &&
        !clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      files.push_back(&entry.getFile().getContentCache());
  }
  return files;
}

// Make rules must also name the headers that only device code includes.
void add_device_headers(const SourceOptions& source, clang::CompilerInstance& host) {
  const auto tests_side = [](const clang::SrcMgr::ContentCache* file) {
    return file->getBufferDataIfLoaded().value_or("").contains("__CUDA_ARCH__");
  };
  if (host.getDependencyOutputOpts().OutputFile.empty() ||
      llvm::none_of(own_files(host.getSourceManager()), tests_side))
    return;
  Pass pass{.side = Side::Device,
            .action_flags = {"-fsyntax-only"},
            .make_action = make_preprocessor,
            .is_silent = true};
  pass.use = [&](clang::CompilerInstance& device, clang::FrontendAction&) {
    for (const clang::SrcMgr::ContentCache* read : own_files(device.getSourceManager()))
      if (const auto file = host.getFileManager().getOptionalFileRef(read->Filename))
        host.getPreprocessor().getPPCallbacks()->FileSkipped(*file, {}, clang::SrcMgr::C_User);
  };
  run_pass(source, pass);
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
    add_device_headers(source, compiler);
    complete_host_code(generator, code);
    write_object(compiler, *generator.GetModule());
  };
  pass.action_flags.insert(pass.action_flags.end(),
                           {"-c", "-o", object_file, "-Xclang", "-fcuda-include-gpubinary",
                            "-Xclang", code.module_file});
  return run_pass(source, pass);
}

bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags) {
  Pass pass{.action_flags = flags, .make_action = make_preprocessor};
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction&) {
    add_device_headers(source, compiler);
  };
  return run_pass(source, pass);
}

} // namespace cuport::frontend
