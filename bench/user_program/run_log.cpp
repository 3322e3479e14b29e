#include "bench/user_program/run_log.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace cuport::bench {
namespace {

using Fields = std::vector<std::string_view>;

Fields split(std::string_view text, char separator) {
  Fields parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

template <class T> bool add_to(T& sum, std::string_view digits) {
  T value = 0;
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, value);
  sum += value;
  return result.ec == std::errc() && result.ptr == end;
}

bool read_total(const Fields& fields, timing::Totals& totals) {
  const auto kind = std::ranges::find(timing::kKindNames, fields[0]);
  if (kind == timing::kKindNames.end() || fields.size() < 6) return false;
  timing::Total& total = totals[{static_cast<timing::Kind>(kind - timing::kKindNames.begin()),
                                 std::string(fields[1])}];
  for (std::size_t index = 6; index < fields.size(); ++index) total.labels.emplace(fields[index]);
  return add_to(total.calls, fields[2]) && add_to(total.nanoseconds, fields[3]) &&
         add_to(total.shapes, fields[4]) && add_to(total.build_nanoseconds, fields[5]);
}

bool read_device(const Fields& fields, Device& device) {
  std::uint16_t processors = 0;
  std::uint64_t bytes = 0, version = 0;
  if (fields.size() != 7 || !add_to(processors, fields[4]) || !add_to(bytes, fields[5]) ||
      !add_to(version, fields[6]))
    return false;
  device = cuda_device(fields[1], fields[2], fields[3], processors, bytes, version);
  return true;
}

} // namespace

Device cuda_device(std::string_view name, std::string_view uuid, std::string_view address,
                   int processors, std::uint64_t bytes, std::uint64_t version) {
  Device device = {.name = std::string(name),
                   .kind = "gpu",
                   .platform = "CUDA",
                   .driver =
                       std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10),
                   .uuid = std::string(uuid),
                   .pci = std::string(address),
                   .processors = processors,
                   .memory_bytes = static_cast<double>(bytes)};
  for (char& each : device.pci)
    each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  return device;
}

bool RunLog::has_work() const {
  return std::ranges::any_of(totals, [](const auto& each) { return each.second.calls > 0; });
}

std::set<std::string> RunLog::labels() const {
  const auto rest = totals.find({timing::Kind::Transfers, ""});
  return rest == totals.end() ? std::set<std::string>() : rest->second.labels;
}

RunLog parse_run_log(std::string_view text) {
  RunLog log;
  int ends = 0;
  for (const std::string_view line : split(text, '\n')) {
    const Fields fields = split(line, '\t');
    if (line.empty() || !log.problem.empty()) continue;
    if (std::string(line) + '\n' == timing::kBegin)
      ++log.processes;
    else if (line == "end")
      ++ends;
    else if (fields[0] == "problem" && fields.size() > 1 && !fields[1].empty())
      log.problem = fields[1];
    else if (!(fields[0] == "device" ? read_device(fields, log.device)
                                     : read_total(fields, log.totals)))
      log.problem = "its times cannot be read; build it again with this release of cuport";
  }
  if (log.problem.empty() && ends != log.processes)
    log.problem = "it ended without calling exit or returning from main, so its times were lost";
  return log;
}

} // namespace cuport::bench
