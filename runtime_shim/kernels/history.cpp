#include "runtime_shim/kernels/history.h"

#include "module/source.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/encoding.h"

namespace cuport::runtime {

// A variant with its form as a position among the kernel's.
struct StoredVariant {
  std::size_t form = 0;
  KnownVariant known;
};

void fields(auto& io, support::Is<Trial> auto& trial) {
  io.all(trial.grid_class, trial.times[0], trial.times[1]);
}

void fields(auto& io, support::Is<Specialization> auto& facts) {
  io.all(facts.restricted, facts.aligned, facts.constants, facts.fixes_block, facts.grid[0],
         facts.grid[1], facts.grid[2]);
}

void fields(auto& io, support::Is<StoredVariant> auto& stored) {
  auto& variant = stored.known.variant;
  io.all(stored.form, variant.block[0], variant.block[1], variant.block[2],
         variant.static_dynamic_bytes, variant.unchecked, variant.rebased, variant.register_limit,
         variant.spreads_warps, variant.in_coarse_memory, variant.stack_bytes, variant.bank,
         variant.specialization, stored.known.trials, stored.known.is_unusable);
}

namespace {

// Part of the key. Change it with the fields above, and older entries are never found.
constexpr std::string_view kFormat = "history 4";
// A program that is run at many sizes must not start ever more slowly.
constexpr std::size_t kMostStored = 12;

} // namespace

bool KnownVariant::is_worth_building() const {
  const auto is_lost = [](const Trial& trial) { return trial.winner() == Side::Incumbent; };
  return !is_unusable && (trials.empty() || !std::ranges::all_of(trials, is_lost));
}

Trial& KnownVariant::trial_for(std::size_t blocks) {
  const std::uint32_t grid_class = Trial::class_of(blocks);
  const auto found = std::ranges::find(trials, grid_class, &Trial::grid_class);
  return found != trials.end() ? *found : trials.emplace_back(Trial{.grid_class = grid_class});
}

History::History(const Device& device, const module::Kernel& kernel) : kernel_(kernel) {
  std::string sources;
  for (const module::Form& form : kernel.forms) sources += module::whole_source(kernel.entry, form);
  key_ = cache_key(device.capabilities(), sources, std::string(kFormat));
  const std::optional<CachedProgram> entry = BinaryCache(settings().cache_folder).load(key_);
  saved_ = entry ? entry->binary : support::encode(std::vector<StoredVariant>());
  for (auto& [form, known] : support::decode<std::vector<StoredVariant>>(saved_)) {
    known.variant.form = &kernel.forms.at(form);
    known.is_from_earlier_run = true;
    variants_.push_back(std::move(known));
  }
}

KnownVariant& History::note(const Variant& variant) {
  const auto found = std::ranges::find(variants_, variant, &KnownVariant::variant);
  if (found == variants_.end()) return variants_.emplace_back(KnownVariant{variant});
  variants_.splice(variants_.end(), variants_, found);
  return *found;
}

void History::add_sample(KnownVariant& challenger, Side side, std::size_t blocks, ClEvent launch) {
  ++challenger.trial_for(blocks).under_way[static_cast<std::size_t>(side)];
  under_way_.push_back({&challenger, side, blocks, std::move(launch)});
}

void History::collect_ended() {
  std::erase_if(under_way_, [](const Sample& sample) {
    if (!has_ended(sample.launch)) return false;
    const std::uint64_t start = time_of(sample.launch, CL_PROFILING_COMMAND_START);
    const std::uint64_t end = time_of(sample.launch);
    // Where the driver gives no times, all samples are alike and the incumbent stays.
    const std::uint64_t nanoseconds = start != 0 && end > start ? end - start : 0;
    Trial& trial = sample.challenger->trial_for(sample.blocks);
    const auto side = static_cast<std::size_t>(sample.side);
    trial.times[side].push_back(1 + 1000 * nanoseconds / sample.blocks);
    --trial.under_way[side];
    return true;
  });
}

void History::save() noexcept {
  try {
    if (has_driver()) collect_ended();
    std::vector<StoredVariant> stored;
    for (const KnownVariant& known : variants_)
      stored.push_back(
          {static_cast<std::size_t>(known.variant.form - kernel_.forms.data()), known});
    if (stored.size() > kMostStored) stored.erase(stored.begin(), stored.end() - kMostStored);
    std::string bytes = support::encode(stored);
    if (bytes == saved_) return;
    saved_ = std::move(bytes);
    BinaryCache(settings().cache_folder).store(key_, {saved_});
  } catch (const std::exception& error) {
    trace(error.what());
  }
}

} // namespace cuport::runtime
