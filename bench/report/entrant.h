// A device as one API drives it on one machine, with what it measured in however many files.
//
// A card has one entrant under CUDA and another under OpenCL, and one more for each setting of
// the variables that change what runs. Where an entrant did a task twice, the newer run counts.
#pragma once

#include "bench/report/comparison.h"

#include <functional>

namespace cuport::bench {

// What a rerun replaces: a program on one problem, or one case of a built-in workload.
struct Task {
  std::string workload;
  Pairs problem;
  std::string variant; // This and the launch are empty for a program.
  Pairs launch;

  auto operator<=>(const Task&) const = default;
  std::string particulars() const; // All but the workload: "tiled, size=1024".
};

// One run of a task. Pointers lead into the file.
struct Attempt {
  const File* file = nullptr;
  const Side* side = nullptr;
  std::vector<const Measurement*> rows;
  bool is_program = false;
  std::string source_hash; // Of a program.
  std::string cause;       // What stopped a suite's program.

  // A program's row for that clock, whatever its status. Null if it has none.
  const Measurement* clock(std::string_view name) const;
  // The row that stands for it in the verdict: a program's kernels, or a workload's one case.
  const Measurement* main_row() const { return is_program ? clock(kKernelsClock) : rows[0]; }
  bool has(Status status) const;
  bool is_unchecked() const;
};

struct Entrant {
  std::string name; // Unlike the others'. names.h gives it.
  std::string place;
  Side side;
  std::vector<const File*> files;
  std::vector<const Side*> sides; // One in each of those files.
  std::map<Task, Attempt> attempts;
  std::vector<std::pair<Task, Attempt>> replaced;
  bool competes = true; // Not the host's baselines, nor the lagging cards of a fleet.
  double price = 0;

  std::vector<std::string> hosts() const;
  Pairs settings() const; // Those that set it apart from another entrant on its device.
};

// Files for which `place_of` gives the same text are of one machine. Where it starts with kPool,
// like cards count as one.
constexpr char kPool = '\n';
std::vector<Entrant> gather(const std::vector<const File*>& files,
                            const std::function<std::string(const File&)>& place_of);

// One card under two APIs is one device. One processor under two drivers is two.
bool is_same_device(const Entrant& one, const Entrant& other);

bool is_unchecked_label(std::string_view label);

} // namespace cuport::bench
