#include "translator/frontend/dialect_files.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cuport::frontend {
namespace {

using llvm::vfs::Status;

class MendedFile : public llvm::vfs::File {
public:
  MendedFile(Status status, std::string text)
      : status_(std::move(status)), text_(std::move(text)) {}

  llvm::ErrorOr<Status> status() override { return status_; }
  std::error_code close() override { return {}; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                               int64_t /*size*/,
                                                               bool /*null_terminated*/,
                                                               bool /*is_volatile*/) override {
    return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
  }

private:
  Status status_;
  std::string text_;
};

// These headers are standard C++, and they are most of what a compilation reads.
bool belongs_to_system(llvm::StringRef path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         path.starts_with("/usr/bin/") || path.starts_with("/etc/");
}

// An installed CUDA Toolkit is often on the search path. Its headers declare what the shim does not
// define, so a program is better off hearing that they are missing. NVTX needs no library.
bool belongs_to_cuda_toolkit(llvm::StringRef path, llvm::StringRef text) {
  constexpr std::size_t kNoticeLength = 1024;
  llvm::SmallString<256> real;
  if (!text.take_front(kNoticeLength).contains("NVIDIA") || llvm::sys::fs::real_path(path, real) ||
      real.str().contains("/nvtx3/"))
    return false;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(real); !folder.empty();
       folder = llvm::sys::path::parent_path(folder))
    if (llvm::sys::fs::exists(folder + "/crt/host_config.h")) return true;
  return false;
}

} // namespace

DialectFiles::DialectFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

llvm::ErrorOr<Status> DialectFiles::status(const llvm::Twine& path) {
  llvm::ErrorOr<Status> file = ProxyFileSystem::status(path);
  // A device such as /dev/zero never ends.
  if (file && file->getType() == llvm::sys::fs::file_type::character_file &&
      file->getName() != "/dev/null")
    return std::errc::not_supported;
  if (!file || !file->isRegularFile() || belongs_to_system(file->getName())) return file;
  if (!texts_.contains(file->getUniqueID())) {
    const auto buffer = getUnderlyingFS().getBufferForFile(path);
    if (!buffer) return buffer.getError();
    if (belongs_to_cuda_toolkit(file->getName(), (*buffer)->getBuffer()))
      return std::errc::no_such_file_or_directory;
    texts_[file->getUniqueID()] = mend_spellings((*buffer)->getBuffer().str());
  }
  return Status::copyWithNewSize(*file, texts_[file->getUniqueID()].size());
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
DialectFiles::openFileForRead(const llvm::Twine& path) {
  const llvm::ErrorOr<Status> file = status(path);
  if (!file) return file.getError();
  const auto mended = texts_.find(file->getUniqueID());
  if (mended == texts_.end()) return ProxyFileSystem::openFileForRead(path);
  return std::make_unique<MendedFile>(*file, mended->second);
}

bool DialectFiles::edit(const EditsByFile& edits) {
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
