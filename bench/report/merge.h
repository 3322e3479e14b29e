// From however many files to the devices that they describe, with each measurement counted once.
#pragma once

#include "bench/report/fleets.h"
#include "bench/report/verification.h"

namespace cuport::bench {

// Something that is in the files, or in only some of them, and in no figure.
struct LeftOut {
  std::string device; // Empty if it is of no one device.
  std::string reason; // Short, and shared with others of its kind.
  std::string what, detail;
};

// Pointers lead into `files`, so it can be moved but not copied.
struct Merged {
  Merged() = default;
  Merged(Merged&&) = default;

  // Without repeated files, replaced runs, or figures of programs that differ.
  std::vector<File> files;
  std::vector<Fleet> fleets;
  std::vector<const File*> drawn; // A fleet is drawn by a few of its cards.
  std::vector<Entrant> entrants;
  std::vector<Checked> checked;
  std::vector<LeftOut> repeats;
};

Merged merge_files(std::vector<File> files, std::vector<VerifyFile> verify_files);

} // namespace cuport::bench
