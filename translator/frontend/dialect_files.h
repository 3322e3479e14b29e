// Files as Clang sees them. Nothing on disk changes, and diagnostics and dependency files name the
// real paths.
#pragma once

#include "translator/frontend/dialect_text.h"

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class FileEntryRef;
class SourceManager;
} // namespace clang

namespace cuport::frontend {

// The real file system, without an installed CUDA Toolkit's headers.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_without_cuda_toolkit();

// Offsets count in the text that Clang last read.
using EditsByFile = std::map<llvm::sys::fs::UniqueID, std::vector<Edit>>;

// The user's sources with nvcc's dialect mended.
class MendedSources {
public:
  // Call these before and after the compiler begins its source file.
  void serve_main_file(clang::CompilerInstance& compiler);
  void serve_includes(clang::CompilerInstance& compiler);

  // Changes what later compilers read. False if no edit was to a file of the user's.
  bool edit(const EditsByFile& edits);

private:
  class Includes;

  void serve(clang::FileEntryRef file, clang::SourceManager& sources);

  std::map<llvm::sys::fs::UniqueID, std::string> texts_;
};

} // namespace cuport::frontend
