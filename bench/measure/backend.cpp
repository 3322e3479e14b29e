#include "bench/measure/backend.h"

#include "bench/machine/host.h"
#include "bench/machine/sensors.h"
#include "bench/results/figures.h"
#include "support/environment.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace cuport::bench {
namespace {

void find_sensors(Backend& backend) {
  backend.sensors = sensors_of(backend.side.device);
  if (!backend.sensors) {
    backend.side.power_missing = "the driver does not say where the device is";
    return;
  }
  backend.side.power_source = backend.sensors->source();
  if (backend.side.power_source.empty())
    backend.side.power_missing = backend.sensors->why_no_power();
}

// The one that is `wanted` if there is one, or else this rank's.
void assign_device(Backend& backend, const std::optional<Device>& wanted,
                   const std::optional<Rank>& rank) {
  const std::vector<Device> devices = backend.devices();
  if (devices.empty()) return;
  DeviceShare share;
  if (rank) share = share_devices(*rank, devices.size(), devices.front().kind != "cpu");
  const auto is_wanted = [&](const Device& each) { return wanted && same_hardware(each, *wanted); };
  const auto match = std::find_if(devices.begin(), devices.end(), is_wanted);
  if (match != devices.end() && !is_wanted(devices[share.index]))
    share.index = match - devices.begin();
  backend.use(std::to_string(share.index), devices[share.index]);
  if (share.ranks > 1)
    backend.side.labels.push_back("device shared by " + std::to_string(share.ranks) + " ranks");
}

bool is_device_named() { return !support::variable("CUPORT_DEVICE").empty(); }

// With no OpenCL side, CUPORT_DEVICE still names the card.
std::optional<Device> named_device(const std::optional<Rank>& rank, const Waiting& waiting) {
  if (!is_device_named()) return std::nullopt;
  Backend asker("", "opencl", waiting);
  const std::vector<Device> devices = asker.devices();
  if (devices.empty()) throw std::runtime_error(asker.side.skipped);
  return devices[rank ? share_devices(*rank, devices.size()).index : 0];
}

void label_different_devices(Backends& backends) {
  const Backend& first = backends.front();
  for (Backend& backend : backends) {
    if (!backend.is_host() && backend.is_present() && first.is_present() && &backend != &first &&
        !same_hardware(backend.side.device, first.side.device))
      backend.side.labels.push_back("not the device that " + first.side.id + " ran on");
  }
}

} // namespace

Pairs environment_of(const std::string& api) {
  static const std::map<std::string, std::vector<const char*>> kVariables = {
      {"cuda",
       {"CUDA_VISIBLE_DEVICES", "CUDA_LAUNCH_BLOCKING", "CUDA_FORCE_PTX_JIT",
        "NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION"}},
      {"opencl",
       {"CUPORT_FORM", "CUPORT_KERNELS", "CUPORT_MEMORY", "CUPORT_SGEMM", "CUPORT_SPECIALIZE",
        "CUPORT_SUB_GROUP_SIZE", "CUPORT_TUNING_DIR", "POCL_MAX_PTHREAD_COUNT"}},
      {"cpu", {"OPENBLAS_CORETYPE", "OPENBLAS_NUM_THREADS"}}};
  Pairs found;
  for (const char* name : kVariables.at(api))
    if (const auto value = support::optional_variable(name)) found.emplace_back(name, *value);
  return found;
}

std::vector<Device> Backend::devices() {
  if (side.api == "cuda" && !std::filesystem::exists(worker_path(side.api))) {
    side.skipped = "cuport was built without the CUDA Toolkit";
    return {};
  }
  const Answer answer = ask({"devices"});
  std::vector<Device> found;
  for (const Message& line : answer.lines) found.push_back(device_of(line));
  if (answer.ok()) return found;
  side.skipped = answer.message();
  stop();
  return {};
}

void Backend::use(const std::string& ordinal, const Device& device) {
  use_request_ = {"use", {{"device", ordinal}}};
  const Answer answer = ask(use_request_);
  if (!answer.ok()) {
    side.skipped = answer.message();
    return stop();
  }
  side.device = device;
  side.compiler = answer.outcome.text("compiler");
  side.flags = answer.outcome.text("flags");
  side.labels = answer.outcome.texts("label");
  side.environment = environment_of(side.api);
  source_hash = answer.outcome.text("hash");
  find_sensors(*this);
}

Backend Backend::clone(const Waiting& waiting) const {
  Backend other(side.id, side.api, waiting);
  other.use_request_ = use_request_;
  return other;
}

Answer Backend::open(const Message& request) {
  open_request_ = request;
  return reopen();
}

Answer Backend::reopen() {
  ++generation_;
  if (!worker_.is_running())
    if (Answer answer = ask(use_request_); !answer.ok()) return stop(), answer;
  return ask(*open_request_);
}

void Backend::close() {
  if (is_open()) ask({"close"});
  open_request_.reset();
}

Backends open_backends(std::vector<std::string> apis, const std::optional<Rank>& rank,
                       const Waiting& waiting) {
  Backends backends;
  for (const std::string api : {"cuda", "opencl"})
    for (int copy = 0; copy < std::count(apis.begin(), apis.end(), api); ++copy)
      backends.emplace_back(copy == 0 ? api : api + "-" + std::to_string(copy + 1), api, waiting);

  std::optional<Device> wanted;
  if (!backends.empty() && backends.back().side.api == "cuda") wanted = named_device(rank, waiting);
  for (auto backend = backends.rbegin(); backend != backends.rend(); ++backend) {
    assign_device(*backend, wanted, rank);
    if (backend->is_present()) wanted = backend->side.device;
    // CUDA must not go on alone, with a card that was not asked for.
    if (!wanted && is_device_named()) throw std::runtime_error(backend->side.skipped);
  }

  Backend& host = backends.emplace_back("cpu", "cpu", waiting);
  host.is_listed = std::count(apis.begin(), apis.end(), "cpu") > 0;
  host.use("host", host_device());
  if (!host.is_present()) throw std::runtime_error(host.side.skipped);
  if (rank && rank->local_size > 1)
    host.side.labels.push_back("host shared by " + std::to_string(rank->local_size) + " ranks");
  label_different_devices(backends);
  return backends;
}

} // namespace cuport::bench
