#include "bench/machine/host.h"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <fstream>

namespace cuport::bench {
namespace {

// What follows the colon in the first line that starts with `name`.
std::string field_of(const char* file, std::string_view name) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    const std::size_t value = line.find_first_not_of(" \t", line.find(':') + 1);
    if (line.starts_with(name) && value != std::string::npos) return line.substr(value);
  }
  return {};
}

// Zero for a file that is missing or says "max".
double number_in(const std::string& file, int position = 0) {
  std::ifstream stream(file);
  double number = 0;
  while (position-- >= 0) stream >> number;
  return stream ? std::max(number, 0.0) : 0;
}

// Of this process's control group and of those above it, whose limits hold too.
std::vector<std::string> control_folders() {
  std::string path = field_of("/proc/self/cgroup", "0:");
  path.erase(0, path.find('/'));
  std::vector<std::string> folders = {"/sys/fs/cgroup"};
  for (; path.size() > 1; path.erase(path.rfind('/'))) folders.push_back(folders.front() + path);
  return folders;
}

void lower_to(double& value, double limit) {
  if (limit > 0 && std::isfinite(limit)) value = std::min(value, limit);
}

double installed_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

} // namespace

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int usable_processors() {
  auto count = static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
  if (cpu_set_t set; sched_getaffinity(0, sizeof set, &set) == 0) lower_to(count, CPU_COUNT(&set));
  for (const std::string& folder : control_folders())
    lower_to(count, number_in(folder + "/cpu.max") / number_in(folder + "/cpu.max", 1));
  lower_to(count, number_in("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") /
                      number_in("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  return std::max(static_cast<int>(count), 1);
}

double usable_memory_bytes() {
  double bytes = installed_bytes();
  lower_to(bytes, 1024 * std::strtod(field_of("/proc/meminfo", "MemAvailable").c_str(), nullptr));
  for (const std::string& folder : control_folders())
    lower_to(bytes, number_in(folder + "/memory.max"));
  lower_to(bytes, number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
  return bytes;
}

Device host_device() {
  const std::string model = field_of("/proc/cpuinfo", "model name");
  return {.name = model.empty() ? "unknown processor" : model,
          .kind = "cpu",
          .processors = usable_processors(),
          .memory_bytes = installed_bytes()};
}

std::string uuid_text(const void* bytes) {
  std::string text;
  for (int index = 0; index < 16; ++index) {
    const unsigned byte = static_cast<const unsigned char*>(bytes)[index];
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text.find_first_not_of('0') == std::string::npos ? "" : text;
}

Results start_results(std::vector<std::string> command) {
  const std::time_t now = std::time(nullptr);
  std::tm parts = {};
  char started[32] = "";
  std::strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
  utsname names = {};
  uname(&names);
  return {.cuport = CUPORT_VERSION,
          .started = started,
          .host = names.nodename,
          .system = std::string(names.sysname) + " " + names.release + " " + names.machine,
          .command = std::move(command)};
}

} // namespace cuport::bench
