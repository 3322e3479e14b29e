// Process-wide state that is never destroyed. Programs call CUDA from the constructors and
// destructors of their own globals, which run in no fixed order with ours or the driver's.
#pragma once

namespace cuport::runtime {

template <class T> T& lasting() {
  static T* const object = new T();
  return *object;
}

} // namespace cuport::runtime
