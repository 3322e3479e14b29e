#include "verify/capture/recorder.h"

#include "verify/capture/reach.h"
#include "verify/capture/sampler.h"
#include "verify/capture/settings.h"
#include "verify/names/names.h"
#include "verify/recording/writer.h"

#include <algorithm>
#include <cstring>
#include <deque>

namespace cuport::capture {
namespace {

using namespace recording;

struct Account {
  Tally tally;
  bool is_selected = true;
  Sampler sampler;

  void count_unrecordable(const std::string& reason) {
    if (tally.unrecordable++ == 0) tally.reason = reason;
  }
};

std::uint64_t shape_of(const Call& call, const BlasRoutine* routine) {
  const auto& [grid, block, shared_bytes, cooperative] = call.configuration;
  std::vector<std::uint64_t> words = {grid[0],  grid[1],  grid[2],      block[0],
                                      block[1], block[2], shared_bytes, cooperative};
  for (std::size_t i = 0; routine && i < call.arguments.size(); ++i)
    if (routine->parameters[i].role == BlasRole::Value)
      words.push_back(Hash::of(call.arguments[i]).low);
  return Hash::of(std::as_bytes(std::span(words))).low;
}

// On a CPU, running a thread takes about as long as copying this many bytes.
std::uint64_t cost_of(const Launch& launch) {
  double cost = 64;
  for (int axis = 0; axis < 3; ++axis)
    cost *= 1.0 * launch.configuration.grid[axis] * launch.configuration.block[axis];
  for (const Region& region : launch.regions) cost += region.allocation.size;
  return std::min(cost, 1e15);
}

// Scalars in ordinary host memory become small allocations. Those that overlap become one.
void add_host_scalars(const Launch& launch, const BlasRoutine& routine,
                      std::vector<Allocation>& allocations) {
  std::vector<const void*> arguments;
  for (const Bytes& argument : launch.arguments) arguments.push_back(argument.data());
  std::map<std::uint64_t, std::uint64_t> ends;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (routine.parameters[i].role != BlasRole::Scalar) continue;
    std::uint64_t address;
    std::memcpy(&address, arguments[i], sizeof address);
    const auto holds_it = [&](const Allocation& a) { return address - a.address < a.size; };
    if (address == 0 || std::ranges::any_of(allocations, holds_it)) continue;
    const std::uint64_t element = size_of_data_type(routine.data_type(i, arguments.data()));
    ends[address] = std::max(ends[address], address + element * routine.parameters[i].count);
  }
  Allocation* last = nullptr;
  for (const auto& [address, end] : ends) {
    if (!last || address >= last->address + last->size)
      last = &allocations.emplace_back(Allocation{MemoryKind::Host, address});
    last->size = std::max(last->size, end - last->address);
  }
}

void add_marks(const std::vector<Mark>& marks, std::vector<Region>& regions) {
  const auto end_of = [](const Region& r) { return r.allocation.address + r.allocation.size; };
  for (const auto& [kind, address, size] : marks)
    for (auto region = std::ranges::upper_bound(regions, address, {}, end_of);
         region != regions.end() && region->allocation.address < address + size; ++region) {
      const std::uint64_t start = std::max(address, region->allocation.address);
      region->marks.push_back({kind, start - region->allocation.address,
                               std::min(address + size, end_of(*region)) - start});
    }
}

} // namespace

struct Recorder::State {
  Settings settings;
  Writer::Send send;
  std::recursive_mutex mutex;
  std::optional<Writer> writer;
  std::deque<Account> accounts;
  std::map<const Callee*, Account*> account_of;
  std::map<const BlasRoutine*, CalleePointer> routines;
  std::uint64_t launches = 0;
  End end;
  bool is_finished = false;

  // The header waits for the first launch, since only then is the device known.
  Writer& stream(Device* device = nullptr) {
    if (!writer) writer.emplace(Header{device ? device->describe() : Reference{}}, send);
    return *writer;
  }

  void fail(const std::string& failure) {
    if (!end.failure.empty() || is_finished) return;
    end.failure = failure;
    stream().announce_failure(failure);
  }

  void note(const std::string& text) {
    if (std::ranges::count(end.notes, text) == 0) end.notes.push_back(text);
  }

  Account& count(const CalleePointer& callee) {
    Account*& account = account_of[callee.get()];
    if (!account) {
      const auto selects = [&](const auto& text) { return names::selects(text, callee->symbol); };
      account = &accounts.emplace_back(Account{
          {callee}, settings.kernels.empty() || std::ranges::any_of(settings.kernels, selects)});
    }
    ++launches;
    ++account->tally.seen;
    if (!account->is_selected) ++account->tally.filtered_out;
    return *account;
  }

  // Runs a step of recording the account's latest launch, and counts that if the step fails.
  bool attempt(Account& account, const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const Unrecordable& error) {
      account.count_unrecordable(error.what());
    } catch (const std::exception& error) {
      const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error);
      const std::string what = is_memory ? "the recorder ran out of memory" : error.what();
      account.count_unrecordable(what);
      fail(what + ", at launch " + std::to_string(account.tally.seen) + " of '" +
           names::display_name(account.tally.callee->symbol) + "'");
    }
    return false;
  }

  Capture begin(Device& device, const Call& call, const BlasRoutine* routine, BlasState blas);
};

struct Capture::State {
  Recorder::State& recorder;
  Device& device;
  Account& account;
  Snapshots snapshots;
  Launch launch;

  void restore(Contents Region::* moment) {
    for (const Region& region : launch.regions)
      snapshots.restore(region.allocation, region.*moment);
  }

  void run_again(const std::vector<Rerun>& reruns) {
    for (const Rerun& rerun : reruns) {
      restore(&Region::before);
      snapshots.expect_changes();
      try {
        rerun.run();
      } catch (const Unrecordable&) {
        continue;
      }
      device.synchronize();
      for (Region& region : launch.regions) snapshots.take_rerun(region, rerun.what.variation);
      launch.reruns.push_back(rerun.what);
    }
    restore(&Region::after);
  }

  void finish(const Findings& findings) {
    device.synchronize();
    for (Region& region : launch.regions) region.after = snapshots.take(region.allocation);
    if (recorder.settings.reruns && !findings.reruns.empty()) run_again(findings.reruns);
    add_marks(findings.marks, launch.regions);
    launch.evidence = findings.evidence;
    recorder.stream().add(launch);
    ++account.tally.recorded;
    account.sampler.charge(cost_of(launch));
  }
};

Capture::Capture(std::unique_lock<std::recursive_mutex> turn) : turn_(std::move(turn)) {}
Capture::Capture(Capture&&) noexcept = default;
Capture::~Capture() { abandon("the launch failed in the original"); }

void Capture::finish(const Findings& findings) {
  const auto state = std::move(state_);
  if (state && !state->recorder.is_finished)
    state->recorder.attempt(state->account, [&] { state->finish(findings); });
}

void Capture::abandon(const std::string& reason) {
  const auto state = std::move(state_);
  if (!state || state->recorder.is_finished) return;
  state->account.count_unrecordable(reason);
  state->recorder.stream().announce({}, 0);
}

void Capture::retract(const std::string& error) {
  const auto state = std::move(state_);
  if (!state || state->recorder.is_finished) return;
  --state->account.tally.seen;
  state->recorder.note("the original was refused a launch of '" +
                       names::display_name(state->launch.callee->symbol) + "', with " + error);
  state->recorder.stream().announce({}, 0);
}

Capture Recorder::State::begin(Device& device, const Call& call, const BlasRoutine* routine,
                               BlasState blas) {
  Capture capture{std::unique_lock(mutex)};
  if (is_finished) return capture;
  Account& account = count(call.callee);
  const bool is_wanted = account.is_selected &&
                         (settings.all_launches || account.sampler.wants(shape_of(call, routine)));
  if (account.is_selected && !is_wanted) ++account.tally.sampled_out;
  if (!is_wanted) {
    stream(&device);
    return capture;
  }
  attempt(account, [&] {
    Writer& writer = stream(&device);
    std::unique_ptr<Capture::State> state(
        new Capture::State{*this,
                           device,
                           account,
                           Snapshots(device),
                           {call.callee, account.tally.seen, launches, call.configuration, blas}});
    Launch& launch = state->launch;
    for (const auto bytes : call.arguments)
      launch.arguments.emplace_back(bytes.begin(), bytes.end());
    device.synchronize();
    Inventory inventory = device.inventory(*call.callee, launch.arguments);
    if (routine && !blas.scalars_on_device)
      add_host_scalars(launch, *routine, inventory.allocations);
    add_reachable(launch, std::move(inventory), state->snapshots);
    writer.announce(call.callee->symbol, launch.ordinal);
    capture.state_ = std::move(state);
  });
  return capture;
}

Recorder::Recorder(const Settings& settings, Writer::Send send)
    : state_(new State{settings, std::move(send)}) {}
Recorder::~Recorder() = default;

Capture Recorder::begin(Device& device, const Call& call) {
  return state_->begin(device, call, nullptr, {});
}

Capture Recorder::begin(Device& device, const BlasRoutine& routine, const void* const* arguments,
                        const BlasState& state) {
  const auto turn = take_turn();
  CalleePointer& callee = state_->routines[&routine];
  if (!callee) callee = std::make_shared<Callee>(Callee{CalleeKind::Blas, routine.symbol});
  Call call = {callee};
  for (const BlasParameter& parameter : routine.parameters)
    call.arguments.emplace_back(static_cast<const std::byte*>(*arguments++), parameter.size);
  return state_->begin(device, call, &routine, state);
}

void Recorder::skip(Device& device, const CalleePointer& callee, const std::string& reason) {
  const auto turn = take_turn();
  if (state_->is_finished) return;
  state_->stream(&device);
  if (Account& account = state_->count(callee); account.is_selected)
    account.count_unrecordable(reason);
}

std::unique_lock<std::recursive_mutex> Recorder::take_turn() {
  return std::unique_lock(state_->mutex);
}

void Recorder::note(const std::string& text) {
  const auto turn = take_turn();
  state_->note(text);
}

void Recorder::fail(const std::string& failure) {
  const auto turn = take_turn();
  state_->fail(failure);
}

void Recorder::finish() {
  const auto turn = take_turn();
  if (state_->is_finished || !state_->writer) return;
  for (Account& account : state_->accounts) {
    const Tally& t = account.tally;
    if (t.recorded + t.sampled_out + t.filtered_out + t.unrecordable < t.seen) {
      account.count_unrecordable("the original exited during the launch");
      state_->fail("the original exited during launch " + std::to_string(t.seen) + " of '" +
                   names::display_name(t.callee->symbol) + "'");
    }
    if (t.seen > 0) state_->end.tallies.push_back(t);
  }
  state_->is_finished = true;
  state_->writer->finish(state_->end);
}

} // namespace cuport::capture
