// One lock guards all of the shim's state. It is given up for every wait on a device and for every
// build, so that a thread that waits never holds up the others.
#pragma once

#include <cstdint>

namespace cuport::runtime {

struct ThreadState;

// Holds the lock. A thread may take it again.
class Lock {
public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();
};

// Gives the lock up for a while. Anything not held by a shared_ptr may be gone afterwards.
class Unlocked {
public:
  // A wait may depend on other threads, so it gives up the thread's ResourceLocks too.
  enum class For : std::uint8_t { Wait, Build };

  explicit Unlocked(For purpose = For::Wait);
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

private:
  unsigned depth_;
  For purpose_;
};

// Keeps other threads from one thing, which an address names, while this thread builds. So a kernel
// is built once, different kernels are built side by side, and no reset comes under a build.
//
// Take it under the lock, which it gives up if it must wait, and only then look at the thing. A
// thread may take it again. The order is: a device's libraries, migrating memory, a kernel, a
// self-check.
class ResourceLock {
public:
  explicit ResourceLock(const void* resource);
  ResourceLock(const ResourceLock&) = delete;
  ResourceLock& operator=(const ResourceLock&) = delete;
  ~ResourceLock();

  // Returns, with the lock, when no other thread holds or awaits any.
  static void wait_for_all();

private:
  friend class Unlocked;

  static bool is_held_elsewhere(const void* resource); // Null stands for any.
  static void take_back();

  const void* resource_ = nullptr; // Null while it waits.
  const ThreadState* holder_;
  ResourceLock* next_;
};

bool is_in_runtime(); // The calling thread holds the lock, or builds.

// After a fork, the thread that held it may be gone.
void reset_lock_in_child();

} // namespace cuport::runtime
