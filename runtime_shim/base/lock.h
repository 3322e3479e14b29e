// One lock guards all of the shim's state. It is given up for every wait on a device, so that a
// thread that waits never holds up the others.
#pragma once

namespace cuport::runtime {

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
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

private:
  unsigned depth_;
};

bool is_lock_held(); // By the calling thread.

// After a fork, the thread that held it may be gone.
void reset_lock_in_child();

} // namespace cuport::runtime
