#include "cli/compiler.h"

#include <unistd.h>

#include <system_error>

namespace cuport::cli {

std::filesystem::path own_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

void become(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot start '" + command[0] + "'");
}

void become_compiler(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), own_folder() / "cuport-cc");
  become(std::move(arguments));
}

} // namespace cuport::cli
