// What cuport-cc says when it cannot go on: it has run out of stack or memory, or has crashed.
// It then names the file that it was working on, removes its drafts, and exits with status 1 or 2.
#pragma once

#include <functional>
#include <string>

namespace cuport::driver {

// Runs `job` on a stack that is large enough for the deep trees of generated sources.
int run_guarded(const std::function<int()>& job);

void now_working_on(const std::string& path);

} // namespace cuport::driver
