// A side at work: its worker, its device and its sensors, and the case that it has open. If the
// worker is lost, the next request brings a new one to the same point.
#pragma once

#include "bench/machine/fleet.h"
#include "bench/machine/sensors.h"
#include "bench/measure/worker.h"

#include <list>

namespace cuport::bench {

class Backend {
public:
  Backend(std::string id, const std::string& api, const Waiting& waiting)
      : side{.id = std::move(id), .api = api}, worker_(worker_path(api), waiting) {}

  Side side;
  bool is_listed = true; // The host plans and finds a CPU's roofline even if it was not asked for.
  std::string source_hash;
  std::unique_ptr<Sensors> sensors;

  bool is_host() const { return side.api == "cpu"; }
  bool is_present() const { return side.skipped.empty(); }

  // Both mark the side as skipped if they fail.
  std::vector<Device> devices();
  void use(const std::string& ordinal, const Device& device);

  Answer open(const Message& request);
  void close();
  // Changes whenever the case is opened, after which nothing in it has been checked.
  int generation() const { return generation_; }
  bool is_open() const { return open_request_ && worker_.is_running(); }
  Answer reopen();

  Answer ask(const Message& request) { return worker_.ask(request); }
  // Another worker on the same device.
  Backend clone(const Waiting& waiting) const;
  void stop() { worker_.stop(); }

private:
  Worker worker_;
  Message use_request_;
  std::optional<Message> open_request_;
  int generation_ = 0;
};

// The variables that are set and that change what this API's side runs.
Pairs environment_of(const std::string& api);

using Backends = std::list<Backend>;

// One for each of `apis`, with CUDA first and the host last. CUDA takes the card that OpenCL has.
Backends open_backends(std::vector<std::string> apis, const std::optional<Rank>& rank,
                       const Waiting& waiting);

} // namespace cuport::bench
