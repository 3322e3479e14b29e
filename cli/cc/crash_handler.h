// What cuport-cc says when it cannot go on: it has run out of stack or memory, or has crashed.
// It then names the file that it was working on, removes its drafts, and exits with status 1 or 2.
#pragma once

#include <functional>
#include <string>

namespace cuport::driver {

// Runs `job` on a stack that is large enough for the deep trees of generated sources.
int run_with_crash_handler(const std::function<int()>& job);

void set_current_source(const std::string& path);

} // namespace cuport::driver
