#include "verify/compare/comparison.h"

namespace cuport::compare {
namespace {

bool has_use_with(const module::MemoryUse& memory, std::uint32_t facts) {
  return std::ranges::any_of(memory.views, [&](const module::View& view) {
    return std::ranges::any_of(
        view.uses, [&](const module::Use& use) { return (use.facts & facts) == facts; });
  });
}

} // namespace

bool varies_order(const recording::Rerun& rerun) {
  return rerun.variation == recording::Variation::Repeat ||
         rerun.variation == recording::Variation::ThreadOrder;
}

std::string counted_values(std::uint64_t count) {
  return std::to_string(count) + (count == 1 ? " value" : " values");
}

std::string line_name(std::uint32_t line) {
  return line != 0 ? "line " + std::to_string(line) : "the kernel";
}

bool Comparison::is_sum(const Output& output, const Scalar& scalar) const {
  using module::Use;
  return scalar.format.is_real() &&
         ((scalar.has(Use::kSummed) && !scalar.has(Use::kSlot | Use::kOrdered)) ||
          sums.contains({output.index, scalar.field}));
}

bool Comparison::has_atomics() const { return has_use_with(layout.memory(), module::Use::kAtomic); }

bool Comparison::may_have_locks() const {
  return has_use_with(layout.memory(), module::Use::kAtomic | module::Use::kOrdered);
}

bool Comparison::knows_orders() const {
  return launch.watch.coverage == recording::Coverage::Independent ||
         was_rerun(recording::Variation::ThreadOrder);
}

double Comparison::separable_parts() const {
  const recording::Configuration& shape = launch.configuration;
  double parts = 1;
  for (std::size_t axis = 0; axis < 3; ++axis)
    parts *= static_cast<double>(shape.grid[axis]) *
             (layout.memory().synchronizes ? 1 : shape.block[axis]);
  return std::max(parts, 1.0);
}

} // namespace cuport::compare
