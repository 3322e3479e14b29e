// What runs of a program have learnt about one kernel on one device: the variants that launches
// asked for, and how the optional ones fared in their trials.
//
// It is kept in the kernel cache, so the next run can build those variants at its start. It only
// steers: a launch works out what it needs from its own arguments, whatever is noted here.
#pragma once

#include "runtime_shim/device/device.h"
#include "runtime_shim/kernels/trial.h"
#include "runtime_shim/kernels/variant.h"

#include <list>

namespace cuport::runtime {

struct KnownVariant {
  Variant variant;
  std::vector<Trial> trials; // None if a launch cannot do without it.
  bool is_unusable = false;
  bool is_from_earlier_run = false;

  bool is_worth_building() const;
  Trial& trial_for(std::size_t blocks);
};

class History {
public:
  History(const Device& device, const module::Kernel& kernel);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History() { save(); }

  const std::list<KnownVariant>& variants() const { return variants_; }
  // Adds it if it is new. The result lives as long as the history.
  KnownVariant& note(const Variant& variant);

  // The launch's time joins the trial when it has ended.
  void add_sample(KnownVariant& challenger, Side side, std::size_t blocks, ClEvent launch);
  void collect_ended();

  void save() noexcept;

private:
  struct Sample {
    KnownVariant* challenger;
    Side side;
    std::size_t blocks;
    ClEvent launch;
  };

  const module::Kernel& kernel_;
  std::string key_, saved_;
  std::list<KnownVariant> variants_; // The oldest first.
  std::vector<Sample> under_way_;
};

} // namespace cuport::runtime
