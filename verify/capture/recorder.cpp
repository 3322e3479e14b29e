#include "verify/capture/recorder.h"

#include "verify/capture/private_copy.h"
#include "verify/capture/reach.h"
#include "verify/capture/sampler.h"
#include "verify/capture/settings.h"
#include "verify/names/names.h"
#include "verify/recording/time_limit.h"
#include "verify/recording/writer.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <filesystem>

namespace cuport::capture {
namespace {

using namespace recording;
using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Account {
  Tally tally;
  bool is_selected = true;
  Sampler sampler;

  void count_unrecordable(const std::string& reason) {
    if (tally.unrecordable++ == 0) tally.reason = reason;
  }
};

std::uint64_t shape_of(const Call& call, const libraries::Routine* routine) {
  const auto& [grid, block, shared_bytes, cooperative] = call.configuration;
  std::vector<std::uint64_t> words = {grid[0],  grid[1],  grid[2],      block[0],
                                      block[1], block[2], shared_bytes, cooperative};
  for (std::size_t i = 0; routine && i < call.arguments.size(); ++i)
    if (!routine->operands[i].is_pointer()) words.push_back(Hash::of(call.arguments[i]).low);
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
void add_host_scalars(const Launch& launch, const libraries::Routine& routine,
                      bool scalars_on_device, Inventory& inventory) {
  std::vector<Allocation>& allocations = inventory.allocations;
  std::vector<const void*> arguments;
  for (const Bytes& argument : launch.arguments) arguments.push_back(argument.data());
  std::map<std::uint64_t, std::uint64_t> ends;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const libraries::Operand& operand = routine.operands[i];
    if (operand.role != libraries::Role::Scalar || (scalars_on_device && !operand.is_on_host))
      continue;
    std::uint64_t address;
    std::memcpy(&address, arguments[i], sizeof address);
    const auto holds_it = [&](const Allocation& a) { return address - a.address < a.size; };
    if (address == 0 || std::ranges::any_of(allocations, holds_it)) continue;
    if (inventory.heap.between && !inventory.heap.between(address, address).empty()) continue;
    const std::uint64_t element =
        libraries::size_of_data_type(routine.data_type(operand, arguments.data()));
    ends[address] = std::max(ends[address], address + element * operand.count);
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
  std::map<const libraries::Routine*, CalleePointer> routines;
  std::uint64_t launches = 0;
  End end;
  bool is_finished = false;

  bool is_gpu = false;
  format::Status status; // As it was last announced.
  Clock::time_point announced_at;
  // In seconds: the longest recorded launch, and what those since the last one may still need.
  double slowest = 0, backlog = 0;

  // The header waits for the first launch, since only then is the device known.
  Writer& stream(Device* device = nullptr) {
    if (writer) return *writer;
    std::error_code ignored;
    const Header header = {device ? device->describe() : Reference{},
                           {std::filesystem::read_symlink("/proc/self/exe", ignored)}};
    is_gpu = header.reference.kind == ReferenceKind::Cuda;
    return writer.emplace(header, send);
  }

  double limit_for(const Configuration& configuration, std::span<const Region> regions = {}) const {
    return settings.seconds != 0 ? settings.seconds
                                 : usual_time_limit(configuration, regions, is_gpu ? 1000 : 1);
  }

  void announce(const Launch* running = nullptr, double seconds = 0) {
    status.running = running ? running->callee->symbol : "";
    status.ordinal = running ? running->ordinal : 0;
    status.failure = end.failure;
    status.seconds = static_cast<std::uint32_t>(std::min(seconds, 1e9));
    announced_at = Clock::now();
    stream().announce(status);
  }

  // The CPU reference stops a kernel itself, by processor time, of which it may get little.
  void announce_run(const Launch& launch) {
    announce(&launch, limit_for(launch.configuration, launch.regions) * (is_gpu ? 1 : 10));
  }

  // Shows that the program is getting on, though nothing is recorded.
  void pass_over(double limit) {
    constexpr double kInterval = 0.25;
    if (is_gpu) backlog += 2 * slowest + (limit - limit_for({}));
    if (seconds_since(announced_at) > kInterval || limit + backlog > 2.0 * status.seconds)
      announce(nullptr, limit + backlog);
  }

  void wait_for_backlog(Device& device, const Launch& launch) {
    const double seconds = std::exchange(backlog, 0);
    if (seconds > 0) announce(&launch, limit_for({}) + seconds);
    device.synchronize();
    if (seconds > 0) announce();
  }

  void fail(const std::string& failure) {
    if (!end.failure.empty() || is_finished) return;
    end.failure = failure;
    if (writer) announce();
  }

  void limit_rest_of_run(std::uint32_t seconds) {
    if (is_finished || (status.seconds_left != 0 && status.seconds_left <= seconds)) return;
    status.seconds_left = seconds;
    announce();
  }

  void fault(const std::string& failure) {
    constexpr std::uint32_t kSecondsToEnd = 5;
    fail(failure);
    limit_rest_of_run(kSecondsToEnd);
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
      announce();
    } catch (const std::exception& error) {
      const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error);
      const std::string what = is_memory ? "the recorder ran out of memory" : error.what();
      account.count_unrecordable(what);
      fault(what + ", at launch " + std::to_string(account.tally.seen) + " of '" +
            names::display_name(account.tally.callee->symbol) + "'");
    }
    return false;
  }

  void begin(Capture& capture, Device& device, const Call& call, const libraries::Routine* routine,
             BlasState blas);
};

struct Capture::State {
  Recorder::State& recorder;
  Device& device;
  Account& account;
  Snapshots snapshots;
  Launch launch;
  Clock::time_point start;

  void note_printed(const Findings& findings, Variation variation) {
    auto texts = findings.printed ? findings.printed() : std::nullopt;
    if (texts && (launch.printed.empty() || launch.printed[0].texts != *texts))
      launch.printed.push_back({variation, std::move(*texts)});
  }

  void run_from_before(const std::function<void()>& run) {
    for (const Region& region : launch.regions) snapshots.restore(region.allocation, region.before);
    snapshots.expect_changes();
    recorder.announce_run(launch);
    run();
    device.synchronize();
  }

  void run_again(const Findings& findings) {
    for (const Rerun& rerun : findings.reruns) {
      try {
        run_from_before(rerun.run);
      } catch (const Unrecordable&) {
        continue;
      }
      for (Region& region : launch.regions) snapshots.take_rerun(region, rerun.what.variation);
      launch.reruns.push_back(rerun.what);
      if (!launch.printed.empty()) note_printed(findings, rerun.what.variation);
    }
  }

  // The first run's result may hold a host thread's writes, so a run on the copy takes its place.
  void run_on(PrivateCopy& copy, const Findings& findings) {
    snapshots.switch_to(copy);
    run_from_before(findings.repeat);
    for (Region& region : launch.regions) region.after = snapshots.take(region.allocation);
    launch.printed.clear();
    note_printed(findings, Variation::Repeat);
    run_again(findings);
  }

  // The program goes on from what the first run left.
  void gather_evidence(const Findings& findings) {
    PrivateCopy copy(device, launch.regions);
    std::vector<std::pair<Allocation, Contents>> own;
    for (const Region& region : launch.regions)
      if (!copy.holds(region.allocation)) own.emplace_back(region.allocation, region.after);
    const auto put_back = [&] {
      for (const auto& [allocation, contents] : own) snapshots.restore(allocation, contents);
    };
    if (!copy.is_needed()) {
      if (!findings.reruns.empty()) run_again(findings);
      return put_back();
    }
    if (!findings.redirect) return require_quiet_host(copy);
    copy.allocate();
    const auto has_moved = [&](const Texture& t) { return copy.moved(t.address) != t.address; };
    if (std::ranges::any_of(launch.textures, has_moved) || !findings.redirect(copy))
      return require_quiet_host(copy);
    std::exception_ptr failure;
    try {
      copy.fill();
      run_on(copy, findings);
    } catch (const Unrecordable&) {
      failure = std::current_exception();
    }
    snapshots.switch_to(device);
    put_back();
    if (failure) std::rethrow_exception(failure);
  }

  // A write shows only if it comes between two looks. So memory that has been written once is
  // never trusted again, and the reader is told, for the launches that it already has.
  void require_quiet_host(const PrivateCopy& copy) {
    std::vector<std::uint64_t>& written = recorder.status.host_written;
    for (const Region& region : launch.regions) {
      if (!copy.holds(region.allocation)) continue;
      const std::uint64_t address = launch.exposed.emplace_back(region.allocation.address);
      if (std::ranges::count(written, address) == 0 &&
          snapshots.take(region.allocation) != region.after)
        written.push_back(address);
    }
    if (std::ranges::find_first_of(launch.exposed, written) != launch.exposed.end())
      throw Unrecordable(kHostWasWriting);
  }

  void finish(const Findings& findings) {
    device.synchronize();
    recorder.slowest = std::max(recorder.slowest, seconds_since(start));
    for (Region& region : launch.regions) region.after = snapshots.take(region.allocation);
    note_printed(findings, Variation::Repeat);
    if (recorder.settings.reruns)
      gather_evidence(findings);
    else
      require_quiet_host(PrivateCopy(device, launch.regions));
    add_marks(findings.marks, launch.regions);
    launch.evidence = findings.evidence;
    if (findings.watch) launch.watch = *findings.watch;
    recorder.stream().add(launch);
    ++account.tally.recorded;
    account.sampler.charge(cost_of(launch));
  }
};

Capture::Capture(Recorder& recorder, CalleePointer callee)
    : recorder_(&recorder), callee_(std::move(callee)), lock_(recorder.exclude_others()) {}
Capture::Capture(Capture&&) noexcept = default;
Capture::~Capture() { abandon("the launch failed in the original"); }

std::vector<Allocation> Capture::reachable() const {
  std::vector<Allocation> allocations;
  if (state_)
    for (const Region& region : state_->launch.regions) allocations.push_back(region.allocation);
  return allocations;
}

void Capture::finish(const Findings& findings) {
  const auto state = std::move(state_);
  if (state && !state->recorder.is_finished)
    state->recorder.attempt(state->account, [&] { state->finish(findings); });
}

void Capture::abandon(const std::string& reason) {
  const auto state = std::move(state_);
  if (!state || state->recorder.is_finished) return;
  state->account.count_unrecordable(reason);
  state->recorder.announce();
}

void Capture::retract(const std::string& error) {
  abandon("the launch failed in the original");
  recorder_->fail("the original was refused a launch of '" + names::display_name(callee_->symbol) +
                  "', with " + error);
}

void Recorder::State::begin(Capture& capture, Device& device, const Call& call,
                            const libraries::Routine* routine, BlasState blas) {
  if (is_finished) return;
  stream(&device);
  Account& account = count(call.callee);
  const bool is_wanted =
      account.is_selected &&
      (settings.all_launches || account.sampler.wants(shape_of(call, routine), call.arguments));
  if (account.is_selected && !is_wanted) ++account.tally.sampled_out;
  capture.seconds_ = limit_for(call.configuration);
  if (!is_wanted) return pass_over(capture.seconds_);
  attempt(account, [&] {
    std::unique_ptr<Capture::State> state(
        new Capture::State{*this,
                           device,
                           account,
                           Snapshots(device),
                           {call.callee, account.tally.seen, launches, call.configuration, blas}});
    Launch& launch = state->launch;
    for (const auto bytes : call.arguments)
      launch.arguments.emplace_back(bytes.begin(), bytes.end());
    wait_for_backlog(device, launch);
    Inventory inventory = device.inventory(*call.callee, launch.arguments);
    if (routine) add_host_scalars(launch, *routine, blas.scalars_on_device, inventory);
    add_reachable(launch, std::move(inventory), state->snapshots);
    announce_run(launch);
    capture.seconds_ = limit_for(call.configuration, launch.regions);
    state->start = Clock::now();
    capture.state_ = std::move(state);
  });
}

Recorder::Recorder(const Settings& settings, Writer::Send send)
    : state_(new State{settings, std::move(send)}) {}
Recorder::~Recorder() = default;

Capture Recorder::begin(Device& device, const Call& call) {
  Capture capture(*this, call.callee);
  state_->begin(capture, device, call, nullptr, {});
  return capture;
}

Capture Recorder::begin(Device& device, const libraries::Routine& routine,
                        const void* const* arguments, const BlasState& state) {
  const auto lock = exclude_others();
  CalleePointer& callee = state_->routines[&routine];
  if (!callee)
    callee = std::make_shared<Callee>(Callee{CalleeKind::Blas, std::string(routine.symbol)});
  Call call = {callee};
  for (const libraries::Operand& operand : routine.operands)
    call.arguments.emplace_back(static_cast<const std::byte*>(*arguments++), operand.size);
  Capture capture(*this, callee);
  state_->begin(capture, device, call, &routine, state);
  return capture;
}

void Recorder::skip(Device& device, const CalleePointer& callee, const std::string& reason) {
  const auto lock = exclude_others();
  if (state_->is_finished) return;
  state_->stream(&device);
  if (Account& account = state_->count(callee); account.is_selected)
    account.count_unrecordable(reason);
  state_->pass_over(state_->limit_for({}));
}

std::unique_lock<std::recursive_mutex> Recorder::exclude_others() {
  return std::unique_lock(state_->mutex);
}

void Recorder::note(const std::string& text) {
  const auto lock = exclude_others();
  if (std::ranges::count(state_->end.notes, text) == 0) state_->end.notes.push_back(text);
}

void Recorder::fail(const std::string& failure) {
  const auto lock = exclude_others();
  state_->fail(failure);
}

void Recorder::fault(const std::string& failure) {
  const auto lock = exclude_others();
  state_->fault(failure);
}

void Recorder::limit_rest_of_run() {
  const auto lock = exclude_others();
  state_->limit_rest_of_run(static_cast<std::uint32_t>(state_->limit_for({})));
}

void Recorder::finish() {
  const auto lock = exclude_others();
  if (state_->is_finished || (!state_->writer && state_->end.failure.empty())) return;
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
  state_->end.host_written = state_->status.host_written;
  state_->stream().finish(state_->end);
}

} // namespace cuport::capture
