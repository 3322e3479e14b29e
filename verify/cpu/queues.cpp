#include "verify/cpu/queues.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>

namespace cuport::reference {
namespace {

struct Queues {
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<std::shared_ptr<_cl_command_queue>> waiting; // Those that keep commands.
};

// Never destroyed, since the destructors of a program's globals may still launch kernels.
Queues& queues() {
  static auto* const all = new Queues;
  return *all;
}

void end(_cl_event& event) {
  event.end_time =
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool run_if_ready(const Command& command) {
  if (!std::ranges::all_of(command.after, [](const auto& event) { return event->end_time != 0; }))
    return false;
  if (command.work) command.work();
  if (command.done) end(*command.done);
  return true;
}

} // namespace

QueueLock lock_queues() { return QueueLock(queues().mutex); }

void submit(QueueLock& /*lock*/, cl_command_queue queue, std::function<void()> work,
            cl_event* event, std::span<const cl_event> after) {
  Command command{.work = std::move(work)};
  for (const cl_event earlier : after) command.after.push_back(earlier->hold());
  if (event) command.done = (*event = _cl_event::make())->hold();
  if (queue->kept.empty()) {
    if (run_if_ready(command)) return;
    queues().waiting.push_back(queue->hold());
  }
  queue->kept.push_back(std::move(command));
}

void finish(QueueLock& lock, cl_command_queue queue) {
  queues().changed.wait(lock, [&] { return queue->kept.empty(); });
}

void wait_for(std::span<const cl_event> events) {
  QueueLock lock = lock_queues();
  for (const cl_event event : events)
    queues().changed.wait(lock, [&] { return event->end_time != 0; });
}

void complete(cl_event user_event) {
  const QueueLock lock = lock_queues();
  end(*user_event);
  for (bool has_run = true; std::exchange(has_run, false);)
    for (const auto& queue : queues().waiting)
      for (; !queue->kept.empty() && run_if_ready(queue->kept.front()); has_run = true)
        queue->kept.pop_front();
  std::erase_if(queues().waiting, [](const auto& queue) { return queue->kept.empty(); });
  queues().changed.notify_all();
}

} // namespace cuport::reference
