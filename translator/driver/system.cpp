#include "translator/driver/system.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <fcntl.h>
#include <unistd.h>

#include <utility>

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

std::string ScratchFiles::new_file(const std::string& name) {
  constexpr std::size_t kLongestName = 64;
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile(
          "cuport", llvm::StringRef(name).take_back(kLongestName), path))
    throw UsageError("cannot make a temporary file: " + error.message() + "; check TMPDIR");
  llvm::sys::RemoveFileOnSignal(path);
  return paths_.emplace_back(path);
}

void ScratchFiles::remove_all() {
  for (const std::string& path : std::exchange(paths_, {})) llvm::sys::fs::remove(path);
}

void become_program(const std::string& path, Words command, ScratchFiles& scratch) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
    scratch.remove_all();
    fexecve(file, arguments.data(), environ);
  }
  const std::string reason = std::generic_category().message(errno);
  throw UsageError("cannot start '" + path + "': " + reason +
                   "; choose another place with -o or TMPDIR");
}

} // namespace cuport::driver
