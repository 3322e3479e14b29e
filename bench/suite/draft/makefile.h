// Asks make what a folder's Makefile would build, and how it would run that.
#pragma once

#include "bench/suite/copy/survey.h"
#include "bench/suite/jobs.h"

namespace cuport::suite {

struct MakePlan {
  Words programs; // From the folder.
  Words runs;     // The commands of the target `run`.
  bool links_as_c = false;
};

// A Makefile can write even while it is only read, so this is done in a copy. Empty if make fails.
MakePlan ask_make(const Watch& watch, Survey& survey, const std::filesystem::path& folder);

// With continued lines joined, and without comments and blank lines.
Words commands_in(std::string text);

} // namespace cuport::suite
