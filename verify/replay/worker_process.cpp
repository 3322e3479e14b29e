#include "verify/replay/worker_process.h"

#include "support/environment.h"

#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

namespace cuport::replay {
namespace {

using recording::Hash;
using support::Descriptor;

support::Process start(const Descriptor& socket, const Descriptor& log) {
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  const bool is_shown = support::variable("CUPORT_LOG") == "1";
  return support::Process(
      {.words = {support::toolkit_path("libexec/cuport/replay")},
       .environment = {{"CUPORT_KERNELS", ""}, {"CUPORT_REFERENCE_LIBRARY", ""}},
       .descriptors = {{STDIN_FILENO, nothing.number()},
                       {STDOUT_FILENO, nothing.number()},
                       {STDERR_FILENO, is_shown ? STDERR_FILENO : log.number()},
                       {support::kWorkerSocket, socket.number()}}});
}

} // namespace

template <class Work> auto Worker::attempt(bool blames_kernel, const Work& work) {
  try {
    return work();
  } catch (const support::ChannelError& error) {
    const auto seconds = std::llround(std::ceil(channel_.timeout.value_or(timeout_).count()));
    if (error.timed_out)
      throw LaunchFailed(blames_kernel,
                         (blames_kernel ? "it had not ended after "
                                        : "the OpenCL driver had not answered after ") +
                             std::to_string(seconds) +
                             " s; if it is only slow, give it more with --timeout");
    // If it is on its way out, it already has its status.
    kill(process_.id(), SIGKILL);
    const support::ExitStatus status = process_.wait();
    // Neither a lack of memory nor the user's hand is the kernel's doing.
    const bool is_crash = blames_kernel && status.signal != 0 && status.signal != SIGKILL &&
                          status.signal != SIGTERM && status.signal != SIGINT;
    throw LaunchFailed(
        is_crash,
        (is_crash ? "it crashed: the process that ran it " : "the process that runs kernels ") +
            status.describe() + messages(),
        is_crash);
  }
}

Worker::Worker(std::chrono::duration<double> timeout) : Worker(support::socket_pair(), timeout) {}

Worker::Worker(std::pair<Descriptor, Descriptor> sockets, std::chrono::duration<double> timeout)
    : log_(support::memory_file()), process_(start(sockets.second, log_)),
      channel_(std::move(sockets.first)), timeout_(timeout) {
  sockets.second = {};
  channel_.timeout = timeout_;
  device_ = attempt(false, [&] { return expect_done(); });
}

// What the shim and the driver have said since the last launch began.
std::string Worker::messages() const {
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(pread(log_.number(), text.data(), text.size(), log_start_), 0));
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.empty() ? text : '\n' + text;
}

std::string Worker::expect_done() {
  auto status = channel_.receive<Status>();
  if (status.outcome == Outcome::Done) return std::move(status.text);
  throw LaunchFailed(status.outcome == Outcome::Faulted, status.text + messages());
}

std::uint32_t Worker::load(const Load& request) {
  attempt(false, [&] {
    channel_.send(Verb::Load);
    channel_.send(request);
  });
  return units_++;
}

const Placed& Worker::place(const Place& request) {
  placed_ = attempt(false, [&] {
    channel_.send(Verb::Place);
    channel_.send(request);
    expect_done();
    return channel_.receive<Placed>();
  });
  std::map<std::uint64_t, std::vector<Hash>> old;
  for (std::size_t i = 0; i < held_.size(); ++i) old[originals_[i]] = std::move(held_[i]);
  held_.clear();
  originals_.clear();
  for (std::size_t i = 0; i < request.blocks.size(); ++i) {
    const recording::Allocation& allocation = request.blocks[i].allocation;
    originals_.push_back(allocation.address);
    held_.push_back(placed_.is_kept.at(i) != 0 ? std::move(old[allocation.address])
                                               : std::vector<Hash>());
    held_.back().resize((allocation.size + recording::kChunkSize - 1) / recording::kChunkSize);
  }
  return placed_;
}

void Worker::write(std::uint32_t block, std::uint64_t index, const recording::Chunk& chunk) {
  if (std::exchange(held_[block].at(index), chunk.hash()) == chunk.hash()) return;
  attempt(false, [&] {
    channel_.send(Verb::Write);
    channel_.send(Write{block, index});
    channel_.send_bytes(chunk.bytes());
  });
}

std::vector<log::Message> Worker::run(const Run& request, std::chrono::duration<double> limit) {
  log_start_ = lseek(log_.number(), 0, SEEK_CUR);
  ++launches_;
  channel_.timeout = limit;
  std::vector<log::Message> printed = attempt(true, [&] {
    channel_.send(Verb::Run);
    channel_.send(request);
    expect_done();
    return channel_.receive<Printed>().messages;
  });
  channel_.timeout = timeout_;
  return printed;
}

std::pair<recording::Contents, GuardStores>
Worker::read(std::uint32_t block, const recording::Region& region, const Take& take) {
  Read request{block, held_[block]};
  for (const recording::ChunkPointer& chunk : region.after.chunks)
    request.expected.push_back(chunk->hash());
  // A wild store may bring the worker down only now.
  return attempt(true, [&] {
    channel_.send(Verb::Read);
    channel_.send(request);
    recording::Contents contents = region.before;
    recording::Bytes bytes;
    for (std::size_t i = 0; i < contents.chunks.size(); ++i) {
      const Hash hash = held_[block][i] = channel_.receive<Hash>();
      if (hash == request.sent[i]) continue;
      if (hash == request.expected[i]) {
        contents.chunks[i] = region.after.chunks[i];
        continue;
      }
      bytes.resize(contents.chunks[i]->bytes().size());
      channel_.receive_bytes(bytes);
      contents.chunks[i] = take(i, bytes);
    }
    return std::pair(std::move(contents), channel_.receive<GuardStores>());
  });
}

} // namespace cuport::replay
