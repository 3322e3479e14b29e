#include "translator/frontend/preprocess.h"

#include "translator/frontend/clang_session.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>

namespace cuport::frontend {
namespace {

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

bool preprocess_host(const SourceOptions& source, const std::vector<std::string>& flags) {
  Pass pass{.action_flags = flags, .make_action = make_preprocessor};
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction&) {
    add_device_headers(source, compiler);
  };
  return run_pass(source, pass);
}

bool includes_cccl(const SourceOptions& source) {
  bool found = false;
  Pass pass{.action_flags = {"-fsyntax-only", "-DCCCL_IGNORE_DEPRECATED_CPP_DIALECT"},
            .make_action = make_preprocessor,
            .is_silent = true};
  pass.use = [&](clang::CompilerInstance& compiler, clang::FrontendAction&) {
    found = compiler.getPreprocessor().isMacroDefined("CCCL_VERSION");
  };
  run_pass(source, pass);
  return found;
}

} // namespace cuport::frontend
