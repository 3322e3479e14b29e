#include "translator/frontend/clang_session.h"

#include "translator/frontend/dialect_files.h"
#include "translator/frontend/dialect_repairs.h"
#include "translator/frontend/limits.h"

#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/Options.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/TargetParser/Host.h>

namespace cuport::frontend {
namespace {

// One repair can uncover the need for another.
constexpr int kMostAttempts = 8;

// Flags after -Xcompiler were written for GCC, which has many ways to tune code that Clang lacks.
void drop_gcc_flags(std::vector<const char*>& arguments, Side side) {
  namespace options = clang::driver::options;
  unsigned missing_at = 0;
  unsigned missing = 0;
  const llvm::opt::InputArgList parsed = clang::driver::getDriverOptTable().ParseArgs(
      arguments, missing_at, missing, llvm::opt::Visibility(options::ClangOption));
  for (const llvm::opt::Arg* unknown : parsed.filtered(options::OPT_UNKNOWN)) {
    const llvm::StringRef flag = arguments[unknown->getIndex()];
    if (!flag.starts_with("-f") && !flag.starts_with("-m")) continue;
    if (side == Side::Host && !parsed.hasArg(options::OPT_w))
      llvm::errs() << "cuport-cc: warning: '" << flag
                   << "' is left out for CUDA sources, which Clang compiles\n";
    arguments[unknown->getIndex()] = nullptr;
  }
  std::erase(arguments, nullptr);
}

std::shared_ptr<clang::CompilerInvocation> make_invocation(const std::vector<std::string>& command,
                                                           Side side) {
  const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
  clang::TextDiagnosticPrinter printer(llvm::errs(), options.get());
  printer.setPrefix("cuport-cc");
  clang::DiagnosticsEngine diagnostics(llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), options,
                                       &printer, /*ShouldOwnClient=*/false);
  diagnostics.setIgnoreAllWarnings(true);

  std::vector<const char*> arguments;
  arguments.reserve(command.size());
  for (const std::string& word : command) arguments.push_back(word.c_str());
  drop_gcc_flags(arguments, side);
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
  // One process compiles many sources, so each must give its memory back.
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  return invocation;
}

enum class Outcome : std::uint8_t { Done, Failed, Repaired };

Outcome attempt(const clang::CompilerInvocation& invocation, const Pass& pass,
                const llvm::IntrusiveRefCntPtr<DialectFiles>& files, bool may_repair) {
  clang::CompilerInstance compiler;
  compiler.setInvocation(std::make_shared<clang::CompilerInvocation>(invocation));
  DialectRepairs repairs(compiler, pass.side);
  compiler.createDiagnostics(&repairs, /*ShouldOwnClient=*/false);
  compiler.createFileManager(files);

  if (pass.is_silent) repairs.silence();
  const std::unique_ptr<clang::FrontendAction> action = pass.make_action(compiler);
  if (!action->PrepareToExecute(compiler) || !compiler.createTarget() ||
      !action->BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs[0])) {
    repairs.print_messages();
    return Outcome::Failed;
  }
  const auto end = llvm::make_scope_exit([&] { action->EndSourceFile(); });
  watch_limits(compiler);
  repairs.before_parsing();
  const bool stopped = llvm::errorToBool(action->Execute());
  repairs.after_parsing();
  if (may_repair && files->edit(repairs.edits())) return Outcome::Repaired;

  repairs.print_messages();
  if (stopped || repairs.getNumErrors() > 0) return Outcome::Failed;
  if (pass.use) pass.use(compiler, *action);
  repairs.print_messages();
  return repairs.getNumErrors() > 0 ? Outcome::Failed : Outcome::Done;
}

} // namespace

bool run_pass(const SourceOptions& source, const Pass& pass) {
  const auto invocation =
      make_invocation(clang_command(source, pass.side, pass.action_flags), pass.side);
  if (!invocation) return false;

  const auto files = llvm::makeIntrusiveRefCnt<DialectFiles>();
  Outcome outcome = Outcome::Repaired;
  for (int count = 1; outcome == Outcome::Repaired; ++count)
    outcome = attempt(*invocation, pass, files, count < kMostAttempts);
  return outcome == Outcome::Done;
}

} // namespace cuport::frontend
