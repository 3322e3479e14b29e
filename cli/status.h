// The exit statuses of every command.
#pragma once

namespace cuport {

constexpr int kSuccess = 0;
constexpr int kRefused = 1;   // The input was refused, or results differ.
constexpr int kCannotRun = 2; // Wrong usage, or the job could not run.

} // namespace cuport
