// The opaque handles that programs hold. A handle is a number that is never given out twice, so a
// stale or invented one is an error and not a crash.
#pragma once

#include "runtime_shim/base/error.h"

#include <cstdint>
#include <memory>
#include <unordered_map>

namespace cuport::runtime {

template <class Opaque, class T, cudaError_t kUnknown = cudaErrorInvalidResourceHandle>
class Handles {
public:
  Opaque add(std::shared_ptr<T> object) {
    objects_.emplace(next_ += 16, std::move(object));
    return reinterpret_cast<Opaque>(next_);
  }

  std::shared_ptr<T> at(Opaque handle) const {
    const auto found = objects_.find(reinterpret_cast<std::uintptr_t>(handle));
    require(found != objects_.end(), kUnknown);
    return found->second;
  }

  std::shared_ptr<T> remove(Opaque handle) {
    std::shared_ptr<T> object = at(handle);
    erase(handle);
    return object;
  }

  void erase(Opaque handle) { objects_.erase(reinterpret_cast<std::uintptr_t>(handle)); }

  template <class Test> void remove_if(const Test& test) {
    std::erase_if(objects_, [&](const auto& entry) { return test(*entry.second); });
  }

private:
  std::unordered_map<std::uintptr_t, std::shared_ptr<T>> objects_;
  std::uintptr_t next_ = 0x10000;
};

} // namespace cuport::runtime
