// What `cuport verify` asks of the recorder in another process, and how that is passed on.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuport::capture {

struct Settings {
  bool all_launches = false; // Otherwise they are sampled; see sampler.h.
  // Record only the kernels and routines that one of these selects; see names::selects.
  std::vector<std::string> kernels;
  bool reruns = true;
};

// The folder holds a named pipe, and the marks that processes leave there.
struct Channel {
  std::string folder;
  Settings settings;

  std::string pipe() const { return folder + "/pipe"; }
  std::string claim() const { return folder + "/claim"; }   // Made by the process that records.
  std::string others() const { return folder + "/others"; } // Made by any that comes later.

  std::map<std::string, std::string> to_environment() const;
  static std::optional<Channel> from_environment();
};

} // namespace cuport::capture
