#include "translator/frontend/parse_device.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>

namespace cuport::frontend {

bool parse_device(const SourceOptions& source, const DeviceObserver& observer,
                  const std::function<DeviceSymbols(clang::ASTContext&)>& use) {
  Pass pass{.side = Side::Device, .action_flags = {"-fsyntax-only"}, .watch = observer.watch};
  pass.make_action = [&](clang::CompilerInstance& compiler) {
    // This lets an `extern __shared__` variable have a size.
    compiler.getLangOpts().GPURelocatableDeviceCode = source.relocatable;
    return std::make_unique<clang::SyntaxOnlyAction>();
  };
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction&) {
    const DeviceSymbols symbols = use(compiler.getASTContext());
    if (observer.use) observer.use(compiler, symbols);
  };
  return run_pass(source, pass);
}

std::string symbol_of(clang::MangleContext& mangler, const clang::NamedDecl* decl) {
  if (!mangler.shouldMangleDeclName(decl)) return decl->getName().str();
  clang::GlobalDecl global;
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(decl))
    global = {constructor, clang::Ctor_Complete};
  else if (const auto* destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(decl))
    global = {destructor, clang::Dtor_Complete};
  else if (decl->hasAttr<clang::CUDAGlobalAttr>())
    global = {llvm::cast<clang::FunctionDecl>(decl), clang::KernelReferenceKind::Kernel};
  else
    global = decl;
  std::string name;
  llvm::raw_string_ostream out(name);
  mangler.mangleName(global, out);
  return name;
}

} // namespace cuport::frontend
