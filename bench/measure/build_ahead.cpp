#include "bench/measure/build_ahead.h"

#include "bench/machine/host.h"

#include <algorithm>
#include <atomic>
#include <future>

namespace cuport::bench {

void build_ahead(const Backend& backend, std::vector<BuildJob>& jobs, const Waiting& waiting) {
  constexpr int kMostWorkers = 4;
  const int workers = std::min({usable_processors(), kMostWorkers, static_cast<int>(jobs.size())});
  if (workers < 2) return;

  std::atomic<std::size_t> next = 0;
  const auto work = [&](const Waiting& own_waiting) {
    Backend clone = backend.clone(own_waiting);
    for (std::size_t index; (index = next++) < jobs.size();) {
      BuildJob& job = jobs[index];
      if (clone.open(job.open).ok())
        job.seconds = clone.ask({"check", {{"variant", job.variant}}}).outcome.number("build");
    }
  };
  std::vector<std::future<void>> others;
  for (int count = 1; count < workers; ++count)
    others.push_back(std::async(std::launch::async, work, Waiting{waiting.interruption}));
  work(waiting);
  for (std::future<void>& other : others) other.get();
}

} // namespace cuport::bench
