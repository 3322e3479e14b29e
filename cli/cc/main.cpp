// cuport-cc: stands in for nvcc.
#include "cli/cc/architecture.h"
#include "cli/cc/build.h"
#include "cli/cc/command_line.h"
#include "cli/cc/crash_handler.h"
#include "cli/cc/export/export.h"
#include "cli/cc/project/project.h"
#include "support/environment.h"
#include "translator/frontend/clang_flags.h"

#include <algorithm>
#include <iostream>

namespace {

// Build systems recognise a CUDA compiler, and read its release, by matching these words.
void print_version() {
  const std::string release = std::to_string(cuport::frontend::kCudaMajor) + "." +
                              std::to_string(cuport::frontend::kCudaMinor);
  std::cout << "cuport-cc " CUPORT_VERSION ", which is not NVIDIA's, stands in for\n"
            << "nvcc: NVIDIA (R) Cuda compiler driver\n"
            << "Cuda compilation tools, release " << release << ", V" << release << ".0\n";
}

void print_architectures(const std::string& prefix) {
  for (const unsigned each : cuport::driver::kArchitectures)
    std::cout << prefix << each / 10 << '\n';
}

using cuport::support::variable;

// The variables are for builds whose flags are hard to reach.
cuport::driver::Request read_request(cuport::driver::Words words) {
  using namespace cuport::driver;
  const Words first = split_words(variable("NVCC_PREPEND_FLAGS"));
  const Words last = split_words(variable("NVCC_APPEND_FLAGS"));
  words.insert(std::ranges::find(words, "--"), last.begin(), last.end());
  words.insert(words.begin(), first.begin(), first.end());
  Request request = parse_command_line(words);
  if (request.host_compiler.empty()) request.host_compiler = variable("NVCC_CCBIN");
  const std::string reference = variable("CUPORT_REFERENCE");
  request.reference |= !reference.empty() && reference != "0";
  return request;
}

int run(int argc, char** argv) {
  using namespace cuport;
  using namespace cuport::driver;
  try {
    const Request request = read_request({argv + 1, argv + argc});
    if (request.goal == Goal::Help)
      std::cout << help_text();
    else if (request.goal == Goal::Version)
      print_version();
    else if (request.goal == Goal::Architectures)
      print_architectures(request.architecture_prefix);
    else if (request.goal == Goal::Export)
      return export_project(request, find_toolkit(argv[0]));
    else if (is_project(request))
      return translate_project(request, find_toolkit(argv[0]));
    else
      return build(request, find_toolkit(argv[0]));
    return kSuccess;
  } catch (const std::exception& error) {
    std::cerr << "cuport-cc: error: " << error.what() << '\n';
    return kCannotRun;
  }
}

} // namespace

int main(int argc, char** argv) {
  return cuport::driver::run_with_crash_handler([&] { return run(argc, argv); });
}
