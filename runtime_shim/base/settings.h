// The environment variables that steer the shim, read once. docs/environment.md describes them.
#pragma once

#include <cstdint>
#include <exception>
#include <string>

namespace cuport::runtime {

// CUPORT_MEMORY: behave as on a device that offers less.
enum class MemoryChoice : std::uint8_t { Automatic, Coarse, Addresses, Buffers, Fine };

// CUDA_MODULE_LOADING: whether kernels are built at the start, or each at its first launch.
enum class Loading : std::uint8_t { Automatic, Eager, Lazy };

struct Settings {
  std::string device;
  std::string cache_folder; // Empty for no cache.
  MemoryChoice memory = MemoryChoice::Automatic;
  Loading loading = Loading::Automatic;
  unsigned sub_group_size = 0;
  bool portable_only = false;
  bool log = false;
  bool specialize = false;
  bool specialize_eagerly = false; // From a kernel's first launch, however small.
  bool launches_block = false;     // A launch returns only when its kernel has ended.
  std::string reference_library;   // Of the CPU reference, which then stands in for all drivers.
  std::string problem; // Names a variable whose value makes no sense. No device opens then.
};

Settings read_settings();
const Settings& settings();

// Reports the message if CUPORT_LOG asks for it.
void trace(const std::string& message);

// For work that is done ahead of need, so that whatever needs it will report its failure.
template <class Work> void tracing_failure(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    trace(error.what());
  }
}

} // namespace cuport::runtime
