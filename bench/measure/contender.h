// One variant of one case on one side, from its check to its last figure. Whatever goes wrong on
// the way becomes its status and takes its figures away.
#pragma once

#include "bench/measure/backend.h"
#include "bench/measure/sampling.h"

namespace cuport::bench {

class Contender {
public:
  Contender(Backend& backend, Measurement measurement)
      : measurement(std::move(measurement)), backend_(&backend) {}

  Measurement measurement;
  int launches = 1; // In one run.

  Backend& backend() const { return *backend_; }
  bool is_ok() const { return measurement.status == Status::Ok; }
  void drop(Status status, std::string message);
  void drop(const Answer& answer);

  // Builds it, checks it and warms it up.
  void prepare();
  double estimate() const { return estimate_; } // Seconds for a run.

  // Seconds for one of `runs` runs in a row. Caches hold the problem unless `cold`.
  std::optional<Sample> time(int runs, bool cold);
  void keep_time(const Timing& timing);
  std::optional<Sample> time_with_transfers();

  // Runs without a pause. The sensors' figures are for the time since they were last read.
  std::optional<Window> hold(double seconds);

private:
  bool check();
  std::optional<Sample> sample(const std::string& kind, const Pairs& fields);

  Backend* backend_;
  int checked_in_ = 0; // The backend's generation.
  double estimate_ = 0;
  double trip_ = 0;      // Seconds for the last run with its transfers.
  int late_batches_ = 0; // Those in which a GPU may have waited for the host.
};

// Takes the kernel times of contenders that share a processor, in turns.
void time_interleaved(const std::vector<Contender*>& contenders, const Sampling& sampling,
                      bool cold, const std::function<bool()>& stop);
void time_transfers_interleaved(const std::vector<Contender*>& contenders, const Sampling& sampling,
                                const std::function<bool()>& stop);

} // namespace cuport::bench
