#include "verify/compare/races.h"

#include "verify/compare/contests.h"

namespace cuport::compare {
namespace {

using module::Use;
using recording::RaceKind;
using recording::RaceScope;

class RaceJudge {
public:
  RaceJudge(Comparison& comparison, const Changes& changes)
      : comparison_(comparison), changes_(changes) {}

  void run() {
    for (const recording::Race& race : comparison_.launch.watch.races) {
      if (!may_decide(race)) continue;
      has_suspect_ = true;
      has_harmful_ |= !is_claim(race);
      went_astray_ |= race.went_astray;
    }
    std::vector<std::string> effects;
    bool is_decided = false;
    for (const auto& [key, change] : changes_) {
      if (comparison_.settled.contains(key) || !is_raced_for(change)) continue;
      comparison_.settled.insert(key);
      effects.push_back(describe(change));
      if (went_astray_ || differs_here(change)) is_decided = true;
    }
    for (const recording::Race& race : comparison_.launch.watch.races) {
      // Volatile accesses are how threads signal, so they are a race only to blame for something.
      if (race.is_volatile && !(may_decide(race) && !effects.empty())) continue;
      if (is_part_of_another(race)) continue;
      Race found = described(race);
      if (may_decide(race)) {
        found.evidence = effects;
        found.changes_results = is_decided;
      }
      add_race(comparison_.verdict.races, std::move(found));
    }
  }

private:
  bool may_decide(const recording::Race& race) const {
    return race.kind == RaceKind::StoreAndLoad && !(race.is_volatile && comparison_.has_atomics());
  }

  // A bare update races in every way, and one report will do.
  bool is_part_of_another(const recording::Race& race) const {
    return race.kind != RaceKind::StoreAndLoad &&
           std::ranges::any_of(comparison_.launch.watch.races, [&](const recording::Race& other) {
             return other.kind == RaceKind::StoreAndLoad && !other.is_volatile &&
                    other.store == race.store && other.other == race.other;
           });
  }

  // As in `if (!seen[v]) seen[v] = true`, which at worst lets two threads do the same work.
  bool is_claim(const recording::Race& race) const {
    const auto region = region_at(comparison_.launch, race.address, false);
    return region && is_only_contested(comparison_, changes_, *region);
  }

  bool is_raced_for(const Change& change) const {
    const Scalar& sample = change.sample;
    if (!has_suspect_) return false;
    constexpr double kMostTolerances = 20;
    if (sample.has(Use::kSummed) && sample.format.is_real() &&
        change.share <= kMostTolerances * comparison_.rule.usual_relative(sample.format))
      return false;
    if (!sample.has(Use::kSlot | Use::kOrdered | Use::kAtomic)) return true;
    if (!has_harmful_) return false;
    return !sample.has(Use::kSlot | Use::kOrdered) ||
           !(change.is_permutation || Pool(comparison_, *change.output, sample).is_listed());
  }

  // In either of two runs, since a device that runs threads at once may win the race by luck.
  bool differs_here(const Change& change) {
    const Output& output = *change.output;
    bool differs = false;
    const auto look_at = [&](const recording::Contents& run) {
      output.for_each_difference(output.region.after, run, [&](const Scalar& scalar) {
        differs |= scalar.field == change.sample.field &&
                   !output.left_out.contains(scalar.offset) &&
                   !comparison_.rule.agree(scalar.format, bits_of(output.region.after, scalar),
                                           bits_of(run, scalar));
      });
    };
    look_at(output.got);
    if (differs || comparison_.runner.is_edited()) return differs;
    if (const State* again = comparison_.baseline()) look_at((*again)[output.index]);
    return differs;
  }

  Race described(const recording::Race& race) const {
    Race found{.kind = race.kind,
               .scope = race.scope,
               .array = race.shared_name,
               .is_shared = race.address == 0,
               .store = race.store,
               .other = race.other};
    if (const auto region = region_at(comparison_.launch, race.address, true)) {
      const Output& output = comparison_.outputs[*region];
      found.array = output.layout.place_of(race.address - output.region.allocation.address).field;
    }
    return found;
  }

  Comparison& comparison_;
  const Changes& changes_;
  bool has_suspect_ = false, has_harmful_ = false, went_astray_ = false;
};

} // namespace

void judge_races(Comparison& comparison, const Changes& changes) {
  RaceJudge(comparison, changes).run();
}

Race race_in_source(const Comparison& comparison, const Output& output, const Scalar& sample) {
  const bool is_update = sample.has(Use::kContended);
  const std::uint32_t store = is_update ? sample.line : sample.store_line;
  const std::uint32_t other = is_update || sample.load_line == 0 ? store : sample.load_line;
  const bool is_one_block = comparison.launch.configuration.grid == std::array{1U, 1U, 1U};
  return {.kind = sample.has(Use::kLoaded) ? RaceKind::StoreAndLoad : RaceKind::Stores,
          .scope = is_one_block ? RaceScope::Block : RaceScope::Grid,
          .array = output.layout.place_of(sample.offset).field,
          .store = line_name(store),
          .other = line_name(other)};
}

void add_race(std::vector<Race>& races, Race race) {
  constexpr std::size_t kMost = 64;
  const auto same = std::ranges::find_if(races, [&](const Race& known) {
    return std::tie(known.kind, known.array, known.store, known.other) ==
           std::tie(race.kind, race.array, race.store, race.other);
  });
  if (same == races.end()) {
    if (races.size() < kMost || (race.changes_results && races.size() < 2 * kMost))
      races.push_back(std::move(race));
    return;
  }
  same->scope = std::max(same->scope, race.scope);
  if (race.changes_results > same->changes_results || same->evidence.empty())
    same->evidence = std::move(race.evidence);
  same->changes_results |= race.changes_results;
}

std::string Race::remedy() const {
  if (kind == RaceKind::Lockstep) return "put __syncwarp() between them";
  if (kind == RaceKind::Stores)
    return "if it matters which value wins, give each thread its own place or choose with "
           "atomicMax";
  if (scope == RaceScope::Grid)
    return "update it with an atomic, store into a second array, or end the kernel between them";
  return store == other ? "update it with an atomic, or load first and store after __syncthreads()"
                        : "put __syncthreads() between them";
}

} // namespace cuport::compare
