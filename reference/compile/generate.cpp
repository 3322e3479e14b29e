// Clang's code generator over the device side of a source.
//
// It runs only when the parse has ended, because nvcc's dialect is mended in the finished tree.
#include "module/kernel_number.h"
#include "reference/compile/compile.h"
#include "reference/compile/passes.h"
#include "translator/frontend/clang_session.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cuport::reference {
namespace {

using Events = std::vector<std::function<void(clang::ASTConsumer&)>>;

// Keeps what the parser would have told a code generator.
class Listener : public clang::ASTConsumer {
public:
  Listener(Events& events, bool relocatable) : events_(events), relocatable_(relocatable) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group)
      if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
        let_redefine(*function);
    events_.emplace_back([group, only_if_used = !relocatable_](ASTConsumer& to) {
      for (clang::Decl* declaration : group)
        if (only_if_used) emit_only_if_used(*declaration);
      to.HandleTopLevelDecl(group);
    });
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    keep(&ASTConsumer::HandleInlineFunctionDefinition, function);
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    keep(&ASTConsumer::HandleCXXStaticMemberVarInstantiation, variable);
  }
  void HandleVTable(clang::CXXRecordDecl* record) override {
    keep(&ASTConsumer::HandleVTable, record);
  }

private:
  template <class T> void keep(void (ASTConsumer::*handle)(T*), T* declaration) {
    events_.emplace_back([=](ASTConsumer& to) { (to.*handle)(declaration); });
  }

  // Old programs bring their own atomicAdd for doubles, and the like. So the library's bodies are
  // hidden during the parse, and come back where the program has given none.
  void let_redefine(clang::FunctionDecl& function) {
    const auto* note = function.getAttr<clang::AnnotateAttr>();
    if (!note || !note->getAnnotation().starts_with("cuport:") ||
        !function.doesThisDeclarationHaveABody() || function.isFunctionTemplateSpecialization() ||
        !hidden_.insert(function.getCanonicalDecl()).second)
      return;
    events_.emplace_back([&function, body = function.getBody()](ASTConsumer&) {
      if (!function.hasBody()) function.setBody(body);
    });
    function.setBody(nullptr);
  }

  // A __host__ __device__ function that no kernel reaches may hold any host code.
  static void emit_only_if_used(clang::Decl& declaration) {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && function->hasAttr<clang::CUDAHostAttr>())
        function->setImplicitlyInline();
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls())
        emit_only_if_used(*member);
    }
  }

  Events& events_;
  llvm::DenseSet<const clang::Decl*> hidden_;
  bool relocatable_;
};

class Listen : public clang::ASTFrontendAction {
public:
  explicit Listen(bool relocatable) : relocatable_(relocatable) {}
  const Events& events() const { return events_; }

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<Listener>(events_, relocatable_);
  }

  Events events_;
  bool relocatable_;
};

struct FirstError : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level >= clang::DiagnosticsEngine::Error && text.empty()) diagnostic.FormatDiagnostic(text);
  }
  llvm::SmallString<128> text;
};

// Messages then name the program's line that called it.
void mark_as_library(llvm::Function& function) {
  llvm::stripDebugInfo(function);
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (instruction.isVolatile())
      instruction.setMetadata(kLibraryAccess, llvm::MDNode::get(function.getContext(), {}));
}

void label(clang::CodeGenerator& generator, const frontend::SourceOptions& source,
           const SourceSettings& settings) {
  llvm::Module& code = *generator.GetModule();
  for (llvm::Function& function : code) {
    const clang::Decl* declaration =
        function.isDeclaration() ? nullptr : generator.GetDeclForMangledName(function.getName());
    if (!declaration) continue;
    if (declaration->hasAttr<clang::CUDAGlobalAttr>())
      function.addFnAttr(kKernelAttribute, function.getName());
    const clang::SourceManager& sources = declaration->getASTContext().getSourceManager();
    const llvm::StringRef file =
        sources.getFilename(sources.getExpansionLoc(declaration->getLocation()));
    if (file.starts_with(source.include_folder) || file.starts_with(settings.library_folder))
      mark_as_library(function);
  }
}

// Kernels and classes are known by their names, and by their source if no other can name them.
void identify(clang::CodeGenerator& generator, const clang::SourceManager& sources) {
  llvm::Module& code = *generator.GetModule();
  const std::string file =
      sources.getBufferName(sources.getLocForStartOfFile(sources.getMainFileID())).str();
  for (llvm::GlobalVariable& table : code.globals())
    if (llvm::StringRef name = table.getName(); name.consume_front("_ZTV"))
      table.addAttribute(kClassAttribute,
                         (table.hasLocalLinkage() ? file : "") + "_ZTS" + name.str());
  for (llvm::Function& function : code) {
    const auto* kernel = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        generator.GetDeclForMangledName(function.getName()));
    if (!kernel || !kernel->hasAttr<clang::CUDAGlobalAttr>()) continue;
    const std::uint64_t number =
        module::kernel_number(function.getName().str(), kernel->isExternallyVisible() ? "" : file);
    function.replaceNonMetadataUsesWith(llvm::ConstantExpr::getIntToPtr(
        Builder(code.getContext()).getInt64(number), function.getType()));
  }
}

// Clang's convention for NVIDIA gives a callee a copy of each argument's bytes, even if the class
// has a copy constructor or a destructor. The caller would then destroy a stale object.
void pass_objects_by_address(clang::CodeGenerator& generator) {
  llvm::Module& code = *generator.GetModule();
  llvm::DenseSet<const llvm::Type*> classes;
  for (const llvm::Function& function : code) {
    const auto* declaration = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        generator.GetDeclForMangledName(function.getName()));
    if (!declaration) continue;
    for (const clang::ParmVarDecl* parameter : declaration->parameters()) {
      const clang::CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
      if (record && record->hasDefinition() && !record->canPassInRegisters())
        classes.insert(clang::CodeGen::convertTypeForMemory(generator.CGM(), parameter->getType()));
    }
  }
  const auto drop_copies = [&](auto& function_or_call) {
    for (unsigned i = 0; i < function_or_call.arg_size(); ++i)
      if (classes.contains(function_or_call.getParamByValType(i)))
        function_or_call.removeParamAttr(i, llvm::Attribute::ByVal);
  };
  for (llvm::Function& function : code) {
    // Each thread needs its own copy of a kernel's arguments.
    if (!function.hasFnAttribute(kKernelAttribute)) drop_copies(function);
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) drop_copies(*call);
  }
}

// No source calls it, so it must be asked for.
llvm::Function& request_add_launch(clang::CodeGenerator& generator, clang::ASTContext& context) {
  const auto* function = context.getTranslationUnitDecl()
                             ->lookup(&context.Idents.get("__cuport_add_launch"))
                             .find_first<clang::FunctionDecl>();
  return *llvm::cast<llvm::Function>(generator.GetAddrOfGlobal(function, false));
}

// Names and linkages as -rdc needs them. Clang exports a static variable that host code names, and
// keeps an explicit instantiation to itself.
void prepare_for_linking(clang::CodeGenerator& generator, const std::string& private_prefix) {
  for (llvm::GlobalObject& object : generator.GetModule()->global_objects()) {
    const auto* declaration =
        llvm::dyn_cast_or_null<clang::NamedDecl>(generator.GetDeclForMangledName(object.getName()));
    const bool is_local = !declaration || declaration->getParentFunctionOrMethod();
    if (is_local ? object.hasInternalLinkage() : !declaration->isExternallyVisible())
      object.setName(private_prefix + object.getName().str());
    else if (object.hasInternalLinkage())
      object.setLinkage(llvm::GlobalValue::WeakODRLinkage);
  }
}

std::string bitcode_of(clang::CompilerInstance& compiler, const Events& events,
                       const frontend::SourceOptions& source, const SourceSettings& settings) {
  clang::ASTContext& context = compiler.getASTContext();
  // The dialect's source says that functions are defined elsewhere. Declarations still point to it.
  const llvm::SaveAndRestore no_external_source(context.ExternalSource,
                                                decltype(context.ExternalSource)());
  compiler.getLangOpts().GPURelocatableDeviceCode = false; // It would change the static names.
  clang::CodeGenOptions options = compiler.getCodeGenOpts();
  options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  options.OptimizationLevel = 2;
  options.setInlining(clang::CodeGenOptions::NormalInlining);
  options.DisableLifetimeMarkers = true;
  options.DiscardValueNames = false; // For number_classes.

  FirstError error;
  clang::DiagnosticsEngine diagnostics(compiler.getDiagnostics().getDiagnosticIDs(),
                                       &compiler.getDiagnosticOpts(), &error, false);
  diagnostics.setSourceManager(&compiler.getSourceManager());
  llvm::LLVMContext llvm_context;
  const std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
      diagnostics, source.path, &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
      compiler.getPreprocessorOpts(), options, llvm_context));
  generator->Initialize(context);
  for (const auto& event : events) event(*generator);
  llvm::Function& add_launch = request_add_launch(*generator, context);
  generator->HandleTranslationUnit(context);
  if (!generator->GetModule())
    throw CompileError("Clang cannot generate its code: " + error.text.str().str());

  label(*generator, source, settings);
  identify(*generator, compiler.getSourceManager());
  write_launches_down(add_launch);
  pass_objects_by_address(*generator);
  if (source.relocatable) prepare_for_linking(*generator, frontend::private_prefix(source));
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*generator->GetModule(), stream);
  return bitcode;
}

} // namespace

std::string generate(const frontend::SourceOptions& source, const SourceSettings& settings) {
  frontend::Pass pass{.side = frontend::Side::Device, .is_silent = true};
  // nvcc takes little advantage of undefined behaviour, and programs have come to count on that.
  pass.action_flags = {"-fsyntax-only",
                       "-include",
                       settings.library_folder + "/library.cuh",
                       "-fwrapv",
                       "-fno-strict-aliasing",
                       "-fno-finite-loops",
                       "-fno-delete-null-pointer-checks",
                       "-fno-fast-math",
                       "-fno-math-errno",
                       "-fno-sanitize=all",
                       settings.contract ? "-ffp-contract=fast" : "-ffp-contract=off"};
  pass.make_action = [&](clang::CompilerInstance& compiler) {
    compiler.getLangOpts().GPURelocatableDeviceCode = source.relocatable;
    return std::make_unique<Listen>(source.relocatable);
  };
  std::string bitcode;
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction& action) {
    bitcode = bitcode_of(compiler, static_cast<Listen&>(action).events(), source, settings);
  };
  if (!frontend::run_pass(source, pass))
    throw CompileError("it does not compile with the reference's device library");
  return bitcode;
}

} // namespace cuport::reference
