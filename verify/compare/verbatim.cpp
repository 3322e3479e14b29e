#include "verify/compare/verbatim.h"

#include <cmath>
#include <unordered_set>

namespace cuport::compare {
namespace {

// As arithmetic makes them: quiet, with no other bit of the fraction set or, on a GPU, with all.
bool is_usual_nan(Format format, std::uint64_t bits) {
  const std::uint64_t quiet = std::uint64_t{1} << (format.fraction_bits() - 1);
  const std::uint64_t payload = bits & (2 * quiet - 1), sign = bits >> (8 * format.size - 1);
  return std::isnan(format.value_of(bits)) &&
         (payload == quiet || (payload == 2 * quiet - 1 && sign == 0));
}

} // namespace

bool may_be_bits(const Rule& rule, const Scalar& scalar, std::uint64_t expected,
                 std::uint64_t got) {
  using module::Use;
  const Format format = scalar.format;
  if (format.kind != module::TypeKind::Float || !scalar.has(Use::kCopied | Use::kFromInteger) ||
      rule.asked.relative || rule.asked.absolute != 0 || scalar.has(Use::kSummed))
    return false;
  if (format.is_normal(expected)) return is_verbatim(scalar) || scalar.has(Use::kFromInteger);
  return format.value_of(expected) != format.value_of(got) &&
         !(is_usual_nan(format, expected) && is_usual_nan(format, got));
}

void accept_new_values(Comparison& comparison) {
  const auto for_each_doubt = [&](const auto& look) {
    for (Output& output : comparison.outputs)
      output.for_each_open([&](const Scalar& scalar) {
        const std::uint64_t expected = bits_of(output.region.after, scalar);
        if (!scalar.has(module::Use::kFromInteger) &&
            comparison.rule.agree(scalar.format, expected, bits_of(output.got, scalar)))
          look(output, scalar, static_cast<std::uint32_t>(expected));
      });
  };
  // The lower half of a double tells it well enough.
  std::unordered_set<std::uint32_t> unseen;
  for_each_doubt([&](Output&, const Scalar&, std::uint32_t word) { unseen.insert(word); });
  for (const Output& output : comparison.outputs)
    for (std::uint64_t at = 0; at + 4 <= output.region.allocation.size && !unseen.empty(); at += 4)
      unseen.erase(bits_at(output.region.before, at, 4));
  for_each_doubt([&](Output& output, const Scalar& scalar, std::uint32_t word) {
    if (unseen.contains(word)) output.open.erase(scalar.offset);
  });
}

} // namespace cuport::compare
