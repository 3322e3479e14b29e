// A CUDA stream is an in-order OpenCL queue.
//
// OpenCL has nothing like the legacy default stream, which waits for every blocking stream and is
// waited for by each. Streams count their work, and exchange a marker only when the other side has
// been given something new, so a program with one stream pays nothing.
#pragma once

#include "runtime_shim/device/device.h"
#include "runtime_shim/memory/storage.h"
#include "runtime_shim/queue/host_task.h"
#include "runtime_shim/queue/kernel_log.h"

#include <deque>
#include <map>
#include <memory>
#include <vector>

namespace cuport::runtime {

class Stream : public std::enable_shared_from_this<Stream> {
public:
  Stream(Device& device, unsigned flags);

  Device& device() const { return device_; }
  cl_command_queue queue() const { return queue_.get(); }
  unsigned flags() const { return flags_; }
  std::uint64_t number() const { return number_; } // In order of creation.

  // Enclose every command. Submission calls them.
  void begin_work();
  void end_work() noexcept;

  // Makes later commands wait for the streams that the default stream's rules put first.
  void follow_default_rules();
  void wait_for(const ClEvent& event);

  // A new marker, with a time of its own.
  ClEvent mark();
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

  // Holds what a command reads until the command has ended.
  void keep_until(ClEvent event, std::shared_ptr<void> object);
  void release_ended();
  // Nothing is left to print or to release.
  bool is_settled() const { return open_ == 0 && kept_.empty() && !log.is_pending(); }

  using SpareStorage = std::multimap<std::size_t, Storage>; // By size.

  SpareStorage spare_storage; // For Relay.
  KernelLog log;
  HostTasks host_tasks;
  Storage scratch; // For interop::Work.
  std::size_t scratch_bytes = 0;

private:
  void enlist();
  void follow(Stream& other, std::uint64_t& followed);

  Device& device_;
  ClQueue queue_;
  unsigned flags_;
  std::uint64_t number_;
  unsigned open_ = 0;
  // Counts of pieces of work.
  std::uint64_t given_ = 0, finished_ = 0, marked_ = 0;
  std::uint64_t legacy_followed_ = 0, followed_by_legacy_ = 0;
  ClEvent tail_;
  std::deque<std::pair<ClEvent, std::shared_ptr<void>>> kept_;
};

using StreamPointer = std::shared_ptr<Stream>;

// Null and cudaStreamLegacy are the current device's legacy default stream. Throws
// cudaErrorInvalidResourceHandle, or the failure that the stream's device is left with.
StreamPointer find_stream(cudaStream_t handle);
StreamPointer legacy_stream(Device& device);

// Destroyed streams stay among these until their work is done. Idle streams add nothing to the cost
// of the last two, so a program may have thousands.
std::vector<StreamPointer> streams_of(Device& device);
std::vector<StreamPointer> busy_streams(Device& device);
std::vector<StreamPointer> unsettled_streams(Device& device);

cudaStream_t create_stream(Device& device, unsigned flags);
void destroy_stream(cudaStream_t handle);
void invalidate_streams(const Device& device);

// Lets go of the destroyed streams that have nothing left to do or to say. While many have work, it
// looks only now and then.
void retire_streams(Device& device);

} // namespace cuport::runtime
