#include "cli/cc/system.h"

#include "support/descriptor.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

} // namespace

int run_program(const Words& command) {
  const auto program = llvm::sys::findProgramByName(command[0]);
  if (!program) throw UsageError("cannot find '" + command[0] + "' on the PATH");
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  std::string error;
  const int status = llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt, {}, 0, 0, &error);
  if (status < 0) throw UsageError("'" + command[0] + "' failed: " + error);
  return status;
}

std::string output_of(const Words& command) {
  const auto program = llvm::sys::findProgramByName(command[0]);
  if (!program) return "";
  const support::Descriptor output = support::memory_file();
  const std::string path = "/proc/self/fd/" + std::to_string(output.number());
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  const std::optional<llvm::StringRef> streams[] = {"", path, ""};
  if (llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt, streams) != 0) return "";
  return output.read_from_start(command[0]);
}

std::string first_line_from(const Words& command) {
  const std::string text = output_of(command);
  return text.substr(0, text.find('\n'));
}

// As nvcc does, this quotes every -L: CMake finds the link by looking for the LIBRARIES line in it.
// It quotes objects and outputs too, since scripts find the libraries by cutting those out.
std::string display(const Words& command) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  bool is_output = false;
  for (const std::string& word : command) {
    if (!text.empty()) stream << ' ';
    llvm::sys::printArg(stream, word,
                        /*Quote=*/is_output || word.starts_with("-L") || word.ends_with(".o"));
    is_output = word == "-o";
  }
  return text;
}

// LLVM's helpers for temporary files are of no use here: they replace each '%' in a path.
BuildProduct::BuildProduct(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status old = fs::symlink_status(path_, error);
  if (path_ == "-" || (fs::exists(old) && !fs::is_regular_file(old))) return;
  path_ = draft_.emplace(path_).path();
  removal_.emplace(path_);
}

void BuildProduct::keep() const {
  std::error_code ignored;
  // A tool that is asked for its version makes nothing.
  if (draft_ && fs::exists(path_, ignored)) draft_->keep();
}

void write_file(const std::string& path, std::string_view contents) {
  const BuildProduct draft(path);
  std::error_code error;
  if (llvm::raw_fd_ostream file(draft.path(), error); !error) {
    file << contents;
    file.flush();
    error = file.error();
    file.clear_error();
  }
  if (error) throw UsageError("cannot write '" + path + "': " + error.message());
  draft.keep();
}

std::string ScratchFiles::new_file(const std::string& name) {
  constexpr std::size_t kLongestName = 64;
  if (!folder_) folder_.emplace();
  return folder_->file(std::to_string(count_++) + "-" +
                       llvm::StringRef(name).take_back(kLongestName).str());
}

void become_program(const std::string& path, Words command, ScratchFiles& scratch) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC); file >= 0) {
    scratch.remove_all();
    fexecve(file, arguments.data(), environ);
  }
  const std::string reason = last_error();
  throw UsageError("cannot start '" + path + "': " + reason +
                   "; choose another place with -o or TMPDIR");
}

} // namespace cuport::driver
