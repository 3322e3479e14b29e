// What one command line asks of cuport-cc, with nvcc's many spellings reduced to one meaning each.
#pragma once

#include "translator/translate.h"

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cuport::driver {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// The same path, in a form that no program takes for a flag or an options file. "-" stays.
inline std::string as_operand(const std::string& path) {
  return (path.starts_with('-') && path != "-") || path.starts_with('@') ? "./" + path : path;
}

// The command line is wrong, or the job cannot run here. The exit status is 2.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

enum class Goal : std::uint8_t {
  Program,
  Objects,
  Archive,
  DeviceLink,
  HostSource,
  ModuleFile,
  Preprocessed,
  Dependencies,
  OpenCl,
  Export,
  Help,
  Version,
  Architectures,
};

enum class Language : std::uint8_t { Cuda, Cxx, C, Binary };
enum class Runtime : std::uint8_t { Static, Shared, None };

struct DependencyOptions {
  bool while_compiling = false;
  bool system_headers = true;
  bool phony_targets = false;
  std::string file;
  std::string target;
};

// Values of __CUDA_ARCH__, or zero where nothing was asked for.
struct ArchitectureFlags {
  unsigned arch = 0; // The last -arch.
  bool is_native = false;
  unsigned gencode = 0; // The highest -gencode.
  unsigned forced = 0;  // --cuport-arch, which overrules both.
};

struct Request {
  Goal goal = Goal::Program;
  Words inputs;
  std::optional<Language> language; // From -x; otherwise each input's extension decides.
  std::string output;
  std::string output_folder;
  std::string module_extension;

  // Compiling.
  Words preprocessor_flags; // -D, -U and -include.
  Words include_folders;
  Words system_include_folders;
  Words cuda_flags; // For CUDA sources alone.
  Words host_flags; // For every source, and for the link.
  std::string standard;
  std::string host_compiler;
  DependencyOptions dependencies;
  bool forward_unknown = false;

  // Translating.
  TranslateOptions translation;
  ArchitectureFlags architecture;
  std::string architecture_prefix; // For listing them.
  bool fast_math = false;
  bool relocatable = false;
  bool reference = false; // Also compile the kernels for the CPU.
  std::string library;    // The source holds the kernels of this library of cuport's.
  bool explain = false;
  bool problems_are_errors = false;
  bool quiet = false;
  std::optional<bool> flush_denormals; // Where unset, these follow fast_math.
  std::optional<bool> precise_divide;
  std::optional<bool> precise_sqrt;

  // Linking.
  Words library_folders;
  Words libraries; // -l flags and linker options, in their order.
  Runtime runtime = Runtime::Static;
  bool shared = false;
  bool links_device_code = true;
  bool run = false;
  bool run_only = false; // `cuport run`: no file is left behind, unless -o names one.
  Words run_arguments;

  bool verbose = false;
  bool dry_run = false;
  bool keep = false;
  bool overwrite = false; // An export may go into a folder that is not empty.
  std::string keep_folder;
};

} // namespace cuport::driver
