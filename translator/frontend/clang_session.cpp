#include "translator/frontend/clang_session.h"

#include "translator/frontend/clang_invocation.h"
#include "translator/frontend/dialect_files.h"
#include "translator/frontend/dialect_repairs.h"
#include "translator/frontend/identity.h"
#include "translator/frontend/limits.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/ADT/ScopeExit.h>

namespace cuport::frontend {
namespace {

// One repair can uncover the need for another.
constexpr int kMostAttempts = 16;

enum class Outcome : std::uint8_t { Done, Failed, Repaired };

Outcome attempt(const clang::CompilerInvocation& invocation, const Pass& pass,
                MendedSources& sources, bool may_repair) {
  clang::CompilerInstance compiler;
  compiler.setInvocation(std::make_shared<clang::CompilerInvocation>(invocation));
  DialectRepairs repairs(compiler, pass.side);
  compiler.createDiagnostics(&repairs, /*ShouldOwnClient=*/false);
  compiler.createFileManager(files_without_cuda_toolkit());
  sources.serve_main_file(compiler);

  if (pass.is_silent) repairs.silence();
  const std::unique_ptr<clang::FrontendAction> action = pass.make_action(compiler);
  if (!action->PrepareToExecute(compiler) || !compiler.createTarget() ||
      !action->BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs[0])) {
    repairs.print_messages();
    return Outcome::Failed;
  }
  const auto end = llvm::make_scope_exit([&] { action->EndSourceFile(); });
  sources.serve_includes(compiler);
  show_host_identity(compiler.getPreprocessor());
  watch_limits(compiler, pass.watch ? pass.watch(compiler) : nullptr);
  repairs.before_parsing();
  const bool stopped = llvm::errorToBool(action->Execute());
  repairs.after_parsing();
  if (may_repair && sources.edit(repairs.edits())) return Outcome::Repaired;

  repairs.print_messages();
  if (stopped || repairs.getNumErrors() > 0) return Outcome::Failed;
  if (pass.use) pass.use(compiler, *action);
  repairs.print_messages();
  return repairs.getNumErrors() > 0 ? Outcome::Failed : Outcome::Done;
}

} // namespace

bool run_pass(const SourceOptions& source, const Pass& pass) {
  const auto invocation = make_invocation(source, pass.side, pass.action_flags);
  if (!invocation) return false;

  MendedSources sources;
  Outcome outcome = Outcome::Repaired;
  for (int count = 1; outcome == Outcome::Repaired; ++count)
    outcome = attempt(*invocation, pass, sources, count < kMostAttempts);
  return outcome == Outcome::Done;
}

} // namespace cuport::frontend
