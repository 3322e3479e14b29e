#include "runtime_shim/queue/queue.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/never_destroyed.h"

#include <map>
#include <thread>

namespace cuport::runtime {
namespace {

using StreamHandles = Handles<cudaStream_t, Stream>;

using StreamSet = std::map<std::uint64_t, StreamPointer>; // By number.

struct DeviceStreams {
  StreamSet all;
  // A stream joins these when it is given work, and leaves when it is next found not to belong.
  StreamSet busy, unsettled, ahead_of_legacy;
  std::vector<StreamPointer> destroyed;
  std::size_t calls_before_retiring = 0;
  StreamPointer legacy;
  std::map<std::thread::id, StreamPointer> per_thread;
};

StreamPointer add_stream(Device& device, unsigned flags) {
  const auto stream = std::make_shared<Stream>(device, flags);
  return device.state<DeviceStreams>().all[stream->number()] = stream;
}

template <class Test>
std::vector<StreamPointer> narrow_to(StreamSet& streams, const Test& belongs) {
  // A few cost less to pass over than to take out and put back for every launch.
  constexpr std::size_t kFew = 8;
  if (streams.size() > kFew)
    std::erase_if(streams, [&](const auto& entry) { return !belongs(*entry.second); });
  std::vector<StreamPointer> found;
  for (const auto& [number, stream] : streams)
    if (belongs(*stream)) found.push_back(stream);
  return found;
}

constinit std::uint64_t streams_made = 0;

StreamPointer per_thread_stream(Device& device) {
  StreamPointer& stream = device.state<DeviceStreams>().per_thread[std::this_thread::get_id()];
  if (!stream) stream = add_stream(device, cudaStreamDefault);
  return stream;
}

} // namespace

Stream::Stream(Device& device, unsigned flags)
    : device_(device), queue_(device.make_queue()), flags_(flags), number_(++streams_made) {}

void Stream::enlist() {
  DeviceStreams& streams = device_.state<DeviceStreams>();
  const auto join = [this](StreamSet& set) {
    if (StreamPointer& place = set[number_]; !place) place = shared_from_this();
  };
  join(streams.busy);
  join(streams.unsettled);
  if (!(flags_ & cudaStreamNonBlocking) && this != streams.legacy.get())
    join(streams.ahead_of_legacy);
}

void Stream::begin_work() {
  follow_default_rules();
  enlist();
  ++open_;
}

void Stream::end_work() noexcept {
  --open_;
  ++given_;
}

void Stream::follow_default_rules() {
  if (flags_ & cudaStreamNonBlocking) return;
  DeviceStreams& streams = device_.state<DeviceStreams>();
  if (this != streams.legacy.get()) {
    if (streams.legacy) follow(*streams.legacy, legacy_followed_);
    return;
  }
  std::erase_if(streams.ahead_of_legacy, [this](const auto& entry) {
    Stream& other = *entry.second;
    follow(other, other.followed_by_legacy_);
    return other.open_ == 0;
  });
}

void Stream::follow(Stream& other, std::uint64_t& followed) {
  if (!other.may_be_busy() || (followed == other.given_ && other.open_ == 0)) return;
  wait_for(other.tail());
  followed = other.given_;
}

void Stream::wait_for(const ClEvent& event) {
  if (has_ended(event)) return;
  const cl_event raw = event.get();
  check(clEnqueueBarrierWithWaitList(queue(), 1, &raw, nullptr),
        "make one stream wait for another");
  enlist();
  ++given_;
}

ClEvent Stream::mark() {
  ClEvent marker;
  check_execution(device_, clEnqueueMarkerWithWaitList(queue(), 0, nullptr, marker.receive()));
  clFlush(queue()); // Another queue may wait for it.
  enlist();
  tail_ = marker;
  // Work that is still open adds to the count when it ends, which makes this marker old.
  marked_ = ++given_;
  return marker;
}

bool Stream::has_finished() {
  if (may_be_busy() && has_ended(tail())) {
    finished_ = given_;
    check_execution(device_, failure_of(tail_));
  }
  return !may_be_busy();
}

void Stream::finish() {
  if (!may_be_busy()) return;
  require(!in_host_task(), cudaErrorNotPermitted);
  const std::uint64_t given = given_;
  cl_int status = CL_SUCCESS;
  {
    const Unlocked unlocked;
    status = clFinish(queue());
  }
  note_finished(given);
  check_execution(device_, status);
}

void Stream::note_finished(std::uint64_t position) { finished_ = std::max(finished_, position); }

void Stream::keep_until(ClEvent event, std::shared_ptr<void> object) {
  release_ended();
  enlist();
  kept_.emplace_back(std::move(event), std::move(object));
}

void Stream::release_ended() {
  while (!kept_.empty() && has_ended(kept_.front().first)) kept_.pop_front();
}

StreamPointer find_stream(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy) return legacy_stream(current_device());
  if (handle == cudaStreamPerThread) return per_thread_stream(current_device());
  require_driver();
  StreamPointer stream = support::never_destroyed<StreamHandles>().at(handle);
  stream->device().require_sound();
  return stream;
}

StreamPointer legacy_stream(Device& device) {
  StreamPointer& stream = device.state<DeviceStreams>().legacy;
  if (!stream) stream = add_stream(device, cudaStreamDefault);
  return stream;
}

std::vector<StreamPointer> streams_of(Device& device) {
  return narrow_to(device.state<DeviceStreams>().all, [](const Stream&) { return true; });
}

std::vector<StreamPointer> busy_streams(Device& device) {
  return narrow_to(device.state<DeviceStreams>().busy, std::mem_fn(&Stream::may_be_busy));
}

std::vector<StreamPointer> unsettled_streams(Device& device) {
  return narrow_to(device.state<DeviceStreams>().unsettled, std::not_fn(&Stream::is_settled));
}

cudaStream_t create_stream(Device& device, unsigned flags) {
  retire_streams(device);
  return support::never_destroyed<StreamHandles>().add(add_stream(device, flags));
}

void destroy_stream(cudaStream_t handle) {
  const StreamPointer stream = support::never_destroyed<StreamHandles>().remove(handle);
  stream->device().state<DeviceStreams>().destroyed.push_back(stream);
  retire_streams(stream->device());
}

void invalidate_streams(const Device& device) {
  support::never_destroyed<StreamHandles>().remove_if(
      [&](const Stream& each) { return &each.device() == &device; });
}

void retire_streams(Device& device) {
  DeviceStreams& streams = device.state<DeviceStreams>();
  if (streams.calls_before_retiring > 0) {
    --streams.calls_before_retiring;
    return;
  }
  for (std::size_t left = streams.destroyed.size(); left-- > 0;) {
    StreamPointer& stream = streams.destroyed[left];
    if (!stream->has_finished() || stream->log.is_pending()) continue;
    for (StreamSet* set :
         {&streams.all, &streams.busy, &streams.unsettled, &streams.ahead_of_legacy})
      set->erase(stream->number());
    std::swap(stream, streams.destroyed.back());
    streams.destroyed.pop_back();
  }
  streams.calls_before_retiring = streams.destroyed.size() / 8;
}

} // namespace cuport::runtime
