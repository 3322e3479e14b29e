#include "bench/machine/nvml.h"

#include "support/shared_library.h"

#include <utility>

namespace cuport::bench {
namespace {

// The values that NVML's interface fixes.
constexpr int kSuccess = 0, kFunctionNotFound = 13;
constexpr int kMultiprocessorClock = 1, kDieTemperature = 0;
constexpr std::pair<unsigned long long, const char*> kThrottleBits[] = {{0x04, "power limit"},
                                                                        {0x08, "hardware slowdown"},
                                                                        {0x60, "temperature"},
                                                                        {0x80, "power brake"}};

// The energy counter moves in steps of up to 0.1 s, which would swamp a shorter interval.
constexpr double kShortestInterval = 0.9;

class Nvml final : public Sensors {
public:
  Nvml(support::SharedLibrary library, double (*seconds)())
      : library_(library), seconds_(seconds) {}
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  // The library stays loaded: CUDA in this process may be using it too.
  ~Nvml() override {
    if (is_started_) call("nvmlShutdown");
  }

  // Returns what went wrong, or nothing.
  std::string open(const std::string& address) {
    if (const int status = call("nvmlInit_v2")) return "NVML did not start: " + describe(status);
    is_started_ = true;
    if (const int status = call("nvmlDeviceGetHandleByPciBusId_v2", address.c_str(), &device_))
      return "NVML has no GPU at " + address + ": " + describe(status);
    return "";
  }

  SensorReading read() override {
    SensorReading reading{read_watts()};
    unsigned value = 0;
    if (call("nvmlDeviceGetClockInfo", device_, kMultiprocessorClock, &value) == kSuccess)
      reading.clock_mhz = value;
    if (call("nvmlDeviceGetTemperature", device_, kDieTemperature, &value) == kSuccess)
      reading.celsius = value;
    unsigned long long reasons = 0;
    if (call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons) != kSuccess &&
        call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons) != kSuccess)
      reasons = 0;
    for (const auto& [bits, name] : kThrottleBits)
      if (reasons & bits) reading.throttling.append(reading.throttling.empty() ? "" : ", ") += name;
    return reading;
  }

  std::string source() const override { return "NVML"; }
  std::string why_no_power() const override {
    return "NVML gives no power for this GPU: " + describe(power_status_);
  }

private:
  struct Count {
    double seconds;
    unsigned long long millijoules;
  };

  // The arguments' types are those of the function's parameters.
  template <class... Arguments> int call(const char* name, Arguments... arguments) const {
    const auto function = library_.find<int(Arguments...)>(name);
    return function ? function(arguments...) : kFunctionNotFound;
  }

  std::string describe(int status) const {
    const auto to_text = library_.find<const char*(int)>("nvmlErrorString");
    const char* const text = to_text ? to_text(status) : nullptr;
    return text ? text : "status " + std::to_string(status);
  }

  std::optional<double> read_watts() {
    Count now{};
    if (call("nvmlDeviceGetTotalEnergyConsumption", device_, &now.millijoules) == kSuccess) {
      now.seconds = seconds_();
      const std::optional<Count> before = std::exchange(last_, now);
      if (before && now.seconds - before->seconds >= kShortestInterval &&
          now.millijoules > before->millijoules)
        return 1e-3 * static_cast<double>(now.millijoules - before->millijoules) /
               (now.seconds - before->seconds);
    }
    unsigned milliwatts = 0;
    power_status_ = call("nvmlDeviceGetPowerUsage", device_, &milliwatts);
    return power_status_ == kSuccess ? std::optional(1e-3 * milliwatts) : std::nullopt;
  }

  support::SharedLibrary library_;
  double (*seconds_)();
  bool is_started_ = false;
  void* device_ = nullptr;
  std::optional<Count> last_;
  int power_status_ = kSuccess;
};

} // namespace

std::unique_ptr<Sensors> open_nvml(const PciAddress& address, const SensorPaths& paths,
                                   std::string& problem) {
  const support::SharedLibrary library(paths.nvml);
  if (!library) {
    problem = "NVML (" + paths.nvml + ") is not installed";
    return nullptr;
  }
  auto nvml = std::make_unique<Nvml>(library, paths.seconds);
  problem = nvml->open(to_string(address));
  if (!problem.empty()) return nullptr;
  return nvml;
}

} // namespace cuport::bench
