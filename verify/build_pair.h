// From what a user names on the command line to the original program and its port.
//
//   a.cu b.cu -O2         sources and nvcc's flags: both programs are built, in a temporary folder
//   ./native ./ported     built programs, in either order, told apart by their contents
//   ./ported              one program; with CPU kernels in it, it is its own original
//
// It runs neither program, and needs Clang and nvcc only where it is given sources.
#pragma once

#include "support/process.h"
#include "support/temporary_folder.h"

#include <cstdint>
#include <memory>

namespace cuport::verify {

enum class Original : std::uint8_t {
  None,
  Cuda, // Built by nvcc.
  Cpu,  // The ported program itself, built with --cuport-reference.
};

struct PairRequest {
  std::vector<std::string> words; // Files and nvcc's flags, in the user's order.
  // If this is not set: real CUDA where it can be had, and otherwise `fallback`.
  std::optional<Original> original;
  Original fallback = Original::Cpu;
};

struct ProgramPair {
  Original kind = Original::None;
  std::string original; // Empty for Original::None.
  std::string ported;
  std::string why_not_cuda;         // For people, where the fallback was taken.
  std::vector<std::string> modules; // Serialised: the ported program's, and its libraries'.
  double original_seconds = 0, ported_seconds = 0;  // What each compiler took, if it ran.
  std::unique_ptr<support::TemporaryFolder> folder; // Holds what was built.
};

// Compilers' messages go to standard error. Throws std::runtime_error, with a remedy.
ProgramPair build_pair(const PairRequest& request);

// NVIDIA's nvcc, and never cuport-cc under that name: CUDACXX, the PATH, CUDA_HOME, CUDA_PATH, or
// /usr/local/cuda.
std::optional<std::string> find_nvcc();
std::string nvcc_version(const std::string& nvcc); // "nvcc 13.0.88"

} // namespace cuport::verify
