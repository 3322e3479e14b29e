#include "runtime_shim/queue/host_task.h"

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

namespace cuport::runtime {
namespace {

constinit thread_local bool is_task_thread = false;
constinit std::atomic<std::size_t> due = 0;

} // namespace

struct HostTasks::Backlog {
  struct Task {
    ClEvent after, done;
    std::function<void(bool)> function;
  };

  // The thread lives for as long as there are tasks. The one that it runs stays on the list.
  void work() {
    is_task_thread = true;
    std::unique_lock lock(mutex);
    for (; !tasks.empty(); tasks.pop_front()) {
      const Task& task = tasks.front();
      lock.unlock();
      const cl_event after = task.after.get();
      task.function(clWaitForEvents(1, &after) == CL_SUCCESS);
      --due;
      clSetUserEventStatus(task.done.get(), CL_COMPLETE);
      lock.lock();
    }
  }

  std::mutex mutex;
  std::list<Task> tasks;
};

HostTasks::HostTasks() : backlog_(std::make_shared<Backlog>()) {}

ClEvent HostTasks::add(cl_context context, ClEvent after, std::function<void(bool)> function) {
  cl_int status = CL_SUCCESS;
  ClEvent done(clCreateUserEvent(context, &status));
  check(status, "create an event");
  const std::lock_guard lock(backlog_->mutex);
  if (backlog_->tasks.empty()) std::thread([backlog = backlog_] { backlog->work(); }).detach();
  backlog_->tasks.push_back({std::move(after), done, std::move(function)});
  ++due;
  return done;
}

bool in_host_task() { return is_task_thread; }

bool any_host_task_is_due() { return due != 0; }

} // namespace cuport::runtime
