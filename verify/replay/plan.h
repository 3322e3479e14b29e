// Ties a recorded launch to the translation: its kernel's types, its variables and its textures.
#pragma once

#include "libraries/routines.h"
#include "verify/compare/layout/launch_layout.h"
#include "verify/names/names.h"
#include "verify/replay/protocol.h"

namespace cuport::replay {

// What a callee of the recording stands for: a translated kernel, or else a routine.
struct Subject {
  std::size_t module = 0;
  const module::Kernel* kernel = nullptr;
  const module::Kernel* edited = nullptr;
  const libraries::Routine* routine = nullptr;
};

// The launch does not fit the translation.
class LaunchMismatch : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Plan {
  compare::Owners owners;
  Place place;
  std::unique_ptr<compare::LaunchLayout> layout;
  compare::Rule rule;
  bool loads_pointers = false;
  std::vector<std::string> unrecorded; // Variables that the kernel names, and the launch lacks.
};

// Throws LaunchMismatch.
Plan plan_launch(const recording::Launch& launch, const Subject& subject,
                 std::span<const module::Module> modules, const names::Matcher& matcher,
                 compare::Owners owners);

} // namespace cuport::replay
