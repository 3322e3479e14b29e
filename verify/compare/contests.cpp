#include "verify/compare/contests.h"

#include <cmath>

namespace cuport::compare {
namespace {

using recording::Candidate;
using recording::Contents;

std::span<const Candidate> candidates_between(const Comparison& comparison, std::uint64_t start,
                                              std::uint64_t end) {
  const std::vector<Candidate>& all = comparison.launch.watch.candidates;
  const auto first = std::ranges::lower_bound(all, start, {}, &Candidate::address);
  return {first, std::ranges::lower_bound(first, all.end(), end, {}, &Candidate::address)};
}

std::span<const Candidate> candidates_in(const Comparison& comparison, const Output& output) {
  const recording::Allocation& allocation = output.region.allocation;
  return candidates_between(comparison, allocation.address, allocation.address + allocation.size);
}

// The scalar of that size at `within` bytes into a candidate, if it lies wholly inside.
std::optional<std::uint64_t> part_of(const Candidate& candidate, std::uint64_t within,
                                     unsigned size) {
  if (within >= 8 || within + size > std::min<unsigned>(candidate.size, 8)) return std::nullopt;
  return candidate.bits << (64 - 8 * (within + size)) >> (64 - 8 * size);
}

bool is_candidate(const Comparison& comparison, const Output& output, const Scalar& scalar,
                  std::uint64_t bits) {
  const std::uint64_t address = output.region.allocation.address + scalar.offset;
  return std::ranges::any_of(
      candidates_between(comparison, address / 8 * 8, address + 1), [&](const Candidate& one) {
        const auto part = part_of(one, address - one.address, scalar.format.size);
        return part && comparison.rule.agree(scalar.format, *part, bits);
      });
}

bool explains_every_order(const Comparison& comparison, const Change& change) {
  const Output& output = *change.output;
  bool explains = true;
  for (const Contents* run : runs_in_any_order(comparison, output))
    output.for_each_difference(output.region.after, *run, [&](const Scalar& scalar) {
      const std::uint64_t first = bits_of(output.region.after, scalar);
      if (!explains || scalar.field != change.sample.field ||
          comparison.rule.agree(scalar.format, first, bits_of(*run, scalar)))
        return;
      explains = is_candidate(comparison, output, scalar, first) &&
                 is_candidate(comparison, output, scalar, bits_of(*run, scalar));
    });
  return explains;
}

std::pair<int, double> rank_of(Format format, std::uint64_t bits) {
  const double value = format.value_of(bits);
  return std::isnan(value) ? std::pair(1, 0.0) : std::pair(0, value);
}

// As many as a second or two of copying allow.
unsigned group_bits_for(const recording::Launch& launch) {
  constexpr double kBytes = 1 << 30;
  double bytes = 1;
  for (const recording::Region& region : launch.regions)
    bytes += static_cast<double>(region.allocation.size);
  return std::clamp(static_cast<int>(std::log2(kBytes / bytes)), 4, 10);
}

// What the groups of threads have stored at one place.
struct Sightings {
  bool has_expected = false, has_got = false;
  double least = HUGE_VAL, greatest = -HUGE_VAL;

  void add(const Rule& rule, const Claim& claim, const Contents& run) {
    const auto& [output, scalar, is_excused] = claim;
    const std::uint64_t bits = bits_of(run, scalar);
    if (bits == bits_of(output->region.before, scalar)) return;
    has_expected |= rule.agree(scalar.format, bits_of(output->region.after, scalar), bits);
    has_got |= rule.agree(scalar.format, bits_of(output->got, scalar), bits);
    least = std::min(least, scalar.format.value_of(bits));
    greatest = std::max(greatest, scalar.format.value_of(bits));
  }
  // A group shows only its own winner, so those that lose everywhere may lie a little outside.
  bool is_near(double value) const {
    return least < greatest && value >= 2 * least - greatest && value <= 2 * greatest - least;
  }
};

} // namespace

void settle_contests(Comparison& comparison, const Changes& changes) {
  for (const auto& [key, change] : changes) {
    if (!explains_every_order(comparison, change)) continue;
    comparison.settled.insert(key);
    Output& output = *change.output;
    bool has_foreign_values = false;
    output.for_each_open([&](const Scalar& scalar) {
      if (scalar.field != key.second) return;
      if (is_candidate(comparison, output, scalar, bits_of(output.got, scalar)))
        output.open.erase(scalar.offset);
      else
        has_foreign_values |=
            is_candidate(comparison, output, scalar, bits_of(output.region.after, scalar));
    });
    if (has_foreign_values)
      comparison.note(output, change.sample,
                      "any thread may win here, but none of the original's stores that value");
    const Place place = output.layout.place_of(change.sample.offset);
    comparison.verdict.dependences.push_back({.parameter = place.parameter,
                                              .field = place.field,
                                              .evidence = {describe(change)},
                                              .is_contested = !has_foreign_values});
  }
}

bool is_only_contested(const Comparison& comparison, const Changes& changes, std::size_t region) {
  return std::ranges::any_of(candidates_in(comparison, comparison.outputs[region]),
                             &Candidate::has_rival) &&
         std::ranges::all_of(changes, [&](const auto& change) {
           return change.first.first != region || comparison.settled.contains(change.first);
         });
}

Pool::Pool(const Comparison& comparison, const Output& output, const Scalar& sample)
    : rule_(comparison.rule), output_(output), format_(sample.format), least_(-HUGE_VAL),
      greatest_(HUGE_VAL) {
  if (!comparison.knows_orders()) return;
  for (const Candidate& one : candidates_in(comparison, output))
    for (unsigned within = 0; const auto part = part_of(one, within, format_.size);
         within += format_.size)
      if (output.scalar_at(one.address - output.region.allocation.address + within).field ==
          sample.field)
        values_.push_back(*part);
  for (const Candidate& one : candidates_between(comparison, 0, 1))
    for (unsigned within = 0; const auto part = part_of(one, within, format_.size);
         within += format_.size)
      values_.push_back(*part);
  const bool has_candidates = !values_.empty();
  Values seen;
  for (const Contents* run : runs_in_any_order(comparison, output)) {
    add_values(seen, output, sample.field, *run, output.region.after);
    add_values(seen, output, sample.field, output.region.after, *run);
  }
  std::ranges::sort(values_, {}, [&](std::uint64_t bits) { return rank_of(format_, bits); });
  // A place may stay as it was.
  Values unwritten;
  for (const Contents* run : runs_in_any_order(comparison, output))
    add_values(unwritten, output, sample.field, output.region.before, *run);
  std::ranges::sort(unwritten);
  is_listed_ =
      has_candidates && !seen.empty() && std::ranges::all_of(seen, [&](std::uint64_t bits) {
        return has(bits) || std::ranges::binary_search(unwritten, bits);
      });

  constexpr std::size_t kFewestForRange = 64;
  if (seen.size() < kFewestForRange || format_.kind == module::TypeKind::Pointer) return;
  const auto [least, greatest] =
      std::ranges::minmax(seen, {}, [&](std::uint64_t bits) { return rank_of(format_, bits); });
  const double width = format_.value_of(greatest) - format_.value_of(least);
  if (!std::isfinite(width)) return;
  least_ = format_.value_of(least) - width;
  greatest_ = format_.value_of(greatest) + width;
}

bool Pool::has(std::uint64_t bits) const {
  const auto rank = [&](std::uint64_t each) { return rank_of(format_, each); };
  auto [first, last] = std::ranges::equal_range(values_, rank(bits), {}, rank);
  if (first != values_.begin()) --first;
  if (last != values_.end()) ++last;
  return std::any_of(first, last,
                     [&](std::uint64_t each) { return rule_.agree(format_, each, bits); });
}

bool Pool::admits(const Scalar& scalar) const {
  const std::uint64_t bits = bits_of(output_.got, scalar);
  if (bits == bits_of(output_.region.before, scalar)) return true;
  const double value = format_.value_of(bits);
  return is_listed_ ? has(bits) : !(value < least_ || value > greatest_);
}

void confirm_writers(Comparison& comparison, std::span<Claim> claims) {
  if (claims.empty()) return;
  const double parts = comparison.separable_parts();
  const unsigned bits = std::min(group_bits_for(comparison.launch),
                                 static_cast<unsigned>(std::ceil(std::log2(parts))));
  const bool is_each_alone = parts <= 1U << bits;
  std::vector<Sightings> sightings(claims.size());
  const auto is_confirmed = [](const Sightings& seen) { return seen.has_expected && seen.has_got; };
  for (unsigned group = 0; group < 1U << bits && !std::ranges::all_of(sightings, is_confirmed);
       ++group) {
    const auto state =
        comparison.runner.run({Build::Split, Split::group(group, bits, !is_each_alone)});
    if (!state) return;
    for (std::size_t i = 0; i < claims.size(); ++i)
      sightings[i].add(comparison.rule, claims[i], (*state)[claims[i].output->index]);
  }
  const bool is_complete = is_each_alone && !comparison.layout.memory().synchronizes;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    auto& [output, scalar, is_excused] = claims[i];
    const Sightings& seen = sightings[i];
    // What builds on another thread's store may be in range, and yet be no thread's own.
    is_excused = is_confirmed(seen) || (!is_complete && !scalar.has(module::Use::kContended) &&
                                        seen.is_near(value_of(output->got, scalar)) &&
                                        seen.is_near(value_of(output->region.after, scalar)));
    if (is_confirmed(seen))
      output->open.erase(scalar.offset);
    else if (is_excused)
      output->leave_out(scalar.offset);
  }
}

} // namespace cuport::compare
