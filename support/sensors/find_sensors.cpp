#include "support/sensors/find_sensors.h"

#include "support/sensors/nvml.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>
#include <utility>
#include <vector>

namespace cuport::support {
namespace {

namespace fs = std::filesystem;

// Sorted, and empty if there is no such folder.
std::vector<fs::path> entries(const fs::path& folder, const std::string& prefix) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
    if (at->path().filename().string().starts_with(prefix)) found.push_back(at->path());
  std::sort(found.begin(), found.end());
  return found;
}

std::string read_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::optional<double> read_number(const fs::path& file, double scale = 1) {
  double value = 0;
  if (!(std::ifstream(file) >> value)) return std::nullopt;
  return value * scale;
}

// Each line is a level, as in "1: 1600Mhz *".
std::optional<double> highest_level(const fs::path& file) {
  std::optional<double> highest;
  std::ifstream lines(file);
  for (std::string level, rest; lines >> level; std::getline(lines, rest))
    if (double megahertz = 0; lines >> megahertz) highest = std::max(highest, {megahertz});
  return highest;
}

std::string why_unreadable(const fs::path& file) {
  errno = 0;
  std::ifstream stream(file);
  stream.get();
  const int error = errno;
  return "cannot read " + file.string() + ": " +
         (error == EACCES ? "only root may"
          : error != 0    ? std::strerror(error)
                          : "no number in it");
}

// Turns counters of microjoules into the mean power between two readings.
class EnergyMeter {
public:
  struct Counter {
    fs::path file;
    double range; // Where it wraps to zero, or 0 if that is not known.
    double last = 0;
  };

  explicit EnergyMeter(double (*seconds)()) : seconds_(seconds) {}

  void add(Counter counter) { counters_.push_back(std::move(counter)); }
  bool is_empty() const { return counters_.empty(); }
  const std::string& problem() const { return problem_; }

  std::optional<double> watts() {
    const double now = seconds_();
    const std::optional<double> before = std::exchange(time_, std::nullopt);
    double microjoules = 0;
    bool is_known = before && now > *before;
    for (Counter& counter : counters_) {
      const std::optional<double> count = read_number(counter.file);
      if (!count) {
        problem_ = why_unreadable(counter.file);
        return std::nullopt;
      }
      const double step = *count - std::exchange(counter.last, *count);
      is_known = is_known && step + counter.range >= 0;
      microjoules += step < 0 ? step + counter.range : step;
    }
    time_ = now;
    // Virtual machines offer counters that stand still.
    if (is_known && microjoules > 0) return 1e-6 * microjoules / (now - *before);
    problem_ =
        is_known ? "the energy counter does not advance" : "the energy counter needs two readings";
    return std::nullopt;
  }

  std::optional<double> watts_now() const {
    if (is_empty()) return std::nullopt;
    EnergyMeter apart = *this;
    apart.watts();
    if (!apart.time_) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return apart.watts();
  }

private:
  double (*seconds_)();
  std::vector<Counter> counters_;
  std::optional<double> time_;
  std::string problem_;
};

class Mean {
public:
  void add(std::optional<double> value) {
    total_ += value.value_or(0);
    count_ += value ? 1 : 0;
  }
  // Starts the next one.
  std::optional<double> take() {
    const Mean taken = std::exchange(*this, {});
    return taken.count_ > 0 ? std::optional(taken.total_ / taken.count_) : std::nullopt;
  }

private:
  double total_ = 0, count_ = 0;
};

// An MI250 or MI250X is two GPUs. The first gives the power of both, and the second none.
bool shares_its_socket(const fs::path& card) {
  const std::string model = read_word(card / "device");
  return read_word(card / "vendor") == "0x1002" && (model == "0x7408" || model == "0x740c");
}

// The kernel's interface, which AMD's and Intel's GPU drivers fill.
class Hwmon final : public Sensors {
public:
  Hwmon(const fs::path& card, fs::path folder, const SensorPaths& paths)
      : card_(card), folder_(std::move(folder)), energy_(paths.seconds),
        is_half_(shares_its_socket(card)) {
    std::error_code error;
    if (fs::exists(folder_ / "energy1_input", error)) energy_.add({folder_ / "energy1_input", 0});
  }

  void sample() override {
    watts_.add(draw());
    clock_mhz_.add(ask(Quantity::CoreMegahertz));
    celsius_.add(ask(Quantity::Celsius));
    is_sampled_ = true;
  }

  SensorReading read() override {
    if (!is_sampled_) sample();
    is_sampled_ = false;
    SensorReading reading{watts_.take(), clock_mhz_.take(), celsius_.take()};
    if (const auto counted = energy_.is_empty() ? std::nullopt : energy_.watts())
      reading.watts = counted;
    if (is_half_) socket_watts_ = std::exchange(reading.watts, std::nullopt);
    return reading;
  }

  std::optional<double> ask(Quantity quantity) override {
    using enum Quantity;
    if (is_half_ && (quantity == Watts || quantity == MostWatts || quantity == Joules))
      return std::nullopt;
    switch (quantity) {
    case Watts: return draw() ? draw() : energy_.watts_now();
    case MostWatts: return first_of({"power1_cap", "power1_max"}, 1e-6);
    case Joules: return first_of({"energy1_input"}, 1e-6);
    case Celsius: return first_of({"temp1_input", "temp2_input"}, 1e-3);
    case CoreMegahertz: return first_of({"freq1_input"}, 1e-6);
    case MostCoreMegahertz: return highest_level(card_ / "pp_dpm_sclk");
    case MemoryMegahertz: return first_of({"freq2_input"}, 1e-6);
    case MostMemoryMegahertz: return highest_level(card_ / "pp_dpm_mclk");
    case TotalBytes: return read_number(card_ / "mem_info_vram_total");
    case FreeBytes: {
      const auto total = ask(TotalBytes), used = read_number(card_ / "mem_info_vram_used");
      return total && used ? std::optional(*total - *used) : std::nullopt;
    }
    case BusyPercent: return read_number(card_ / "gpu_busy_percent");
    case MemoryBusyPercent: return read_number(card_ / "mem_busy_percent");
    case FanPercent: return read_number(folder_ / "pwm1", 100.0 / 255);
    default: return std::nullopt;
    }
  }

  std::string source() const override { return "hwmon"; }
  std::string why_no_power() const override {
    if (is_half_) {
      return "this GPU is half of an MI250, whose one sensor covers both halves" +
             (socket_watts_ ? " (" + std::to_string(std::lround(*socket_watts_)) + " W)" : "");
    }
    return energy_.is_empty() ? why_unreadable(folder_ / "power1_average") : energy_.problem();
  }

private:
  std::optional<double> draw() const { return first_of({"power1_average", "power1_input"}, 1e-6); }

  std::optional<double> first_of(std::initializer_list<const char*> files, double scale) const {
    for (const char* file : files)
      if (const auto value = read_number(folder_ / file, scale); value > 0) return value;
    return std::nullopt;
  }

  fs::path card_, folder_;
  EnergyMeter energy_;
  bool is_half_, is_sampled_ = false;
  Mean watts_, clock_mhz_, celsius_;
  std::optional<double> socket_watts_;
};

class Processor final : public Sensors {
public:
  explicit Processor(const SensorPaths& paths) : sysfs_(paths.sysfs), energy_(paths.seconds) {
    // AMD's processors use this name too. Zones that are not packages overlap those that are.
    for (const fs::path& zone : entries(sysfs_ / "class/powercap", "intel-rapl:"))
      if (read_word(zone / "name").starts_with("package"))
        energy_.add({zone / "energy_uj", read_number(zone / "max_energy_range_uj").value_or(0)});
  }

  SensorReading read() override {
    return {energy_.is_empty() ? std::nullopt : energy_.watts(), ask(Quantity::CoreMegahertz),
            temperature()};
  }

  std::optional<double> ask(Quantity quantity) override {
    const auto bytes = [](int pages) { return 1.0 * sysconf(pages) * getpagesize(); };
    switch (quantity) {
    case Quantity::Watts: return energy_.watts_now();
    case Quantity::Celsius: return temperature();
    case Quantity::CoreMegahertz: return mean_clock("scaling_cur_freq");
    case Quantity::MostCoreMegahertz: return mean_clock("cpuinfo_max_freq");
    case Quantity::TotalBytes: return bytes(_SC_PHYS_PAGES);
    case Quantity::FreeBytes: return bytes(_SC_AVPHYS_PAGES);
    default: return std::nullopt;
    }
  }

  std::string source() const override { return energy_.is_empty() ? "" : "RAPL"; }
  std::string why_no_power() const override {
    return energy_.is_empty() ? "this machine has no RAPL counters" : energy_.problem();
  }

private:
  std::optional<double> mean_clock(const char* file) const {
    Mean mhz;
    for (const fs::path& policy : entries(sysfs_ / "devices/system/cpu/cpufreq", "policy"))
      mhz.add(read_number(policy / file, 1e-3));
    return mhz.take();
  }

  // Of the hottest package.
  std::optional<double> temperature() const {
    std::optional<double> hottest;
    for (const fs::path& chip : entries(sysfs_ / "class/hwmon", "hwmon"))
      if (const std::string name = read_word(chip / "name");
          name == "coretemp" || name == "k10temp")
        hottest = std::max(hottest, read_number(chip / "temp1_input", 1e-3));
    return hottest;
  }

  fs::path sysfs_;
  EnergyMeter energy_;
};

class NoSensors final : public Sensors {
public:
  explicit NoSensors(std::string reason) : reason_(std::move(reason)) {}
  SensorReading read() override { return {}; }
  std::string source() const override { return ""; }
  std::string why_no_power() const override { return reason_; }

private:
  std::string reason_;
};

} // namespace

std::unique_ptr<Sensors> gpu_sensors(const PciAddress& address, const SensorPaths& paths) {
  // The host bridge has this address. Guessing among the cards could give another one's power.
  if (address.domain == 0 && address.bus == 0 && address.device == 0)
    return std::make_unique<NoSensors>("the driver gives no PCI address for this device");
  const fs::path card = fs::path(paths.sysfs) / "bus/pci/devices" / to_string(address);
  if (const std::vector<fs::path> chips = entries(card / "hwmon", "hwmon"); !chips.empty())
    return std::make_unique<Hwmon>(card, chips.front(), paths);
  std::string problem;
  if (auto nvml = open_nvml(address, paths, problem)) return nvml;
  return std::make_unique<NoSensors>(to_string(address) + " has no hwmon, and " + problem);
}

std::unique_ptr<Sensors> cpu_sensors(const SensorPaths& paths) {
  return std::make_unique<Processor>(paths);
}

} // namespace cuport::support
