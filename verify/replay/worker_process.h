// The worker, as the process that judges sees it: memory that holds chunks, and kernels to run.
#pragma once

#include "support/process.h"
#include "verify/replay/protocol.h"

#include <functional>

namespace cuport::replay {

// A launch did not run to its end. The worker is of no further use.
class LaunchFailed : public std::runtime_error {
public:
  LaunchFailed(bool is_fault, const std::string& text, bool is_crash = false)
      : std::runtime_error(text), is_fault(is_fault), is_crash(is_crash) {}

  bool is_fault; // The kernel crashed, hung or trapped. Otherwise it could not be tried.
  bool is_crash;
};

// Everything throws LaunchFailed.
class Worker {
public:
  // `timeout` is for anything but a kernel.
  explicit Worker(std::chrono::duration<double> timeout);

  const std::string& device() const { return device_; }
  std::uint64_t launches() const { return launches_; }

  std::uint32_t load(const Load& request);
  const Placed& place(const Place& request);
  // Sends the chunk, unless it is there already.
  void write(std::uint32_t block, std::uint64_t index, const recording::Chunk& chunk);
  std::vector<log::Message> run(const Run& request, std::chrono::duration<double> limit);

  // `take` gets each chunk that holds neither what was written nor what `after` has, and the result
  // has what it returns there. Where nothing has changed, the result has the chunk of `before`.
  using Take = std::function<recording::ChunkPointer(std::uint64_t index, std::span<std::byte>)>;
  std::pair<recording::Contents, GuardStores>
  read(std::uint32_t block, const recording::Region& region, const Take& take);

private:
  Worker(std::pair<support::Descriptor, support::Descriptor> sockets,
         std::chrono::duration<double> timeout);
  // Turns a broken connection into what has become of the worker.
  template <class Work> auto attempt(bool blames_kernel, const Work& work);
  std::string expect_done();
  std::string messages() const;

  support::Descriptor log_;
  support::Process process_;
  support::Channel channel_;
  std::chrono::duration<double> timeout_;
  std::string device_;
  std::uint32_t units_ = 0;
  std::uint64_t launches_ = 0;
  std::int64_t log_start_ = 0;
  Placed placed_;
  std::vector<std::uint64_t> originals_;           // The blocks' recorded addresses.
  std::vector<std::vector<recording::Hash>> held_; // By block and chunk.
};

} // namespace cuport::replay
