#include "translator/frontend/dialect_files.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cuport::frontend {
namespace {

using llvm::vfs::Status;

// These headers are standard C++, and they are most of what a compilation reads.
bool belongs_to_system(llvm::StringRef path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.starts_with("/usr/bin/") || path.starts_with("/etc/");
}

// An installed CUDA Toolkit is often on the search path. Its headers declare what the shim does not
// define, so a program is better off hearing that they are missing. NVTX needs no library.
bool belongs_to_cuda_toolkit(llvm::StringRef path) {
  constexpr std::size_t kNoticeLength = 1024;
  const auto notice = llvm::MemoryBuffer::getFileSlice(path, kNoticeLength, 0);
  llvm::SmallString<256> real;
  if (!notice || !(*notice)->getBuffer().contains("NVIDIA") ||
      llvm::sys::fs::real_path(path, real) || real.str().contains("/nvtx3/"))
    return false;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(real); !folder.empty();
       folder = llvm::sys::path::parent_path(folder))
    if (llvm::sys::fs::exists(folder + "/crt/host_config.h")) return true;
  return false;
}

class FilesWithoutToolkit : public llvm::vfs::ProxyFileSystem {
public:
  FilesWithoutToolkit() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<Status> status(const llvm::Twine& path) override {
    llvm::ErrorOr<Status> file = ProxyFileSystem::status(path);
    // A device such as /dev/zero never ends.
    if (file && file->getType() == llvm::sys::fs::file_type::character_file &&
        file->getName() != "/dev/null")
      return std::errc::not_supported;
    if (file && file->isRegularFile() && !belongs_to_system(file->getName()) &&
        belongs_to_cuda_toolkit(file->getName()))
      return std::errc::no_such_file_or_directory;
    return file;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine& path) override {
    if (const llvm::ErrorOr<Status> file = status(path); !file) return file.getError();
    return ProxyFileSystem::openFileForRead(path);
  }
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_without_cuda_toolkit() {
  return llvm::makeIntrusiveRefCnt<FilesWithoutToolkit>();
}

class MendedSources::Includes : public clang::PPCallbacks {
public:
  Includes(MendedSources& mended, clang::SourceManager& sources)
      : mended_(mended), sources_(sources) {}

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*directive*/,
                          llvm::StringRef /*name*/, bool /*is_angled*/,
                          clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*folder*/, llvm::StringRef /*relative*/,
                          const clang::Module* /*module*/, bool /*is_imported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (file) mended_.serve(*file, sources_);
  }

private:
  MendedSources& mended_;
  clang::SourceManager& sources_;
};

void MendedSources::serve_main_file(clang::CompilerInstance& compiler) {
  compiler.createSourceManager(compiler.getFileManager());
  if (const auto file = compiler.getFileManager().getOptionalFileRef(
          compiler.getFrontendOpts().Inputs[0].getFile()))
    serve(*file, compiler.getSourceManager());
}

void MendedSources::serve_includes(clang::CompilerInstance& compiler) {
  compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<Includes>(*this, compiler.getSourceManager()));
}

void MendedSources::serve(clang::FileEntryRef file, clang::SourceManager& sources) {
  if (belongs_to_system(file.getName()) || sources.isFileOverridden(&file.getFileEntry())) return;
  if (!texts_.contains(file.getUniqueID())) {
    const auto bytes = sources.getFileManager().getBufferForFile(file);
    if (!bytes) return; // Clang says why.
    texts_[file.getUniqueID()] = mend_spellings((*bytes)->getBuffer().str());
  }
  sources.overrideFileContents(
      file, llvm::MemoryBuffer::getMemBufferCopy(texts_[file.getUniqueID()], file.getName()));
}

bool MendedSources::edit(const EditsByFile& edits) {
  bool changed = false;
  for (const auto& [file, file_edits] : edits) {
    const auto known = texts_.find(file);
    if (known == texts_.end()) continue;
    known->second = apply_edits(std::move(known->second), file_edits);
    changed = true;
  }
  return changed;
}

} // namespace cuport::frontend
