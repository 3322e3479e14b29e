#include "translator/driver/system.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace cuport::driver {

int run_program(const Words& command) {
  const auto program = llvm::sys::findProgramByName(command[0]);
  if (!program) throw UsageError("cannot find '" + command[0] + "' on the PATH");
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  std::string error;
  const int status = llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt, {}, 0, 0, &error);
  if (status < 0) throw UsageError("'" + command[0] + "' failed: " + error);
  return status;
}

// As nvcc does, this quotes every -L: CMake finds the link by looking for the LIBRARIES line in it.
std::string display(const Words& command) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (const std::string& word : command) {
    if (!text.empty()) stream << ' ';
    llvm::sys::printArg(stream, word, /*Quote=*/word.starts_with("-L"));
  }
  return text;
}

void write_file(const std::string& path, std::string_view contents) {
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
    file << contents;
    return llvm::Error::success();
  });
  if (error) throw UsageError("cannot write " + llvm::toString(std::move(error)));
}

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("cuport-cc", path))
    throw UsageError("cannot make a temporary folder: " + error.message() + "; check TMPDIR");
  path_ = path.str();
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::new_file(const std::string& name) {
  return path_ + "/" + std::to_string(++files_) + "-" + name;
}

} // namespace cuport::driver
