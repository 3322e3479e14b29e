#include "bench/measure/seat.h"

#include "bench/machine/host.h"
#include "bench/results/figures.h"
#include "support/environment.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace cuport::bench {
namespace {

void find_sensors(Seat& seat) {
  const Device& device = seat.side.device;
  PciAddress address;
  if (device.kind == "cpu") {
    seat.sensors = cpu_sensors();
  } else if (std::sscanf(device.pci.c_str(), "%x:%x:%x", &address.domain, &address.bus,
                         &address.device) == 3) {
    seat.sensors = gpu_sensors(address);
  } else {
    seat.side.power_missing = "the driver does not say where the device is";
    return;
  }
  seat.side.power_source = seat.sensors->source();
  if (seat.side.power_source.empty()) seat.side.power_missing = seat.sensors->why_no_power();
}

// The one that is `wanted` if there is one, or else this rank's.
void seat_on_device(Seat& seat, const std::optional<Device>& wanted,
                    const std::optional<Rank>& rank) {
  const std::vector<Device> devices = seat.devices();
  if (devices.empty()) return;
  DeviceShare share;
  if (rank) share = share_devices(*rank, devices.size(), devices.front().kind != "cpu");
  const auto is_wanted = [&](const Device& each) { return wanted && same_hardware(each, *wanted); };
  const auto match = std::find_if(devices.begin(), devices.end(), is_wanted);
  if (match != devices.end() && !is_wanted(devices[share.index]))
    share.index = match - devices.begin();
  seat.use(std::to_string(share.index), devices[share.index]);
  if (share.ranks > 1)
    seat.side.labels.push_back("device shared by " + std::to_string(share.ranks) + " ranks");
}

bool is_device_named() { return !support::variable("CUPORT_DEVICE").empty(); }

// With no OpenCL side, CUPORT_DEVICE still names the card.
std::optional<Device> named_device(const std::optional<Rank>& rank, const Waiting& waiting) {
  if (!is_device_named()) return std::nullopt;
  Seat asker("", "opencl", waiting);
  const std::vector<Device> devices = asker.devices();
  if (devices.empty()) throw std::runtime_error(asker.side.skipped);
  return devices[rank ? share_devices(*rank, devices.size()).index : 0];
}

void label_different_devices(Seats& seats) {
  const Seat& first = seats.front();
  for (Seat& seat : seats) {
    if (!seat.is_host() && seat.is_present() && first.is_present() && &seat != &first &&
        !same_hardware(seat.side.device, first.side.device))
      seat.side.labels.push_back("not the device that " + first.side.id + " ran on");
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

std::vector<Device> Seat::devices() {
  if (side.api == "cuda" && !std::filesystem::exists(worker_path(side.api))) {
    side.skipped = "cuport was built without the CUDA Toolkit";
    return {};
  }
  const Answer answer = ask({"devices"});
  std::vector<Device> found;
  for (const Message& line : answer.lines) found.push_back(device_of(line));
  if (answer.ok()) return found;
  side.skipped = answer.message();
  leave();
  return {};
}

void Seat::use(const std::string& ordinal, const Device& device) {
  use_request_ = {"use", {{"device", ordinal}}};
  const Answer answer = ask(use_request_);
  if (!answer.ok()) {
    side.skipped = answer.message();
    return leave();
  }
  side.device = device;
  side.compiler = answer.outcome.text("compiler");
  side.flags = answer.outcome.text("flags");
  side.labels = answer.outcome.texts("label");
  side.environment = environment_of(side.api);
  source_hash = answer.outcome.text("hash");
  find_sensors(*this);
}

Seat Seat::deputy(const Waiting& waiting) const {
  Seat other(side.id, side.api, waiting);
  other.use_request_ = use_request_;
  return other;
}

Answer Seat::open(const Message& request) {
  open_request_ = request;
  return reopen();
}

Answer Seat::reopen() {
  ++opening_;
  if (!worker_.is_running())
    if (Answer answer = ask(use_request_); !answer.ok()) return leave(), answer;
  return ask(*open_request_);
}

void Seat::close() {
  if (is_open()) ask({"close"});
  open_request_.reset();
}

Seats take_seats(std::vector<std::string> apis, const std::optional<Rank>& rank,
                 const Waiting& waiting) {
  Seats seats;
  for (const std::string api : {"cuda", "opencl"})
    for (int copy = 0; copy < std::count(apis.begin(), apis.end(), api); ++copy)
      seats.emplace_back(copy == 0 ? api : api + "-" + std::to_string(copy + 1), api, waiting);

  std::optional<Device> wanted;
  if (!seats.empty() && seats.back().side.api == "cuda") wanted = named_device(rank, waiting);
  for (auto seat = seats.rbegin(); seat != seats.rend(); ++seat) {
    seat_on_device(*seat, wanted, rank);
    if (seat->is_present()) wanted = seat->side.device;
    // CUDA must not go on alone, with a card that was not asked for.
    if (!wanted && is_device_named()) throw std::runtime_error(seat->side.skipped);
  }

  Seat& host = seats.emplace_back("cpu", "cpu", waiting);
  host.is_listed = std::count(apis.begin(), apis.end(), "cpu") > 0;
  host.use("host", host_device());
  if (!host.is_present()) throw std::runtime_error(host.side.skipped);
  if (rank && rank->local_size > 1)
    host.side.labels.push_back("host shared by " + std::to_string(rank->local_size) + " ranks");
  label_different_devices(seats);
  return seats;
}

} // namespace cuport::bench
