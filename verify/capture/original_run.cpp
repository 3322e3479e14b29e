#include "verify/capture/original_run.h"

#include "verify/capture/watchdog.h"
#include "verify/names/names.h"
#include "verify/recording/reader.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <list>
#include <random>

namespace cuport::capture {
namespace {

using namespace recording;

constexpr int kSliceMilliseconds = 20;

std::string unique_name() {
  std::random_device random;
  return "cuport-" + std::to_string(getpid()) + '-' + std::to_string(random()) +
         std::to_string(random());
}

support::Command with_channel(support::Command command, const Channel& channel) {
  for (const auto& [name, value] : channel.to_environment()) command.environment[name] = value;
  return command;
}

// The recorder of one process.
struct Connection {
  support::Descriptor socket;
  pid_t process = 0;
  std::optional<Reader> reader; // From its header on.
  bool is_foreign = false;      // It runs another program.
  double silence = 0;
  // What can be known of the counts, should it never send its own. By the joint callee.
  std::map<CalleePointer, Tally> tallies;

  format::Status status() const { return reader ? reader->status() : format::Status(); }
};

class OriginalRun : public Source {
public:
  OriginalRun(const support::Command& command, const Settings& settings,
              std::vector<std::string> modules, std::string executable)
      : channel_{unique_name(), settings}, listener_(channel_.listen()),
        process_(with_channel(command, channel_)),
        watchdog_(orphans_, process_.id(), settings.seconds), executable_(std::move(executable)),
        header_{.command = command.words, .modules = std::move(modules)} {
    while (!has_ended_ && header_.reference.kind == ReferenceKind::None) advance();
  }

  const Header& header() const override { return header_; }
  const End& end() const override { return end_; }

  std::optional<Launch> next() override {
    while (!has_ended_)
      if (std::optional<Launch> launch = advance()) return launch;
    return std::nullopt;
  }

private:
  // Takes one record at most. A process may be waiting for another, so none is waited for alone.
  std::optional<Launch> advance() {
    std::vector<pollfd> requests = {{listener_.number(), POLLIN, 0}};
    for (const Connection& connection : connections_)
      requests.push_back({connection.socket.number(), POLLIN, 0});
    const bool is_over = connections_.empty() && process_.has_ended() && orphans_.names().empty();
    const bool is_ready = wait_for(requests, is_over ? 0 : kSliceMilliseconds);
    if (!gave_up_.empty() || (is_over && !is_ready)) conclude();
    if (has_ended_) return std::nullopt;
    auto connection = connections_.begin();
    for (std::size_t i = 1; i < requests.size(); ++i, ++connection)
      if (requests[i].revents != 0) return hear(connection);
    if (requests[0].revents != 0) accept_speaker();
    return std::nullopt;
  }

  bool wait_for(std::span<pollfd> requests, int milliseconds) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    const bool is_ready = poll(requests.data(), requests.size(), milliseconds) > 0;
    const double seconds = std::min(std::chrono::duration<double>(Clock::now() - start).count(),
                                    2e-3 * kSliceMilliseconds);
    std::optional<std::string> reason;
    for (Connection& connection : connections_)
      if (!reason) reason = Watchdog::judge(connection.status(), connection.silence += seconds);
    if (!reason) reason = watchdog_.wait(seconds, process_.has_ended());
    if (reason && gave_up_.empty()) gave_up_ = std::move(*reason);
    return is_ready;
  }

  void accept_speaker() {
    support::Descriptor socket(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket && errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
      support::throw_errno("cannot hear a recorder");
    ucred peer = {};
    socklen_t size = sizeof peer;
    // Anyone may connect to an abstract name.
    if (getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        peer.uid == geteuid())
      connections_.push_back({std::move(socket), peer.pid});
  }

  std::size_t receive(const Connection& connection, std::span<std::byte> to) {
    std::size_t done = 0;
    while (done < to.size() && gave_up_.empty()) {
      const ssize_t count =
          recv(connection.socket.number(), to.data() + done, to.size() - done, MSG_DONTWAIT);
      if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) break;
      pollfd request = {connection.socket.number(), POLLIN, 0};
      if (count > 0)
        done += count;
      else
        wait_for({&request, 1}, kSliceMilliseconds);
    }
    return done;
  }

  std::optional<Launch> hear(std::list<Connection>::iterator connection) {
    std::optional<Launch> launch;
    bool is_done = false;
    try {
      if (connection->reader)
        launch = connection->reader->step();
      else
        greet(*connection);
      is_done = connection->reader->has_ended();
    } catch (const CutShort&) {
      is_done = true;
    }
    connection->silence = 0;
    watchdog_.hear(connection->status());
    if (connection->is_foreign) launch.reset();
    if (launch) count(*connection, *launch);
    if (is_done) {
      dismiss(*connection);
      connections_.erase(connection);
    }
    return launch;
  }

  void greet(Connection& connection) {
    const Header& header =
        connection.reader
            .emplace(
                [this, &connection](std::span<std::byte> to) { return receive(connection, to); },
                "what the original program's recorder sent", false)
            .header();
    const std::string executable = header.command.empty() ? "" : header.command[0];
    if (executable_.empty()) executable_ = executable;
    std::error_code ignored;
    connection.is_foreign =
        executable != executable_ && !std::filesystem::equivalent(executable, executable_, ignored);
    if (connection.is_foreign)
      fail("the original started '" + executable +
           "', whose launches are not checked; verify that program by itself");
    else if (header_.reference.kind == ReferenceKind::None)
      header_.reference = header.reference;
  }

  // Each process has callees of its own, and those that are equal become one.
  CalleePointer joint_callee(const CalleePointer& callee) {
    for (auto [known, end] = callees_.equal_range(callee->symbol); known != end; ++known)
      if (*known->second == *callee) return known->second;
    return callees_.emplace(callee->symbol, callee)->second;
  }

  void count(Connection& connection, Launch& launch) {
    launch.callee = joint_callee(launch.callee);
    Tally& tally = connection.tallies[launch.callee];
    tally.callee = launch.callee;
    tally.seen = launch.ordinal;
    tally.sampled_out = tally.seen - ++tally.recorded;
  }

  void add(const Tally& part) {
    const auto [place, is_new] =
        places_.try_emplace(joint_callee(part.callee), end_.tallies.size());
    if (is_new) end_.tallies.push_back({place->first});
    Tally& joint = end_.tallies[place->second];
    for (const auto count : {&Tally::seen, &Tally::recorded, &Tally::sampled_out,
                             &Tally::filtered_out, &Tally::unrecordable})
      joint.*count += part.*count;
    if (joint.reason.empty()) joint.reason = part.reason;
  }

  void fail(const std::string& failure) {
    if (end_.failure.empty()) end_.failure = failure;
  }

  void dismiss(const Connection& connection) {
    if (connection.is_foreign) return;
    std::ranges::copy(connection.status().host_written, std::back_inserter(end_.host_written));
    if (connection.reader && connection.reader->has_ended()) {
      const End& sent = connection.reader->end();
      for (const Tally& tally : sent.tallies) add(tally);
      for (const std::string& note : sent.notes)
        if (std::ranges::count(end_.notes, note) == 0) end_.notes.push_back(note);
      return fail(sent.failure);
    }
    for (const auto& [callee, tally] : connection.tallies) add(tally);
    fail(connection.status().failure);
    const bool is_main = connection.process == process_.id();
    if (is_main || !broken_off_) broken_off_ = {is_main, connection.status()};
  }

  std::string why_broken_off(const support::ExitStatus& status) const {
    const auto& [is_main, last] = broken_off_.value_or(BrokenOff{true});
    const std::string what =
        is_main ? "the original " + status.describe() : "a process that the original started ended";
    if (!last.running.empty())
      return what + " during launch " + std::to_string(last.ordinal) + " of '" +
             names::display_name(last.running) + "'";
    return is_main && status.signal ? what : what + " before the recorder could finish";
  }

  void conclude() {
    has_ended_ = true;
    for (const Connection& connection : connections_) dismiss(connection);
    fail(gave_up_);
    if (!process_.has_ended()) kill(process_.id(), SIGKILL);
    const support::ExitStatus status = process_.wait();
    end_.exit_code = status.code;
    end_.signal = status.signal;
    if (broken_off_ || status.signal) fail(why_broken_off(status));
  }

  struct BrokenOff {
    bool is_main = false;
    format::Status status;
  };

  Channel channel_;
  support::Descriptor listener_;
  std::list<Connection> connections_;
  support::Orphans orphans_; // Before the process, whose children it is left with.
  support::Process process_;
  Watchdog watchdog_;
  std::string executable_;
  Header header_;
  std::multimap<std::string, CalleePointer> callees_; // By their symbols.
  std::map<CalleePointer, std::size_t> places_;       // Of their tallies.
  std::optional<BrokenOff> broken_off_;
  std::string gave_up_;
  End end_;
  bool has_ended_ = false;
};

} // namespace

std::unique_ptr<Source> run_original(support::Command command, const Settings& settings,
                                     std::vector<std::string> modules, std::string executable) {
  return std::make_unique<OriginalRun>(command, settings, std::move(modules),
                                       std::move(executable));
}

} // namespace cuport::capture
