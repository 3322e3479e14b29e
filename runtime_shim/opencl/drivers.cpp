#include "runtime_shim/opencl/drivers.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/opencl/compiler_rand.h"
#include "runtime_shim/opencl/reference_driver.h"
#include "support/cache_folder.h"
#include "support/environment.h"
#include "support/shared_library.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace cuport::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNvidiaLibrary = "libnvidia-opencl.so.1";

using support::SharedLibrary;
using support::variable;

SharedLibrary open_driver(const std::string& library) {
  return SharedLibrary(library, RTLD_LAZY | RTLD_LOCAL);
}

template <class List> std::vector<cl_platform_id> platforms_from(List list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return {};
  return platforms;
}

// A loader passes a call on through the table that each object points to, so it serves these
// platforms too, and so does every library that uses it.
std::vector<cl_platform_id> platforms_of(const SharedLibrary& driver) {
  using List = decltype(&clGetPlatformIDs);
  const auto find = driver.find<void*(const char*)>("clGetExtensionFunctionAddress");
  void* const list = find ? find("clIcdGetPlatformIDsKHR") : nullptr;
  return list ? platforms_from(reinterpret_cast<List>(list)) : std::vector<cl_platform_id>();
}

std::string library_in(const fs::path& icd_file) {
  std::string library;
  std::getline(std::ifstream(icd_file), library);
  return library;
}

// The libraries that the loader is told to load.
std::vector<std::string> listed_drivers() {
  fs::path usual = variable("OPENCL_VENDOR_PATH");
  if (usual.empty()) usual = "/etc/OpenCL/vendors";
  const fs::path chosen = variable("OCL_ICD_VENDORS");
  std::error_code error;
  if (!chosen.empty() && !fs::is_directory(chosen, error)) {
    if (chosen.extension() != ".icd") return {chosen};
    return {library_in(fs::exists(usual / chosen, error) ? usual / chosen : chosen)};
  }
  std::vector<std::string> libraries;
  for (const fs::path& file : fs::directory_iterator(chosen.empty() ? usual : chosen, error))
    if (file.extension() == ".icd") libraries.push_back(library_in(file));
  std::erase(libraries, "");
  std::ranges::sort(libraries);
  return libraries;
}

bool is_pocl(const std::string& library) { return library.find("libpocl") != std::string::npos; }

bool has_pocl() { return std::ranges::any_of(listed_drivers(), is_pocl); }

// Whether the loader would add nothing but PoCL to NVIDIA's own library.
bool has_only_nvidia_and_pocl() {
  if (!variable("OCL_ICD_VENDORS").empty() || !variable("OPENCL_LAYERS").empty()) return false;
  std::vector<std::string> libraries = listed_drivers();
  std::istringstream named(variable("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(named, library, ':');) libraries.push_back(library);
  return std::ranges::all_of(libraries, [](const std::string& library) {
    return is_pocl(library) || fs::path(library).filename() == kNvidiaLibrary;
  });
}

constinit std::atomic<bool> has_asked_loader = false;

fs::path pocl_cache() {
  if (const std::string chosen = variable("POCL_CACHE_DIR"); !chosen.empty()) return chosen;
  const std::string base = support::user_cache_folder();
  return (base.empty() ? "/tmp" : base) + "/pocl/kcache";
}

bool can_write_in(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK | X_OK) != 0) return false;
  constexpr std::uintmax_t kLeastRoom = 1 << 20;
  const fs::space_info space = fs::space(folder, error);
  return space.capacity == 0 || space.available >= kLeastRoom; // Some file systems do not say.
}

// PoCL offers no device without a folder for its builds, and containers often have no home.
void find_cache_for_pocl() {
  if (!variable("POCL_CACHE_DIR").empty() || !has_pocl() || can_write_in(pocl_cache())) return;
  std::error_code error;
  const fs::path folder =
      fs::temp_directory_path(error) / ("cuport-pocl-" + std::to_string(geteuid()));
  if (error) return;
  mkdir(folder.c_str(), S_IRWXU);
  // It will hold code, so it must be this user's alone.
  struct stat found{};
  if (lstat(folder.c_str(), &found) == 0 && found.st_mode == (S_IFDIR | S_IRWXU) &&
      found.st_uid == geteuid())
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);
}

bool has_amd_card() { return access("/dev/kfd", F_OK) == 0; }

// AMD's runtime reads these as it starts.
void prepare_for_amd() {
  // Slurm writes one list to both, and the runtime would apply it twice.
  if (const std::string mask = variable("GPU_DEVICE_ORDINAL");
      !mask.empty() && mask == variable("ROCR_VISIBLE_DEVICES"))
    unsetenv("GPU_DEVICE_ORDINAL");
  // Under CUDA one allocation can have all of the memory. The runtime's default is 85%.
  if (has_amd_card()) setenv("GPU_SINGLE_ALLOC_PERCENT", "100", 0);
}

// Empty if the driver gives a platform.
std::string problem_with(const std::string& library) {
  const std::string driver = "The OpenCL driver " + library;
  const SharedLibrary loaded = open_driver(library);
  if (!loaded) return driver + " does not load: " + SharedLibrary::last_error() + ".";
  if (!platforms_of(loaded).empty()) return "";
  return driver + " is installed but offers no device.";
}

} // namespace

std::vector<cl_platform_id> find_platforms() {
  if (reference_library()) return platforms_from(clGetPlatformIDs);
  find_cache_for_pocl();
  prepare_for_amd();
  std::vector<cl_platform_id> platforms;
  if (has_opencl_loader()) {
    has_asked_loader = true;
    call_without_loader(nullptr);
    platforms = platforms_from(clGetPlatformIDs);
  }
  // AMD's runtime builds kernels of its own, for copies.
  if (has_amd_card()) separate_compilers_rand();
  const SharedLibrary nvidia =
      variable("OCL_ICD_VENDORS").empty() ? open_driver(kNvidiaLibrary) : SharedLibrary();
  if (!nvidia) return platforms;
  for (const cl_platform_id platform : platforms_of(nvidia))
    if (std::ranges::count(platforms, platform) == 0) platforms.insert(platforms.begin(), platform);
  if (!has_opencl_loader() && !platforms.empty()) call_without_loader(platforms.front());
  return platforms;
}

// The loader would load PoCL, and with it LLVM, at the first call that it passes on.
std::vector<cl_platform_id> find_gpu_platforms() {
  if (reference_library() || has_asked_loader || !has_only_nvidia_and_pocl())
    return find_platforms();
  std::vector<cl_platform_id> platforms = platforms_of(open_driver(kNvidiaLibrary));
  if (platforms.size() != 1) return find_platforms();
  call_without_loader(platforms.front());
  cl_uint gpus = 0;
  clGetDeviceIDs(platforms.front(), CL_DEVICE_TYPE_GPU, 0, nullptr, &gpus);
  return gpus != 0 ? platforms : find_platforms();
}

std::vector<std::string> driver_problems(bool has_other_devices) {
  if (reference_library()) return {};
  std::vector<std::string> problems;
  std::vector<std::string> libraries = listed_drivers();
  if (!has_opencl_loader() && !libraries.empty()) {
    problems.emplace_back("OpenCL's loader, libOpenCL.so.1, is missing. Install it (Debian: "
                          "ocl-icd-libopencl1).");
    libraries.clear();
  }
  // The loader's message starts with the name only if the file itself is what it cannot find.
  const bool has_unlisted_nvidia =
      std::ranges::count(libraries, kNvidiaLibrary) == 0 &&
      (open_driver(kNvidiaLibrary) || !SharedLibrary::last_error().starts_with(kNvidiaLibrary));
  if (has_unlisted_nvidia && variable("OCL_ICD_VENDORS").empty()) {
    libraries.emplace_back(kNvidiaLibrary);
  } else if (has_unlisted_nvidia && !has_other_devices) {
    problems.emplace_back("OCL_ICD_VENDORS leaves out NVIDIA's OpenCL driver. Unset it, or write "
                          "the line libnvidia-opencl.so.1 to nvidia.icd in its folder.");
  }
  for (const std::string& library : libraries)
    if (std::string problem = problem_with(library); !problem.empty())
      problems.push_back(std::move(problem));
  if (has_amd_card() && variable("OCL_ICD_VENDORS").empty())
    problems.emplace_back("This machine has an AMD GPU. To use it, install ROCm's OpenCL runtime "
                          "(Debian: rocm-opencl-icd), and get access to /dev/kfd and /dev/dri.");
  if (has_pocl() && !can_write_in(pocl_cache()))
    problems.insert(problems.begin(), "PoCL cannot write to its cache, '" + pocl_cache().string() +
                                          "'. Name a folder that it can in POCL_CACHE_DIR.");
  return problems;
}

} // namespace cuport::runtime
