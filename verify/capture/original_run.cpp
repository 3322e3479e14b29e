#include "verify/capture/original_run.h"

#include "support/temporary_folder.h"
#include "verify/names/names.h"
#include "verify/recording/reader.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace cuport::capture {
namespace {

using namespace recording;

// Open for writing too, so that it never reads as ended: only the program's end says that.
support::Descriptor make_pipe(const std::string& path) {
  if (mkfifo(path.c_str(), 0600) != 0) support::throw_errno("cannot make the pipe '" + path + "'");
  support::Descriptor pipe(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!pipe) support::throw_errno("cannot open the pipe '" + path + "'");
  fcntl(pipe.number(), F_SETPIPE_SZ, 1 << 20); // Only for speed.
  return pipe;
}

support::Command with_channel(support::Command command, const Channel& channel) {
  for (const auto& [name, value] : channel.to_environment()) command.environment[name] = value;
  return command;
}

class OriginalRun : public Source {
public:
  OriginalRun(const support::Command& command, const Settings& settings,
              std::vector<std::string> modules)
      : channel_{folder_.path(), settings}, pipe_(make_pipe(channel_.pipe())),
        process_(with_channel(command, channel_)),
        header_{.command = command.words, .modules = std::move(modules)} {
    try {
      reader_.emplace([this](std::span<std::byte> to) { return receive(to); },
                      "what the original program's recorder sent", false);
      header_.reference = reader_->header().reference;
    } catch (const CutShort&) {
      conclude(nullptr);
    }
  }

  const Header& header() const override { return header_; }
  const End& end() const override { return end_.value(); }

  std::optional<Launch> next() override {
    if (end_) return std::nullopt;
    try {
      std::optional<Launch> launch = reader_->next();
      if (launch) count(*launch);
      if (!launch) conclude(&reader_->end());
      return launch;
    } catch (const CutShort&) {
      conclude(nullptr);
      return std::nullopt;
    }
  }

private:
  std::size_t receive(std::span<std::byte> to) {
    constexpr int kMilliseconds = 20;
    std::size_t done = 0;
    // The pipe is tried once more after the program is seen to have ended.
    for (bool has_ended = false; done < to.size();) {
      const ssize_t count = read(pipe_.number(), to.data() + done, to.size() - done);
      if (count > 0) {
        done += count;
        continue;
      }
      if (errno != EAGAIN && errno != EINTR) support::throw_errno("cannot read from the recorder");
      if (has_ended) break;
      pollfd request = {pipe_.number(), POLLIN, 0};
      if (poll(&request, 1, kMilliseconds) == 0) has_ended = process_.has_ended();
    }
    return done;
  }

  // What can be known of the counts, should the recorder never send its own.
  void count(const Launch& launch) {
    const auto [place, is_new] = places_.try_emplace(launch.callee.get(), tallies_.size());
    if (is_new) tallies_.push_back({launch.callee});
    Tally& tally = tallies_[place->second];
    tally.seen = launch.ordinal;
    tally.sampled_out = tally.seen - ++tally.recorded;
  }

  std::string why_broken_off(const support::ExitStatus& status) const {
    const format::Status last = reader_ ? reader_->status() : format::Status();
    if (!last.failure.empty()) return last.failure;
    const std::string what = "the original " + status.describe();
    if (!last.running.empty())
      return what + " during launch " + std::to_string(last.ordinal) + " of '" +
             names::display_name(last.running) + "'";
    return status.signal ? what : what + " before the recorder could finish";
  }

  void conclude(const End* sent) {
    const support::ExitStatus status = process_.wait();
    End& end = end_.emplace(sent ? *sent : End{.tallies = tallies_});
    end.exit_code = status.code;
    end.signal = status.signal;
    const bool is_broken_off = !sent && access(channel_.claim().c_str(), F_OK) == 0;
    if (end.failure.empty() && (is_broken_off || status.signal))
      end.failure = why_broken_off(status);
    if (access(channel_.others().c_str(), F_OK) == 0)
      end.notes.emplace_back("more than one process launched kernels; only the first was checked");
  }

  support::TemporaryFolder folder_;
  Channel channel_;
  support::Descriptor pipe_;
  support::Process process_;
  Header header_;
  std::optional<Reader> reader_;
  std::vector<Tally> tallies_;
  std::map<const Callee*, std::size_t> places_;
  std::optional<End> end_;
};

} // namespace

std::unique_ptr<Source> run_original(support::Command command, const Settings& settings,
                                     std::vector<std::string> modules) {
  return std::make_unique<OriginalRun>(command, settings, std::move(modules));
}

} // namespace cuport::capture
