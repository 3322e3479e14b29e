// `cuport suite --init`: drafts a suite's file from folders with Makefiles, CMake files or sources.
#pragma once

#include "bench/suite/jobs.h"

#include <filesystem>

namespace cuport::suite {

struct Draft {
  std::string text;
  std::size_t programs = 0;
};

// Folders are named from `base`, where the file is to lie. Throws std::runtime_error if there is no
// CUDA program under `top`, and bench::Interrupted.
Draft draft_suite(const Watch& watch, const std::filesystem::path& top,
                  const std::filesystem::path& base);

} // namespace cuport::suite
