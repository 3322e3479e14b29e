// Process-wide state that is never destroyed. Programs call CUDA from the constructors and
// destructors of their own globals, which run in no fixed order with ours or the driver's.
#pragma once

namespace cuport::support {

template <class T> T& never_destroyed() {
  static T* const object = new T();
  return *object;
}

} // namespace cuport::support
