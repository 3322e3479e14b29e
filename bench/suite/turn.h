// Keeps timing alone on a host where several ranks, or several suites of one user, are at work.
//
// Any number may build and verify at once. One that times waits for all of them, and they for it.
#pragma once

#include "support/descriptor.h"

#include <functional>

namespace cuport::suite {

class Turn {
public:
  // `wait` is called for as long as others keep it waiting. It may throw.
  Turn(bool is_alone, const std::function<void()>& wait);
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

private:
  support::Descriptor lock_;
};

} // namespace cuport::suite
