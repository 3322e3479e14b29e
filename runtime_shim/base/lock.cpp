#include "runtime_shim/base/lock.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

namespace cuport::runtime {

struct ThreadState {
  unsigned depth = 0, builds = 0, resources = 0;
  bool has_given_up_resources = false;
};

namespace {

constinit std::mutex mutex;
constinit thread_local ThreadState self;
constinit ResourceLock* newest = nullptr; // Of all threads, under the lock.
constinit std::atomic<unsigned> releases = 0;

void announce_release() {
  ++releases;
  releases.notify_all();
}

void wait_for_release() {
  const unsigned seen = releases;
  const Unlocked unlocked(Unlocked::For::Build);
  releases.wait(seen);
}

} // namespace

Lock::Lock() {
  if (self.depth++ == 0) mutex.lock();
}

Lock::~Lock() {
  if (--self.depth == 0) mutex.unlock();
}

Unlocked::Unlocked(For purpose) : depth_(std::exchange(self.depth, 0)), purpose_(purpose) {
  if (depth_ == 0) return;
  if (purpose == For::Build) {
    ++self.builds;
  } else if (self.resources != 0) {
    self.has_given_up_resources = true;
    announce_release();
  }
  mutex.unlock();
}

Unlocked::~Unlocked() {
  if (depth_ == 0) return;
  mutex.lock();
  self.depth = depth_;
  if (purpose_ == For::Build)
    --self.builds;
  else if (self.resources != 0)
    ResourceLock::take_back();
}

ResourceLock::ResourceLock(const void* resource)
    : holder_(&self), next_(std::exchange(newest, this)) {
  ++self.resources;
  while (is_held_elsewhere(resource)) wait_for_release();
  resource_ = resource;
}

ResourceLock::~ResourceLock() {
  ResourceLock** link = &newest;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  --self.resources;
  announce_release();
}

void ResourceLock::wait_for_all() {
  while (is_held_elsewhere(nullptr)) wait_for_release();
}

bool ResourceLock::is_held_elsewhere(const void* resource) {
  for (const ResourceLock* each = newest; each; each = each->next_)
    if (each->holder_ != &self && !each->holder_->has_given_up_resources &&
        (!resource || each->resource_ == resource))
      return true;
  return false;
}

// All at once, so that their order cannot matter.
void ResourceLock::take_back() {
  for (const ResourceLock* each = newest; each;) {
    const bool must_wait = each->holder_ == &self && is_held_elsewhere(each->resource_);
    if (must_wait) wait_for_release();
    each = must_wait ? newest : each->next_;
  }
  self.has_given_up_resources = false;
}

bool is_in_runtime() { return self.depth != 0 || self.builds != 0; }

void reset_lock_in_child() {
  if (self.depth == 0) std::construct_at(&mutex);
}

} // namespace cuport::runtime
