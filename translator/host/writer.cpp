#include "translator/host/writer.h"

#include "translator/frontend/clang_session.h"
#include "translator/host/edit_files.h"
#include "translator/host/plan.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>

namespace cuport::host {
namespace {

// The edits are to templates as they are written, so this leaves out their instances.
class ParseWithoutInstances : public clang::SyntaxOnlyAction {
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }
};

// The second is how libcu++'s macros ask.
bool tests_side(llvm::StringRef text) {
  return text.contains("__CUDA_ARCH__") || text.contains("NV_IS_");
}

void reporting_obstacles(clang::CompilerInstance& compiler, llvm::function_ref<void()> work) {
  try {
    work();
  } catch (const Obstacle& obstacle) {
    clang::DiagnosticsEngine& messages = compiler.getDiagnostics();
    messages.Report(obstacle.place,
                    messages.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0 [cuport-host]"))
        << obstacle.what();
  }
}

} // namespace

class Writer::State {
public:
  State(const frontend::SourceOptions& source, bool keeps_lines)
      : source_(source), keeps_lines_(keeps_lines) {}

  frontend::TokenWatcher watch(clang::CompilerInstance& compiler) {
    reading_.emplace(compiler.getPreprocessor());
    return [this](const clang::Token& token) { reading_->add(token); };
  }

  void read_device(clang::CompilerInstance& compiler, const frontend::DeviceSymbols& symbols) {
    reporting_obstacles(compiler, [&] {
      facts_ = device_facts(compiler.getASTContext(), symbols);
      if (library_tests_side()) return;
      write(compiler);
      if (llvm::any_of(side_->files, [](const HostFile& file) { return tests_side(file.text); }))
        side_.reset();
    });
  }

  std::optional<HostSide> finish() {
    if (side_) return std::move(side_);
    frontend::Pass pass{.side = frontend::Side::Host, .action_flags = {"-fsyntax-only"}};
    pass.make_action = [](clang::CompilerInstance&) {
      return std::make_unique<ParseWithoutInstances>();
    };
    pass.watch = [this](clang::CompilerInstance& compiler) { return watch(compiler); };
    pass.use = [this](clang::CompilerInstance& compiler, clang::FrontendAction&) {
      reporting_obstacles(compiler, [&] { write(compiler); });
    };
    return frontend::run_pass(source_, pass) ? std::move(side_) : std::nullopt;
  }

private:
  // cuport's own headers need no edits on either side, but CCCL's lie among them.
  bool library_tests_side() const {
    const clang::SourceManager& sources = reading_->sources;
    return llvm::any_of(reading_->directives, [&](const Reading::Directive& directive) {
      if (directive.path.ends_with("/nv/target")) return true;
      return directive.target.isValid() &&
             sources.isInSystemHeader(sources.getLocForStartOfFile(directive.target)) &&
             !directive.path.starts_with(source_.include_folder) &&
             tests_side(sources.getBufferData(directive.target));
    });
  }

  void write(clang::CompilerInstance& compiler) {
    HostSide side{.instances = facts_.instances};
    edit_files(*reading_, plan(compiler.getASTContext(), *reading_, source_, facts_, side),
               keeps_lines_, side);
    side_ = std::move(side);
  }

  const frontend::SourceOptions source_;
  const bool keeps_lines_;
  std::optional<Reading> reading_;
  DeviceFacts facts_;
  std::optional<HostSide> side_;
};

Writer::Writer(const frontend::SourceOptions& source, bool keeps_lines)
    : state_(std::make_unique<State>(source, keeps_lines)) {}

Writer::~Writer() = default;

frontend::DeviceObserver Writer::observer() {
  return {.watch = std::bind_front(&State::watch, state_.get()),
          .use = std::bind_front(&State::read_device, state_.get())};
}

std::optional<HostSide> Writer::finish() { return state_->finish(); }

} // namespace cuport::host
