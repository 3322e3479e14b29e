// The file system as Clang sees it: the user's sources with nvcc's dialect mended. Nothing on disk
// changes, and diagnostics and dependency files name the real paths. An installed CUDA Toolkit's
// headers are not there at all.
#pragma once

#include "translator/frontend/dialect_text.h"

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <string>
#include <vector>

namespace cuport::frontend {

// Offsets count in the text that Clang last read.
using EditsByFile = std::map<llvm::sys::fs::UniqueID, std::vector<Edit>>;

class DialectFiles : public llvm::vfs::ProxyFileSystem {
public:
  DialectFiles();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  // Changes what later reads return. False if no edit was to a file of the user's.
  bool edit(const EditsByFile& edits);

private:
  std::map<llvm::sys::fs::UniqueID, std::string> texts_;
};

} // namespace cuport::frontend
