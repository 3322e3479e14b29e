// Checks a translation against the original, launch by launch: the whole of `cuport verify` but for
// its command line.
//
//   Verifier verifier(options);
//   const Report report = verifier.run(build_pair(request), {.words = {"", "input.dat"}});
#pragma once

#include "verify/build_pair.h"
#include "verify/capture/settings.h"
#include "verify/report.h"

namespace cuport::verify {

struct Options {
  replay::Limits limits;
  capture::Settings capture;
  std::string edits;  // A file of edited kernels.
  std::string record; // A file to store the recording in.
  bool only_records = false;
  bool shows_progress = true;
  // Hears of a kernel after each of its launches is checked.
  std::function<void(const KernelReport&)> on_check;
};

// Everything throws std::runtime_error where the job cannot run at all. Use each one once.
class Verifier {
public:
  // Finds out what it can before anything is built: a bad file of edits, no device.
  explicit Verifier(Options options);
  ~Verifier();

  // `how` starts the original. If its first word is empty, that is the original itself.
  Report run(const ProgramPair& pair, support::Command how);
  Report replay(const std::string& path);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace cuport::verify
