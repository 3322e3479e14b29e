#include "support/sensors/nvml.h"

#include "support/shared_library.h"

#include <utility>

namespace cuport::support {
namespace {

// The values that NVML's interface fixes.
constexpr int kSuccess = 0, kFunctionNotFound = 13;
constexpr int kMultiprocessorClock = 1, kMemoryClock = 2, kDieTemperature = 0;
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
    SensorReading reading{read_watts(), ask(Quantity::CoreMegahertz), ask(Quantity::Celsius)};
    unsigned long long reasons = 0;
    if (call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons) != kSuccess &&
        call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons) != kSuccess)
      reasons = 0;
    for (const auto& [bits, name] : kThrottleBits)
      if (reasons & bits) reading.throttling.append(reading.throttling.empty() ? "" : ", ") += name;
    return reading;
  }

  std::optional<double> ask(Quantity quantity) override {
    using enum Quantity;
    switch (quantity) {
    case Watts: return number("nvmlDeviceGetPowerUsage", 1e-3);
    case MostWatts: return number("nvmlDeviceGetPowerManagementLimit", 1e-3);
    case Joules: return part<unsigned long long, 1>(0, "nvmlDeviceGetTotalEnergyConsumption", 1e-3);
    case Celsius: return number("nvmlDeviceGetTemperature", 1, kDieTemperature);
    case CoreMegahertz: return number("nvmlDeviceGetClockInfo", 1, kMultiprocessorClock);
    case MostCoreMegahertz: return number("nvmlDeviceGetMaxClockInfo", 1, kMultiprocessorClock);
    case MemoryMegahertz: return number("nvmlDeviceGetClockInfo", 1, kMemoryClock);
    case MostMemoryMegahertz: return number("nvmlDeviceGetMaxClockInfo", 1, kMemoryClock);
    case MemoryBusBits: return number("nvmlDeviceGetMemoryBusWidth", 1);
    case TotalBytes: return part<unsigned long long, 3>(0, "nvmlDeviceGetMemoryInfo", 1);
    case FreeBytes: return part<unsigned long long, 3>(1, "nvmlDeviceGetMemoryInfo", 1);
    case BusyPercent: return part<unsigned, 2>(0, "nvmlDeviceGetUtilizationRates", 1);
    case MemoryBusyPercent: return part<unsigned, 2>(1, "nvmlDeviceGetUtilizationRates", 1);
    case FanPercent: return number("nvmlDeviceGetFanSpeed", 1);
    }
    return std::nullopt;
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

  // One field of an answer that has kFields of one type.
  template <class T, int kFields>
  std::optional<double> part(int field, const char* name, double scale, auto... which) const {
    T fields[kFields] = {};
    if (call(name, device_, which..., &fields[0]) != kSuccess) return std::nullopt;
    return scale * static_cast<double>(fields[field]);
  }

  std::optional<double> number(const char* name, double scale, auto... which) const {
    return part<unsigned, 1>(0, name, scale, which...);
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

} // namespace cuport::support
