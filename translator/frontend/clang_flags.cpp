#include "translator/frontend/clang_flags.h"

#include "translator/frontend/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace cuport::frontend {
namespace {

using Flags = std::vector<std::string>;

// What nvcc lets through, at most with a warning.
constexpr std::array kLeniency = {
    "-Wno-register",
    "-Wno-c++11-narrowing",
    "-Wno-reserved-user-defined-literal", // "%"PRId64
    "-Wno-error=address-of-temporary",
    "-Wno-error=dynamic-exception-spec",
    "-Wno-error=non-pod-varargs",
    "-Wno-error=return-mismatch",
    "-Wno-enum-constexpr-conversion",
    "-Wno-invalid-constexpr",
    "-Wno-missing-template-arg-list-after-template-kw",
    // Old programs fall off the end of functions whose results nobody reads.
    "-fno-strict-return",
    "-Qunused-arguments",
};

void append(Flags& flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

Flags cuda_flags(const SourceOptions& source) {
  const std::string version = std::to_string(kCudaMajor) + "." + std::to_string(kCudaMinor);
  return {"-nocudainc", "-nocudalib",
          // A folder that holds no toolkit keeps Clang from looking for an installed one.
          "--cuda-path=" + source.include_folder, "--cuda-gpu-arch=sm_70", "-Xclang",
          "-target-sdk-version=" + version, "-Xclang", "-fcuda-allow-variadic-functions",
          "-isystem", source.include_folder, "-include",
          source.include_folder + "/cuport/prelude.h"};
}

Flags device_flags(const SourceOptions& source) {
  Flags flags = {"-fparse-all-comments", "-U__CUDA_ARCH__",
                 "-D__CUDA_ARCH__=" + std::to_string(source.architecture),
                 "-DCUDA_DOUBLE_MATH_FUNCTIONS"};
  if (source.fast_math) flags.emplace_back("-D__USE_FAST_MATH__");
  return flags;
}

} // namespace

std::string source_identity(const SourceOptions& source) {
  // One source may be compiled into a program twice, with other macros.
  std::string all = std::filesystem::absolute(source.path);
  for (const std::string& flag : source.clang_flags) all += '\0' + flag;
  return llvm::utohexstr(llvm::xxh3_64bits(all));
}

std::string private_prefix(const SourceOptions& source) {
  return source.relocatable ? source_identity(source) + "." : "";
}

std::vector<std::string> nvcc_identity_flags() {
  return {"-D__NVCC__", "-D__CUPORT__", "-D__CUDACC_VER_MAJOR__=" + std::to_string(kCudaMajor),
          "-D__CUDACC_VER_MINOR__=" + std::to_string(kCudaMinor), "-D__CUDACC_VER_BUILD__=0",
          // CCCL looks for these parts of a toolkit, and must not find them in NVIDIA's.
          "-DCCCL_DISABLE_NVTX", "-DCCCL_DISABLE_NVFP6_SUPPORT"};
}

std::vector<std::string> cuda_source_flags(const SourceOptions& source) {
  Flags flags = {"-D__CUDACC__", "-D__CUDA_ARCH_LIST__=" + std::to_string(source.architecture)};
  if (source.relocatable) flags.emplace_back("-D__CUDACC_RDC__");
  return flags;
}

std::vector<std::string> clang_command(const SourceOptions& source, Side side,
                                       const std::vector<std::string>& action) {
  // Warnings are left to the host compiler.
  Flags command = {CUPORT_CLANG_PATH, "--driver-mode=g++", "-std=gnu++17", "-w", kBracketLimit};
  append(command, cuda_flags(source));
  append(command, nvcc_identity_flags());
  append(command, cuda_source_flags(source));
  append(command, source.clang_flags);
  command.insert(command.end(), kLeniency.begin(), kLeniency.end());
  // The device side is one job of a compilation for both sides. Asking for it alone would
  // make Clang refuse the host's flags, such as -mavx2.
  append(command, side == Side::Device ? device_flags(source) : Flags{"--cuda-host-only"});
  append(command, action);
  append(command, {"-x", "cuda", "--", source.path});
  return command;
}

} // namespace cuport::frontend
