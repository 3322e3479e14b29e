// The in-order OpenCL queue behind a CUDA stream.
//
// OpenCL has nothing like the legacy default stream, which waits for every blocking stream and is
// waited for by each. Streams count their work, and exchange a marker only when the other side has
// been given something new, so a program with one stream pays nothing.
//
// Profiling makes small copies and markers several times as slow, and a queue cannot turn it on
// later. So a stream starts on a plain queue, and moves to another once the program wants times
// that no kernel can read for it. It moves back when the program has not wanted one for a while.
#pragma once

#include "runtime_shim/device/device.h"
#include "runtime_shim/queue/host_task.h"
#include "runtime_shim/queue/kernel_log.h"
#include "runtime_shim/queue/stamp.h"

#include <deque>
#include <memory>
#include <vector>

namespace cuport::runtime {

struct SpareStorage;

class Queue : public std::enable_shared_from_this<Queue> {
public:
  Queue(Device& device, unsigned flags, int priority);

  Device& device() const { return device_; }
  cl_command_queue handle() const { return handle_; } // It stays the same while work is open.
  unsigned flags() const { return flags_; }
  int priority() const { return priority_; }
  std::uint64_t number() const { return number_; } // In order of creation.

  // Enclose every command. Submission calls them.
  void begin_work();
  void end_work() noexcept;
  // The value of work_count() when work last began or ended here.
  std::uint64_t last_work() const { return last_work_; }

  // Makes later commands wait for the streams that the default stream's rules put first. Work that
  // has built something calls it again, since other threads may have given them more.
  void follow_default_rules();
  void wait_for(const ClEvent& event);

  // Sees to it that the commands so far will start. Where a flush would drain the device, they
  // start anyway, and the driver notices that they have ended only at the next flush or wait.
  void submit();
  void flush(); // Now, if submit() has put it off.
  // So that the markers so far can be seen to end, however long the next command takes.
  void flush_marks() {
    if (has_unflushed_mark_) flush();
  }

  ClEvent mark();       // A new marker.
  ClEvent timed_mark(); // Likewise, with a time of its own.
  // Null unless a kernel can read the clock here at once, and needs no profiling.
  ClockReading read_clock();
  bool profiles() const { return handle_ == profiled_.get(); }
  void start_profiling();
  // A queue with or without profiling that has none of the stream's work, if that has the other.
  cl_command_queue side_queue();
  // For one command whose event must have times, while a plain queue stays plain. Enqueue it on the
  // queue that the first returns, and give its event to the second.
  cl_command_queue begin_timed_command();
  void end_timed_command(const ClEvent& command);
  // A marker after all the work so far, which may be an old one.
  ClEvent tail() { return is_marked() ? tail_ : mark(); }
  bool is_marked() const { return tail_ && marked_ == given_ && open_ == 0; }

  bool may_be_busy() const { return open_ != 0 || given_ != finished_; }
  bool has_finished();
  // Gives the lock up meanwhile.
  void finish();

  // Around a command that is known to have ended, with all before it, when its call returns.
  std::uint64_t position() const { return given_; }
  void note_finished(std::uint64_t position);
  // The position after all that has been enqueued, open work included.
  std::uint64_t horizon() const { return given_ + open_; }
  bool has_passed(std::uint64_t position) const { return finished_ >= position; }

  // The open work is an upload that was given while has_only_uploads().
  void note_upload() { uploaded_to_ = given_ + 1; }
  // Whether all the work that may not have ended is such uploads.
  bool has_only_uploads() const { return finished_ == given_ || uploaded_to_ == given_; }
  // Some work has been done on side_queue(), and has ended.
  void note_work_beside();

  // Holds what a command reads until the command has ended.
  void keep_until(ClEvent event, std::shared_ptr<void> object);
  void release_ended();
  // Nothing is left to print or to release.
  bool is_settled() const { return open_ == 0 && kept_.empty() && !log.is_pending(); }

  cudaStream_t stream = cudaStreamLegacy; // What the program calls it.
  cudaAccessPolicyWindow window{};        // A hint, which the program may read back.
  KernelLog log;
  HostTasks host_tasks;
  std::shared_ptr<SpareStorage> spare_storage; // memory/staging.h keeps it.

private:
  void enlist();
  ClEvent as_tail(ClEvent marker);
  void follow(Queue& other, std::uint64_t& followed);

  Device& device_;
  ClQueue plain_, profiled_;
  cl_command_queue handle_; // One of those two.
  unsigned flags_;
  int priority_;
  std::uint64_t number_;
  unsigned open_ = 0;
  bool is_unflushed_ = false, is_flush_due_ = false, has_unflushed_mark_ = false;
  std::uint64_t last_work_ = 0;
  // Counts of pieces of work.
  std::uint64_t given_ = 0, finished_ = 0, marked_ = 0, uploaded_to_ = 0;
  std::uint64_t since_timed_ = 0; // Pieces of work since a marker last needed a time.
  std::uint64_t legacy_followed_ = 0, followed_by_legacy_ = 0;
  ClEvent tail_;
  std::deque<std::pair<ClEvent, std::shared_ptr<void>>> kept_;
};

using QueuePointer = std::shared_ptr<Queue>;

std::uint64_t work_count(); // Of all queues together. It only grows.

// From now on the device's streams profile, whenever kernels cannot read the clock for them.
void expect_timed_events(Device& device);

QueuePointer add_queue(Device& device, unsigned flags, int priority = 0);
QueuePointer per_thread_queue(Device& device);
QueuePointer legacy_queue(Device& device);

// Destroyed streams stay among these until their work is done. Idle streams add nothing to the cost
// of the last two, so a program may have thousands.
std::vector<QueuePointer> queues_of(Device& device);
std::vector<QueuePointer> busy_queues(Device& device);
std::vector<QueuePointer> unsettled_queues(Device& device);

bool is_only_queue(const Queue& queue);
// That, or it is the legacy stream, which all others wait for, and none of them has had work
// lately.
bool is_alone_at_work(const Queue& queue);

// Its stream has been destroyed.
void abandon_queue(const QueuePointer& queue);
// Lets go of the destroyed streams that have nothing left to do or to say. While many have work, it
// looks only now and then.
void retire_queues(Device& device);

} // namespace cuport::runtime
