// Merges the files of many like cards, and finds the cards that lag.
//
// Each card is set against the fleet's median, case by case. Only each workload's largest size
// counts, because small ones time the host. A held load counts as a workload of its own, so a card
// that is fast until it warms up is found too.
#pragma once

#include "bench/report/comparison.h"

namespace cuport::bench {

// A card is slow if it loses this much, and more than the noise: overall, or on one workload.
constexpr double kSlowOverall = 0.05, kSlowOnOne = 0.10;

enum class Verdict : std::uint8_t { Fine, Shared, Slow, Unmeasured, Faulty };
std::string_view name_of(Verdict verdict);

struct Card {
  const File* file = nullptr;
  std::string place; // "node17, rank 3, 0000:3b:00.0"
  Verdict verdict = Verdict::Fine;
  Ratio overall, at_worst;
  std::string worst_workload;
  std::string throttle; // The driver's reasons, under a held load.
};

struct Fleet {
  std::string device;
  std::vector<Card> cards; // The most worrying first.

  // The typical card, and the worst few that are not fine: those that charts have room for.
  std::vector<const File*> shown() const;
};

// Finds the jobs whose ranks ran different programs of a suite. They are no fleets.
void mark_shares(std::span<File> files);

// The ranks of a job that have like devices are a fleet. So are three or more such cards that ran
// the same command without a launcher. Pointers lead into `files`.
std::vector<Fleet> fleets_of(std::span<const File> files);

// Whole sentences on slow cards, faulty cards and missing ranks.
std::vector<std::string> fleet_findings(std::span<const File> files, std::span<const Fleet> fleets);

} // namespace cuport::bench
