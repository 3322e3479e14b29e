// Picks which launches of one kernel to record, so that checking a long run costs little.
//
// It takes the first launches, the first of each new shape, the first with each value of a flag,
// and beyond those ever fewer: of 10,000 small launches about 1,000, and of 10,000 large ones
// under 10. The choice depends on the launches alone, never on time, so two runs pick the same
// ones.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

namespace cuport::capture {

class Sampler {
public:
  // Call for every launch. `shape` is a hash of its grid, its block and the like.
  bool wants(std::uint64_t shape, std::span<const std::span<const std::byte>> arguments = {});
  // What the launch just taken has cost, in bytes or their equivalent.
  void charge(std::uint64_t cost);

private:
  // Says yes to the first events, and then to those at growing distances.
  struct Series {
    std::uint64_t count = 0, last_taken = 0;
    bool step(bool is_early, bool is_costly);
  };

  bool has_new_flag(std::span<const std::span<const std::byte>> arguments);

  std::vector<std::unordered_set<std::uint32_t>> values_; // The first few of each argument.
  Series launches_, new_shapes_;
  std::unordered_set<std::uint64_t> shapes_;
  std::uint64_t spent_ = 0;
  bool is_costly_ = false;
};

} // namespace cuport::capture
