#include "bench/suite/jobs.h"

#include "bench/machine/host.h"
#include "support/forked_call.h"
#include "support/orphans.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <list>

namespace cuport::suite {
namespace {

constexpr double kTickSeconds = 0.2;

bool is_too_large(int output) {
  struct stat facts = {};
  return fstat(output, &facts) == 0 && static_cast<std::size_t>(facts.st_size) > kMostOutputBytes;
}

Ending supervise_any(const Watch& watch, const auto& what, const Limit& limit) {
  using Reason = Ending::Reason;
  const support::Orphans orphans;
  const double start = bench::seconds_now();
  support::Process process(what);
  for (double due = kTickSeconds;;) {
    const bool has_ended = process.has_ended();
    const double seconds = bench::seconds_now() - start;
    if (watch.is_interrupted()) throw bench::Interrupted();
    if (is_too_large(limit.output)) return {Reason::PrintedTooMuch, {}, seconds};
    if (has_ended) return {Reason::Ended, process.wait(), seconds};
    if (seconds >= limit.seconds) return {Reason::TookTooLong, {}, seconds};
    if (seconds >= due) {
      due = seconds + kTickSeconds;
      if (limit.tick) limit.tick();
    }
    watch.sleep(std::min(due, limit.seconds) - seconds);
  }
}

std::string do_job(const Job& job, pid_t parent) {
  // A terminal's signals then reach only the parent, and a program's own reach only this job.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) throw std::runtime_error("nobody waits for it");
  try {
    return job.work();
  } catch (const bench::Interrupted&) {
    throw std::runtime_error("it was told to stop");
  }
}

class RunningJob {
public:
  RunningJob(const Watch& watch, const Job& job)
      : watch_(watch), job_(job), call_([&job, parent = getpid()] { return do_job(job, parent); }) {
  }
  // It is given a moment to clear up, before it is killed.
  ~RunningJob() {
    if (!has_ended()) kill(call_.process().id(), SIGTERM);
    const double deadline = bench::seconds_now() + 5;
    while (!has_ended() && bench::seconds_now() < deadline) usleep(2000);
  }

  const std::string& title() const { return job_.title; }
  bool has_ended() const { return call_.process().has_ended(); }

  void report() {
    std::optional<std::string> answer;
    std::string accident;
    try {
      answer = call_.result();
      if (!answer) accident = "the process that watched it " + call_.status().describe();
    } catch (const std::runtime_error& error) {
      accident = error.what();
    }
    if (answer) return job_.on_answer(*answer);
    if (!watch_.is_interrupted()) job_.on_accident(accident);
  }

private:
  const Watch& watch_;
  const Job& job_;
  support::ForkedCall<std::string> call_;
};

} // namespace

Watch::Watch() {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  child_ended_ = support::Descriptor(signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!child_ended_) support::throw_errno("cannot watch for signals");
  pthread_sigmask(SIG_BLOCK, &child, &before_);
}

Watch::~Watch() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

void Watch::sleep(double seconds) const {
  pollfd both[] = {{child_ended_.number(), POLLIN, 0}, {interruption_.descriptor(), POLLIN, 0}};
  poll(both, 2, static_cast<int>(std::ceil(1e3 * std::max(seconds, 0.0))));
  signalfd_siginfo heard;
  while (read(child_ended_.number(), &heard, sizeof heard) > 0) continue;
}

Ending supervise(const Watch& watch, const support::Command& command, const Limit& limit) {
  return supervise_any(watch, command, limit);
}

Ending supervise(const Watch& watch, const std::function<void()>& work, const Limit& limit) {
  return supervise_any(watch, work, limit);
}

support::Command shell_command(const std::string& text, const std::string& folder,
                               const support::Descriptor& output) {
  static const support::Descriptor nothing = support::open_to_read("/dev/null");
  return {.words = {"/bin/sh", "-ec", text},
          .environment = {{"PWD", folder}},
          .descriptors = {{0, nothing.number()}, {1, output.number()}, {2, output.number()}},
          .folder = folder};
}

void run_jobs(const Watch& watch, const std::vector<Job>& jobs, int width,
              const std::function<void(const std::vector<std::string>&, std::size_t)>& tick) {
  std::optional<support::Orphans> orphans(std::in_place); // Those of a job that is killed.
  std::list<RunningJob> running;
  for (std::size_t started = 0; started < jobs.size() || !running.empty();) {
    if (watch.is_interrupted()) throw bench::Interrupted();
    while (started < jobs.size() && std::ssize(running) < width)
      running.emplace_back(watch, jobs[started++]);
    std::vector<std::string> titles;
    for (const RunningJob& job : running) titles.push_back(job.title());
    tick(titles, started - running.size());
    watch.sleep(kTickSeconds);
    running.remove_if([](RunningJob& job) { return job.has_ended() && (job.report(), true); });
    if (running.empty()) orphans.emplace();
  }
}

} // namespace cuport::suite
