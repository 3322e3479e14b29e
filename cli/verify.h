// `cuport verify`: translated kernels against the originals.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cuport::cli {

struct VerifyOptions {
  std::vector<std::string> words;     // Sources and nvcc's flags, or built programs.
  std::vector<std::string> arguments; // The program's.
  std::string reference;              // "cuda", "cpu", or empty for the best.
  std::string record, replay, kernels;
  std::string json; // A file, "-" for standard output, or empty.
  std::vector<std::string> only;
  std::optional<double> relative, timeout;
  double absolute = 0;
  bool all_launches = false;
  bool no_replay = false;
  bool quiet = false;
};

// `--json` may stand alone, even before a source. This gives each one its value.
void give_json_its_value(std::vector<std::string>& arguments);

// Returns the exit status. Throws if the job cannot run.
int run_verify(const VerifyOptions& options);

} // namespace cuport::cli
