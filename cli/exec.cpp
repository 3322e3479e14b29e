#include "cli/exec.h"

#include "cli/compiler.h"
#include "support/environment.h"

#include <filesystem>
#include <sstream>

namespace cuport::cli {
namespace {

// What Makefiles, CMake's three ways of finding CUDA and configure scripts read.
constexpr const char* kRootVariables[] = {
    "CUDA_HOME",         "CUDA_PATH",         "CUDA_ROOT",        "CUDA_DIR",
    "CUDA_INSTALL_PATH", "CUDA_TOOLKIT_ROOT", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR"};

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

void put_first(const char* name, const std::string& value, char separator = ':') {
  const std::string rest = support::variable(name);
  set_variable(name, rest.empty() ? value : value + separator + rest);
}

// Compilers search CPATH before all system folders, such as cuport's, so another toolkit must leave
// it.
void put_headers_first(const std::string& own) {
  std::string first = own, kept;
  std::istringstream folders(support::variable("CPATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code ignored;
    (std::filesystem::exists(folder + "/cuda_runtime.h", ignored) ? first : kept) += ":" + folder;
  }
  if (kept.empty())
    unsetenv("CPATH");
  else
    set_variable("CPATH", kept.substr(1));
  put_first("C_INCLUDE_PATH", first);
  put_first("CPLUS_INCLUDE_PATH", first);
}

} // namespace

void become_build(std::vector<std::string> command) {
  const std::string root = own_folder().parent_path();
  if (root.find(':') != std::string::npos)
    throw std::runtime_error("the PATH cannot hold '" + root +
                             "'; move cuport to a folder without a colon in its name");
  const std::string cuda = root + "/cuda";
  for (const char* name : kRootVariables) set_variable(name, cuda);
  for (const char* name : {"NVCC", "CUDACXX", "CUDA_NVCC_EXECUTABLE"})
    set_variable(name, cuda + "/bin/nvcc");
  put_first("PATH", cuda + "/bin:" + root + "/bin");
  // For the files that the build gives to its host compiler, with no folder named.
  put_headers_first(root + "/include");
  put_first("LIBRARY_PATH", root + "/lib");
  // A build may name NVIDIA's nvcc by its full path. That one stops at this flag, and prints it.
  put_first("NVCC_PREPEND_FLAGS", "--cuport-exec-forbids-nvidias-nvcc", ' ');
  become(std::move(command));
}

} // namespace cuport::cli
