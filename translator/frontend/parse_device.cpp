#include "translator/frontend/parse_device.h"

#include "translator/frontend/clang_session.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>

namespace cuport::frontend {

bool parse_device(const SourceOptions& source, const std::function<void(clang::Sema&)>& use) {
  Pass pass{.side = Side::Device, .action_flags = {"-fsyntax-only"}};
  pass.make_action = [&](clang::CompilerInstance& compiler) {
    // This lets an `extern __shared__` variable have a size.
    compiler.getLangOpts().GPURelocatableDeviceCode = source.relocatable;
    return std::make_unique<clang::SyntaxOnlyAction>();
  };
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction&) {
    use(compiler.getSema());
  };
  return run_pass(source, pass);
}

} // namespace cuport::frontend
