// Reads a suite's file.
#pragma once

#include "bench/suite/file/case.h"

namespace cuport::suite {

bool is_arch(const std::string& text); // Whether it may be a Recipe's.

// In the file's order, and never empty. `chosen` replaces the values of those axes.
std::vector<Case> read_suite(const std::string& file, const Axes& chosen = {});

} // namespace cuport::suite
