// Keeps what a run has finished, so that the next can go on from there, even after SIGKILL.
//
// A result is taken over only under the same key, which is a hash of all that it depends on.
#pragma once

#include "bench/results/results.h"

#include <map>

namespace cuport::suite {

// The parts, in order, as one file's worth. `whole` gives all but programs and measurements.
bench::Results joined_results(bench::Results whole,
                              const std::vector<std::optional<bench::Results>>& parts);

class Checkpoint {
public:
  // `name` tells this run from others. The file lies in the user's cache.
  explicit Checkpoint(const std::string& name);

  const std::string& path() const { return path_; }

  // Learns the results of a run that was stopped. With `even_if_whole` it also learns, from one
  // that ended, those that were timed. A file that is missing or broken holds none.
  void learn(const std::string& file, bool even_if_whole);
  std::optional<bench::Results> take(const std::string& key);

  // Saving takes longer as a run goes on, so it is due only if it stays a small part of the time.
  bool is_due() const;
  // Returns false if there is nowhere to save.
  bool save(bench::Results results);
  void remove() const;

private:
  std::string path_;
  std::map<std::string, bench::Results> known_;
  double due_at_ = 0;
};

} // namespace cuport::suite
