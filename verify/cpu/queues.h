// In-order queues and events for a device that is the host itself.
//
// A command runs at once, on the thread that gives it. Only one that has to wait for a host
// function is kept, and is run by the thread that ends the wait. No two commands ever run at the
// same time.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace cuport::reference {

// An object with OpenCL's count of references. Commands that are kept hold it by shared_ptr.
template <class Self> class Counted {
public:
  static Self* make() {
    auto made = std::make_shared<Self>();
    made->self_ = made;
    return made.get();
  }
  std::shared_ptr<Self> hold() const { return self_; }
  void retain() { ++count_; }
  void release() {
    if (--count_ == 0) std::exchange(self_, nullptr);
  }

private:
  std::atomic<unsigned> count_ = 1;
  std::shared_ptr<Self> self_;
};

struct Command {
  std::vector<std::shared_ptr<_cl_event>> after;
  std::function<void()> work; // May be empty.
  std::shared_ptr<_cl_event> done;
};

// Holds off all commands.
using QueueLock = std::unique_lock<std::mutex>;
QueueLock lock_queues();

// `event` is null, or receives one for the command.
void submit(QueueLock& lock, cl_command_queue queue, std::function<void()> work,
            cl_event* event = nullptr, std::span<const cl_event> after = {});
void finish(QueueLock& lock, cl_command_queue queue);
void wait_for(std::span<const cl_event> events);
void complete(cl_event user_event);

} // namespace cuport::reference

struct _cl_event : cuport::reference::Counted<_cl_event> {
  std::atomic<cl_ulong> end_time = 0; // In nanoseconds. Zero until it has ended.
};

struct _cl_command_queue : cuport::reference::Counted<_cl_command_queue> {
  std::deque<cuport::reference::Command> kept;
};
