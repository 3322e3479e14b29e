// What the report takes from the JSON of `cuport verify`, which verify/report_json.cpp writes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuport::bench {

struct Verified {
  struct Race {
    bool changes_results = false;
    bool operator==(const Race&) const = default;
  };
  struct Kernel {
    std::string name, file;
    std::string status; // "match", "differs", "unchecked" and so on.
    std::string obstacle;
    std::int64_t launches = 0;
    std::vector<Race> races;
    bool operator==(const Kernel&) const = default;
  };
  struct Original {
    std::vector<std::string> command;
    bool operator==(const Original&) const = default;
  };

  std::string result; // "ok", "differs" or "incomplete".
  std::string device;
  Original original;
  std::vector<Kernel> kernels;
  std::vector<std::string> problems;

  bool operator==(const Verified&) const = default;
};

} // namespace cuport::bench
