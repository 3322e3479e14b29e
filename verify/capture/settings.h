// What `cuport verify` asks of the recorder in another process, and how that is passed on.
#pragma once

#include "support/descriptor.h"

#include <cstdint>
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
  std::uint32_t seconds = 0; // For a launch of the original, and between two. 0 for the defaults.
};

// Each process that launches connects to a socket, and sends a recording of its own. The socket has
// an abstract name, so it needs no room on any disk.
struct Channel {
  std::string name;
  Settings settings;

  // Throw std::system_error.
  support::Descriptor listen() const;
  support::Descriptor connect() const;

  std::map<std::string, std::string> to_environment() const;
  static std::optional<Channel> from_environment();
};

} // namespace cuport::capture
