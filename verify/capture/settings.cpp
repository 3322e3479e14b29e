#include "verify/capture/settings.h"

#include <cstdlib>
#include <sstream>

namespace cuport::capture {
namespace {

// Private to one release: `cuport` sets them for a recorder of its own toolkit.
constexpr const char* kFolder = "CUPORT_RECORDER_FOLDER";
constexpr const char* kAll = "CUPORT_RECORDER_ALL";
constexpr const char* kReruns = "CUPORT_RECORDER_RERUNS";
constexpr const char* kKernels = "CUPORT_RECORDER_KERNELS";

std::string value_of(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

} // namespace

std::map<std::string, std::string> Channel::to_environment() const {
  std::string kernels;
  for (const std::string& pattern : settings.kernels) kernels += pattern + '\n';
  return {{kFolder, folder},
          {kAll, settings.all_launches ? "1" : "0"},
          {kReruns, settings.reruns ? "1" : "0"},
          {kKernels, kernels}};
}

std::optional<Channel> Channel::from_environment() {
  Channel channel = {value_of(kFolder),
                     {.all_launches = value_of(kAll) == "1", .reruns = value_of(kReruns) == "1"}};
  if (channel.folder.empty()) return std::nullopt;
  std::istringstream kernels(value_of(kKernels));
  for (std::string pattern; std::getline(kernels, pattern);)
    channel.settings.kernels.push_back(pattern);
  return channel;
}

} // namespace cuport::capture
