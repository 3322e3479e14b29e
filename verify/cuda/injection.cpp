#include "verify/cuda/injection.h"

#include "support/environment.h"
#include "support/forked_call.h"
#include "support/shared_library.h"

#include <unistd.h>

#include <filesystem>

namespace cuport::cuda {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRecorder = "libcuport_cuda_recorder.so";
constexpr const char* kNotBuilt =
    "this cuport was built without the CUDA Toolkit's headers, so it cannot follow real CUDA";
constexpr const char* kNoCupti =
    "cannot find libcupti.so, which is part of the CUDA Toolkit; set CUPORT_CUPTI_LIBRARY to it";

std::string variable(const support::Command& command, const std::string& name) {
  if (const auto own = command.environment.find(name); own != command.environment.end())
    return own->second;
  return support::variable(name);
}

void prepend(support::Command& command, const std::string& name, const std::string& entry) {
  const std::string old = variable(command, name);
  command.environment[name] = old.empty() ? entry : entry + ":" + old;
}

fs::path library_path(const std::string& library) {
  return fs::path(support::toolkit_path("libexec/cuport")) / library;
}

// The toolkit of the nvcc on the PATH comes first, as the one most likely to suit the driver.
std::optional<std::string> find_cupti(const support::Command& command) {
  if (std::string chosen = variable(command, kCuptiVariable); !chosen.empty()) return chosen;
  std::error_code error;
  std::vector<fs::path> roots;
  if (const auto nvcc = support::find_program("nvcc"))
    roots.push_back(fs::canonical(*nvcc, error).parent_path().parent_path());
  roots.insert(roots.end(), {variable(command, "CUDA_HOME"), variable(command, "CUDA_PATH"),
                             "/usr/local/cuda", "/opt/cuda", "/usr"});
  for (const fs::path& root : roots)
    for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64", "lib/x86_64-linux-gnu"})
      if (!root.empty())
        for (const auto& entry : fs::directory_iterator(root / folder, error))
          if (entry.path().filename().string().starts_with("libcupti.so")) return entry.path();
  return std::nullopt;
}

enum Probe : std::uint8_t { kWorks, kNoDriver, kNoDevice };

Probe probe_driver() {
  alarm(60); // A driver may be stuck.
  const support::SharedLibrary driver("libcuda.so.1");
  if (!driver) return kNoDriver;
  const auto start = driver.find<int(unsigned)>("cuInit");
  return start && start(0) == 0 ? kWorks : kNoDevice;
}

} // namespace

std::optional<std::string> why_unavailable() {
  // A process that has started NVIDIA's driver cannot use it after a fork, for OpenCL either.
  const std::optional<int> probe = support::ForkedCall<int>(probe_driver).result();
  if (probe == kNoDriver) return "there is no NVIDIA driver";
  if (probe != kWorks) return "NVIDIA's driver finds no GPU that it can use";
  if (!fs::exists(library_path(kRecorder))) return kNotBuilt;
  if (!find_cupti({})) return kNoCupti;
  return std::nullopt;
}

support::Command with_injection(support::Command command, const std::string& library) {
  const fs::path path = library_path(library);
  if (!fs::exists(path)) throw std::runtime_error(kNotBuilt);
  const auto cupti = find_cupti(command);
  if (!cupti) throw std::runtime_error(kNoCupti);
  command.environment["CUDA_INJECTION64_PATH"] = path;
  command.environment[kCuptiVariable] = *cupti;
  if (path.string().find_first_of(":;") != std::string::npos)
    throw std::runtime_error("cannot preload '" + path.string() +
                             "'; move cuport to a path with no colon or semicolon");
  // LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.
  const bool has_space = path.string().find(' ') != std::string::npos;
  if (has_space) prepend(command, "LD_LIBRARY_PATH", path.parent_path());
  prepend(command, "LD_PRELOAD", has_space ? path.filename() : path);
  return command;
}

support::Command with_recorder(support::Command command) {
  return with_injection(std::move(command), kRecorder);
}

} // namespace cuport::cuda
