// cuport-cc: stands in for nvcc.
#include "translator/driver/build.h"
#include "translator/driver/command_line.h"
#include "translator/frontend/clang_flags.h"

#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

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

int run(int argc, char** argv) {
  using namespace cuport::driver;
  try {
    const Request request = parse_command_line({argv + 1, argv + argc});
    if (request.goal == Goal::Help)
      std::cout << help_text();
    else if (request.goal == Goal::Version)
      print_version();
    else
      return build(request, find_toolkit(argv[0]));
    return kSuccess;
  } catch (const std::exception& error) {
    std::cerr << "cuport-cc: error: " << error.what() << '\n';
    return kCannotRun;
  }
}

void explain_crash(void* /*unused*/) {
  llvm::errs() << "cuport-cc: internal error: the compiler crashed, which is cuport's fault\n";
}

} // namespace

int main(int argc, char** argv) {
  // The translator recurses over expressions, and generated sources have very deep ones.
  constexpr unsigned kStackBytes = 1U << 29;
  llvm::sys::AddSignalHandler(explain_crash, nullptr);
  int status = 0;
  llvm::thread(std::optional(kStackBytes), [&] { status = run(argc, argv); }).join();
  return status;
}
