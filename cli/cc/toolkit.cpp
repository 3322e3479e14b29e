#include "cli/cc/toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <algorithm>
#include <array>

namespace cuport::driver {
namespace {

// The starts of the names of NVIDIA's libraries.
constexpr std::array kCudaLibraries = {"cublas", "cuda",      "cudnn",    "cufft",    "culibos",
                                       "cupti",  "curand",    "cusolver", "cusparse", "nccl",
                                       "npp",    "nvidia-ml", "nvjpeg",   "nvrtc",    "nvToolsExt"};

} // namespace

Toolkit find_toolkit(const char* program_name) {
  const std::string program = llvm::sys::fs::getMainExecutable(program_name, nullptr);
  const std::string root =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(program)).str();
  Toolkit toolkit{root, root + "/include", root + "/lib", root + "/share/cuport/builtins"};
  if (!llvm::sys::fs::exists(toolkit.include_folder + "/cuport"))
    throw UsageError("cuport's headers are not in '" + toolkit.include_folder +
                     "'; move its whole folder or link to it, and do not copy it alone");
  return toolkit;
}

bool holds_cuda_headers(const std::string& folder) {
  return llvm::sys::fs::exists(folder + "/crt/host_config.h") ||
         llvm::sys::fs::exists(folder + "/cuport/prelude.h");
}

bool is_cuda_library(const std::string& flag) {
  return flag.starts_with("-l") && std::ranges::any_of(kCudaLibraries, [&](const char* start) {
           return flag.substr(2).starts_with(start);
         });
}

bool is_missing_cuda_library(const Toolkit& toolkit, const std::string& flag) {
  if (!flag.starts_with("-l")) return false;
  const std::string name = flag.substr(2);
  const std::string stem = toolkit.library_folder + "/lib" + name;
  if (llvm::sys::fs::equivalent(stem + ".a", toolkit.library_folder + "/libcuport_absent.a"))
    return true;
  return is_cuda_library(flag) && !llvm::sys::fs::exists(stem + ".a") &&
         !llvm::sys::fs::exists(stem + ".so");
}

std::string describe(const Toolkit& toolkit) {
  std::string text;
  const auto line = [&](const std::string& setting) { text += "#$ " + setting + "\n"; };
  line("_HERE_=" + toolkit.root + "/bin");
  line("TOP=" + toolkit.root);
  // CMake finds the root from this path too, and gives up without it.
  line("NVVMIR_LIBRARY_DIR=" + toolkit.root + "/nvvm/libdevice");
  line("PATH=" + llvm::sys::Process::GetEnv("PATH").value_or(""));
  line("INCLUDES=\"-I" + toolkit.include_folder + "\"");
  line("LIBRARIES=\"-L" + toolkit.library_folder + "\"");
  return text;
}

} // namespace cuport::driver
