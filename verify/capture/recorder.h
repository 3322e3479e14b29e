// The recorder inside the original program: it picks the launches to record, finds the memory that
// each can reach, and streams that memory, before and after, to `cuport verify`.
//
//   Recorder* recorder = Recorder::of_process();      // Null unless under `cuport verify`.
//   Capture capture = recorder->begin(device, call);
//   run_the_kernel();
//   if (capture.is_recording()) capture.finish({.reruns = ...});
//
// Nothing here throws. A failure of the device costs the launch, and is told to the reader. If
// the reader has gone, the process ends.
#pragma once

#include "libraries/routines.h"
#include "verify/capture/device.h"

#include <functional>
#include <mutex>

namespace cuport::capture {

class PrivateCopy;
struct Settings;

struct Call {
  // Make one for each kernel and keep it: launches are counted by this pointer.
  recording::CalleePointer callee;
  recording::Configuration configuration;
  std::vector<std::span<const std::byte>> arguments;
};

struct Rerun {
  recording::Rerun what;
  // Runs the launch again, without printing. The recorder has put memory back as it was before,
  // and will leave it as the first run did. May throw Unrecordable, and then does not count.
  std::function<void()> run;
};

struct Findings {
  std::vector<Rerun> reruns;
  std::vector<recording::Mark> marks; // With addresses as their offsets.
  std::vector<std::string> evidence;
  // What the latest run printed, if that is known. It is asked after each run.
  std::function<std::optional<std::vector<std::string>>()> printed;
  // These two allow reruns where the host shares memory. The first points the launch into the copy,
  // unless it cannot. The second runs it as it first ran.
  std::function<bool(const PrivateCopy&)> redirect;
  std::function<void()> repeat;
  const recording::Watch* watch = nullptr; // Read after the reruns, which may add to it.
};

class Recorder;

// One launch, recorded or not. While it lives, other threads wait in the recorder. It must end on
// the thread that began it. Without finish(), a launch counts as unrecordable.
class Capture {
public:
  Capture(Capture&&) noexcept;
  ~Capture();

  bool is_recording() const { return state_ != nullptr; }
  // The reference refused it with this error, so nothing ran, and the original has failed.
  void retract(const std::string& error);
  // When the launch counts as hung.
  double seconds() const { return seconds_; }
  std::vector<recording::Allocation> reachable() const; // In order of address.
  // These do nothing unless is_recording().
  void finish(const Findings& findings = {});
  void abandon(const std::string& reason);

private:
  friend class Recorder;
  struct State;
  Capture(Recorder& recorder, recording::CalleePointer callee);

  Recorder* recorder_;
  recording::CalleePointer callee_;
  double seconds_ = 0;
  std::unique_lock<std::recursive_mutex> lock_;
  std::unique_ptr<State> state_;
};

class Recorder {
public:
  // The one that the environment asks for, or null. It finishes by itself when the process exits.
  // Ask each time: a forked child has its own.
  static Recorder* of_process();

  Recorder(const Settings& settings, std::function<void(std::span<const std::byte>)> send);
  ~Recorder();

  Capture begin(Device& device, const Call& call);
  // `arguments` point to the values of the parameters after the handle.
  Capture begin(Device& device, const libraries::Routine& routine, const void* const* arguments,
                const recording::BlasState& state);
  // Counts a launch that cannot be recorded.
  void skip(Device& device, const recording::CalleePointer& callee, const std::string& reason);

  // Hold this while copying to, setting or freeing device memory, so that another thread's launch
  // does not seem to have done it.
  std::unique_lock<std::recursive_mutex> exclude_others();

  void note(const std::string& text);    // Once for each text.
  void fail(const std::string& failure); // The run is no success, though the program goes on.
  // A kernel has faulted, and none will run from now on. The program has a few seconds to end.
  void fault(const std::string& failure);
  // A kernel was left out, so the program may wait for ever for its results.
  void limit_rest_of_run();
  void finish();

private:
  friend class Capture;
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace cuport::capture
