#include "verify/capture/sampler.h"

#include <algorithm>
#include <cstring>

namespace cuport::capture {
namespace {

constexpr std::uint64_t kFirstLaunches = 1000;
constexpr std::uint64_t kBudgetForFirst = std::uint64_t{256} << 20;
constexpr std::uint64_t kCostly = std::uint64_t{32} << 20;
constexpr std::uint64_t kFirstShapes = 64, kFirstCostlyShapes = 8;
constexpr std::size_t kFlagValues = 16, kCostlyFlagValues = 3;
constexpr std::size_t kMostShapes = 1 << 16;

} // namespace

// The gaps are odd, so that a loop over two buffers is seen in both of its phases.
bool Sampler::Series::step(bool is_early, bool is_costly) {
  const std::uint64_t gap = (is_costly ? 3 * last_taken : last_taken / 4) | 1;
  if (++count < last_taken + gap && !is_early) return false;
  last_taken = count;
  return true;
}

// A small argument that takes few values often chooses what the kernel does, as on the last step.
bool Sampler::has_new_flag(std::span<const std::span<const std::byte>> arguments) {
  values_.resize(std::max(values_.size(), arguments.size()));
  bool is_new = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::uint32_t value = 0;
    if (arguments[i].size() > sizeof value ||
        values_[i].size() >= (is_costly_ ? kCostlyFlagValues : kFlagValues))
      continue;
    std::memcpy(&value, arguments[i].data(), arguments[i].size());
    is_new |= values_[i].insert(value).second;
  }
  return is_new;
}

bool Sampler::wants(std::uint64_t shape, std::span<const std::span<const std::byte>> arguments) {
  const bool is_flagged = has_new_flag(arguments);
  const bool is_due =
      launches_.step(launches_.count < kFirstLaunches && spent_ < kBudgetForFirst, is_costly_) ||
      is_flagged;
  if (shapes_.size() == kMostShapes || !shapes_.insert(shape).second) return is_due;
  const std::uint64_t first_shapes = is_costly_ ? kFirstCostlyShapes : kFirstShapes;
  return new_shapes_.step(new_shapes_.count < first_shapes, is_costly_) || is_due;
}

void Sampler::charge(std::uint64_t cost) {
  spent_ += cost;
  is_costly_ = cost >= kCostly;
}

} // namespace cuport::capture
