// What Clang's static libraries call, and the archive's cuport-cc has to supply.
#include <llvm/Passes/PassPlugin.h>

// Debian's Clang registers Polly, whose passes run only when they are asked for.
// NOLINTNEXTLINE(readability-identifier-naming): the name is LLVM's.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "none", "", [](llvm::PassBuilder& /*builder*/) {}};
}
