#include "translator/frontend/clang_invocation.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/TargetParser/Host.h>

namespace cuport::frontend {
namespace {

using Invocation = std::shared_ptr<clang::CompilerInvocation>;

Invocation run_driver(const std::vector<std::string>& command, Side side,
                      llvm::raw_ostream& messages) {
  const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  clang::TextDiagnosticPrinter printer(messages, options.get());
  printer.setPrefix("cuport-cc");
  clang::DiagnosticsEngine diagnostics(llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), options,
                                       &printer, /*ShouldOwnClient=*/false);
  diagnostics.setIgnoreAllWarnings(true);

  std::vector<const char*> arguments;
  arguments.reserve(command.size());
  for (const std::string& word : command) arguments.push_back(word.c_str());
  clang::driver::Driver driver(command[0], llvm::sys::getDefaultTargetTriple(), diagnostics);
  const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(arguments));
  if (!compilation || diagnostics.hasErrorOccurred()) return nullptr;
  const auto job = llvm::find_if(compilation->getJobs(), [&](const clang::driver::Command& job) {
    const bool is_device =
        llvm::is_contained(job.getArguments(), llvm::StringRef("-fcuda-is-device"));
    return is_device == (side == Side::Device);
  });
  if (job == compilation->getJobs().end()) return nullptr;

  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, job->getArguments(), diagnostics,
                                                 arguments[0]))
    return nullptr;
  // The target checks the names of processors and their parts.
  const llvm::IntrusiveRefCntPtr target = clang::TargetInfo::CreateTargetInfo(
      diagnostics, std::make_shared<clang::TargetOptions>(invocation->getTargetOpts()));
  if (!target) return nullptr;
  // One process compiles many sources, so each must give its memory back.
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  return invocation;
}

bool tunes_code(llvm::StringRef flag) { return flag.starts_with("-f") || flag.starts_with("-m"); }

} // namespace

Invocation make_invocation(SourceOptions source, Side side,
                           const std::vector<std::string>& action) {
  const auto invoke = [&](llvm::raw_ostream& messages) {
    return run_driver(clang_command(source, side, action), side, messages);
  };
  if (Invocation invocation = invoke(llvm::nulls())) return invocation;

  const std::vector<std::string> given = source.clang_flags;
  std::erase_if(source.clang_flags, tunes_code);
  if (!invoke(llvm::errs())) return nullptr;
  for (const std::string& flag : llvm::make_filter_range(given, tunes_code)) {
    source.clang_flags.push_back(flag);
    if (!invoke(llvm::nulls())) source.clang_flags.pop_back();
  }
  return invoke(llvm::errs());
}

} // namespace cuport::frontend
