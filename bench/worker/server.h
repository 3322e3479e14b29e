// A worker: one side of the benchmark, in a process of its own, which does as `cuport bench` says.
// NVIDIA's runtime and cuport's have the same names, and a kernel may crash, so they stay apart.
//
//   axes, list       the flags, and the text of --list
//   plan             the cases and their entries
//   devices          those that this side sees; none is opened
//   use              opens one, or takes the host
//   open, close      sets up a case, and frees it
//   check            builds a variant, runs it on poisoned outputs, and looks at them
//   time             some runs in a row, by the device's clock
//   transfer         an upload, a run and a download, by the host's clock
//   hold             runs without a pause for some seconds
#pragma once

#include "bench/worker/message.h"
#include "bench/workloads/problem.h"

#include <set>

namespace cuport::bench {

class Server {
public:
  // The last line is the outcome. Throws nothing.
  std::vector<Message> answer(const Message& request);

private:
  Message carry_out(const Message& request, std::vector<Message>& lines);
  Message use(const Message& request);
  Message open(const Message& request);
  Message check(const std::string& variant);
  Message time(const Message& request);
  Message transfer(const Message& request);
  Message hold(const Message& request);
  Problem& problem() const;
  const Method& checked_method(const std::string& variant) const;

  std::unique_ptr<Engine> engine_;
  Device device_;
  std::unique_ptr<Problem> problem_;
  std::set<std::string> checked_;
};

} // namespace cuport::bench
