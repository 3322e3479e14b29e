#include "cli/compiler.h"

#include <unistd.h>

#include <filesystem>
#include <system_error>

namespace cuport::cli {

void become_compiler(std::vector<std::string> arguments) {
  std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("cuport-cc");
  std::vector<char*> words = {path.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  execv(path.c_str(), words.data());
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot start '" + path + "'");
}

} // namespace cuport::cli
