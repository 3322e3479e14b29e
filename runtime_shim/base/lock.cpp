#include "runtime_shim/base/lock.h"

#include <memory>
#include <mutex>
#include <utility>

namespace cuport::runtime {
namespace {

constinit std::mutex mutex;
constinit thread_local unsigned depth = 0;

} // namespace

Lock::Lock() {
  if (depth++ == 0) mutex.lock();
}

Lock::~Lock() {
  if (--depth == 0) mutex.unlock();
}

Unlocked::Unlocked() : depth_(std::exchange(depth, 0)) {
  if (depth_ != 0) mutex.unlock();
}

Unlocked::~Unlocked() {
  if (depth_ != 0) mutex.lock();
  depth = depth_;
}

bool is_lock_held() { return depth != 0; }

void reset_lock_in_child() {
  if (depth == 0) std::construct_at(&mutex);
}

} // namespace cuport::runtime
