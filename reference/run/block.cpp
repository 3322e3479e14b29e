#include "reference/run/block.h"

#include <cuport/log_format.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>

namespace cuport::reference {
namespace {

namespace fibers = boost::context::detail;
using cuport_abi::Exchange;

constexpr unsigned kPollsInSlice = 64;
constexpr unsigned kSlicesToStarve = 2048;
constexpr unsigned kPausesInPhase = 4;
constexpr std::size_t kPoisonedMargin = 1024;
// The addresses of shared and private memory are as arbitrary as what it holds at first.
constexpr std::size_t kPoisonedShift = 4096;

template <class Action> void each_lane(Lanes lanes, const Action& action) {
  for (; lanes != 0; lanes &= lanes - 1) action(static_cast<unsigned>(std::countr_zero(lanes)));
}

template <class Test> Lanes lanes_where(Lanes among, const Thread* lanes, const Test& test) {
  Lanes found = 0;
  each_lane(among, [&](unsigned lane) { found |= Lanes{test(lanes[lane])} << lane; });
  return found;
}

std::vector<unsigned> in_order(std::size_t count, Order order) {
  std::vector<unsigned> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (order == Order::Reverse) std::ranges::reverse(numbers);
  // Unlike std::shuffle, this is the same with every C++ library. It leaves no number in its place.
  std::minstd_rand random(count);
  for (std::size_t last = count - 1; order == Order::Interleaved && last > 0; --last)
    std::swap(numbers[last], numbers[random() % last]);
  return numbers;
}

std::string name_of(const char* what, const unsigned* index) {
  return std::string(what) + " (" + std::to_string(index[0]) + ", " + std::to_string(index[1]) +
         ", " + std::to_string(index[2]) + ")";
}

// `group` is all that take part. A lane that is not among them gives zero.
void exchange_values(Thread* lanes, Lanes group) {
  const Thread& first = lanes[std::countr_zero(group)];
  const Lanes members = group & first.mask;
  const auto give = [&](const auto& result_of) {
    each_lane(group, [&](unsigned lane) { lanes[lane].result = result_of(lanes[lane]); });
  };
  if (first.kind == Exchange::Shuffle) {
    give([&](const Thread& to) {
      return group >> to.from_lane & 1 ? lanes[to.from_lane].value : 0;
    });
  } else if (first.kind == Exchange::Ballot) {
    const Lanes yes = lanes_where(members, lanes, [](const Thread& t) { return t.value != 0; });
    give([&](const Thread&) { return yes; });
  } else if (first.kind == Exchange::Match) {
    give([&](const Thread& to) {
      return lanes_where(members, lanes, [&](const Thread& t) { return t.value == to.value; });
    });
  }
}

} // namespace

Block::Block(const Launch& launch, const Schedule& schedule, Workspace& workspace, Escape& escape)
    : launch_(launch), workspace_(workspace), escape_(escape), observer_(schedule.observer),
      was_asked_in_step_(schedule.in_step),
      pauses_(schedule.order == Order::Interleaved ? kPausesInPhase : 0),
      // Times must differ between schedules, since no two devices agree on them.
      tick_(1021 + 1024 * static_cast<unsigned>(schedule.order) + schedule.poison),
      threads_(std::size_t{launch.block[0]} * launch.block[1] * launch.block[2]),
      warps_((threads_.size() + 31) / 32), warp_order_(in_order(warps_.size(), schedule.order)),
      lane_order_(in_order(32, schedule.order)) {
  const std::size_t static_bytes = (launch.kernel->shared_bytes + 127) / 128 * 128;
  shared_bytes_ = static_bytes + launch.dynamic_shared;
  std::ranges::copy(launch.block, facts_.size);
  std::ranges::copy(launch.grid, facts_.grid_size);
  facts_.poison = 0x0101010101010101ULL * schedule.poison;
  facts_.unfused = schedule.unfused ? 1 : 0;
  facts_.shared = reinterpret_cast<unsigned char*>(workspace.take_shared(shared_bytes_)) + shift();
  facts_.dynamic_shared = facts_.shared + static_bytes;
  facts_.log = reinterpret_cast<unsigned char*>(schedule.log);
  facts_.variables = launch.variables;

  const auto [width, height, depth] = launch.block;
  for (unsigned rank = 0; rank < threads_.size(); ++rank)
    threads_[rank] = {{{rank % width, rank / width % height, rank / width / height}, rank, &facts_},
                      this,
                      &warps_[rank / 32],
                      Lanes{1} << rank % 32};
}

std::size_t Block::shift() const { return facts_.poison != 0 ? kPoisonedShift : 0; }

void Block::start(const Triple& index) {
  if (is_observed()) first_number_ = observer_->begin_block(32 * warps_.size());
  facts_.in_step = is_in_step() || is_observed() ? 1 : 0;
  std::ranges::copy(index, facts_.index);
  std::memset(facts_.shared - kPoisonedMargin, static_cast<int>(facts_.poison & 0xFF),
              shared_bytes_ + 2 * kPoisonedMargin);
  std::ranges::fill(warps_, Warp{.living = ~Lanes{0}});
  warps_.back().living >>= 32 * warps_.size() - threads_.size();
  living_ = threads_.size();
  named_barriers_ = {};
}

Block::State Block::run() {
  has_progressed_ = false;
  for (Warp& warp : warps_) warp.ready = std::exchange(warp.paused, 0);
  for (;; release_barrier()) {
    for (const unsigned warp : warp_order_) run_warp(warps_[warp]);
    if (living_ == 0) return State::Ended;
    if (at_barrier_ < living_) break;
  }
  if (std::ranges::none_of(warps_, &Warp::paused)) return State::Deadlocked;
  return has_progressed_ ? State::Paused : State::Spinning;
}

void Block::run_warp(Warp& warp) {
  while (Thread* thread = next_to_start(warp)) {
    thread->stack = workspace_.take_stack();
    thread->fiber = fibers::make_fcontext(thread->stack - shift(),
                                          workspace_.stack_bytes() - shift(), fiber_main);
    resume(*thread);
  }
  do {
    due_ = std::exchange(warp.ready, 0);
    lane_cursor_ = 0;
    while (Thread* thread = next_due(warp)) resume(*thread);
  } while (release_exchanges(warp) || release_position(warp));
}

Thread* Block::next_due(Warp& warp) {
  if (due_ == 0) return nullptr;
  while (!(due_ >> lane_order_[lane_cursor_] & 1)) ++lane_cursor_;
  due_ &= ~(Lanes{1} << lane_order_[lane_cursor_]);
  return &lanes_of(warp)[lane_order_[lane_cursor_++]];
}

Thread* Block::next_to_start(Warp& warp) {
  while (warp.started < 32) {
    const unsigned lane = lane_order_[warp.started++];
    if (!(warp.living >> lane & 1)) continue;
    Thread& thread = lanes_of(warp)[lane];
    thread.pauses_left = pauses_;
    thread.polls = thread.repeats = thread.clock_reads = 0;
    return &thread;
  }
  return nullptr;
}

void Block::fiber_main(fibers::transfer_t from) {
  Block& block = *static_cast<Block*>(from.data);
  *block.left_ = from.fctx;
  for (Thread* thread = block.running_;;) {
    block.launch_.kernel->run(block.launch_.arguments, thread);
    Thread* next = block.next_to_start(*thread->warp);
    if (!next) block.exit(*thread);
    block.retire(*thread);
    next->stack = thread->stack;
    block.running_ = thread = next;
  }
}

void Block::retire(Thread& thread) {
  thread.warp->living &= ~thread.lane_bit;
  --living_;
  has_progressed_ = true;
}

void Block::exit(Thread& thread) {
  retire(thread);
  switch_fibers(thread.fiber, scheduler_);
  __builtin_unreachable();
}

inline void Block::switch_fibers(fibers::fcontext_t& from, fibers::fcontext_t to) {
  left_ = &from;
  const fibers::fcontext_t other = fibers::jump_fcontext(to, this).fctx;
  *left_ = other;
}

// The thread that comes back may be a later one of the warp.
void Block::resume(Thread& thread) {
  running_ = &thread;
  escape_.is_armed = true;
  switch_fibers(scheduler_, thread.fiber);
  escape_.is_armed = false;
  if (!(running_->warp->living & running_->lane_bit)) workspace_.give_back(running_->stack);
}

// Going straight to the next lane saves half of the switches.
inline void Block::wait(Thread& thread, Lanes Warp::* among) {
  thread.warp->*among |= thread.lane_bit;
  Thread* next = next_due(*thread.warp);
  if (next) running_ = next;
  switch_fibers(thread.fiber, next ? next->fiber : scheduler_);
}

unsigned Block::barrier(Thread& thread, bool vote) {
  ++at_barrier_;
  votes_ += vote;
  wait(thread, &Warp::at_barrier);
  thread.pauses_left = pauses_;
  return last_votes_;
}

void Block::release_barrier() {
  if (is_observed()) observer_->pass_barrier(accessor(threads_[0]));
  at_barrier_ = 0;
  last_votes_ = std::exchange(votes_, 0);
  for (Warp& warp : warps_) warp.ready = std::exchange(warp.at_barrier, 0);
}

// A warp counts as 32 threads. To the observer, it is as good as a barrier for the whole block.
void Block::named_barrier(Thread& thread, unsigned name, unsigned expected, bool waits) {
  NamedBarrier& barrier = named_barriers_[name];
  const unsigned phase = barrier.phase;
  has_progressed_ = true;
  barrier.arrived += &thread == &threads_.back() ? 32 - thread.rank % 32 : 1;
  if (barrier.arrived >= (expected != 0 ? expected : threads_.size())) {
    barrier = {.phase = phase + 1};
    if (is_observed()) observer_->pass_barrier(accessor(threads_[0]));
  }
  while (waits && barrier.phase == phase) yield(thread);
}

unsigned Block::exchange(Thread& thread) {
  wait(thread, &Warp::at_exchange);
  return thread.result;
}

bool Block::release_exchanges(Warp& warp) {
  Thread* lanes = lanes_of(warp);
  for (Lanes rest = warp.at_exchange; rest != 0;) {
    const Thread& first = lanes[std::countr_zero(rest)];
    const Lanes group = lanes_where(rest, lanes, [&](const Thread& other) {
      return other.mask == first.mask && other.kind == first.kind;
    });
    rest &= ~group;
    if (first.mask & warp.living & ~group) continue;
    exchange_values(lanes, group);
    if (is_observed() && group == warp.living) observer_->meet(accessor(first));
    warp.at_exchange &= ~group;
    warp.ready |= group;
  }
  return warp.ready != 0;
}

unsigned Block::converge(Thread& thread, unsigned position) {
  thread.value = position;
  wait(thread, &Warp::at_position);
  return thread.result;
}

bool Block::release_position(Warp& warp) {
  if (warp.at_position == 0) return false;
  warp.time_slices += warp.paused != 0 ? kPollsInSlice : 1;
  if (warp.time_slices >= kSlicesToStarve) find_stuck_lanes(warp);
  // A lane that has only given way may yet come to an earlier position.
  if (warp.paused & ~warp.stuck) return false;

  Thread* lanes = lanes_of(warp);
  const Lanes free = warp.at_position & ~warp.stuck;
  unsigned earliest = ~0U;
  each_lane(free != 0 ? free : warp.at_position,
            [&](unsigned lane) { earliest = std::min(earliest, lanes[lane].value); });
  const Lanes group =
      lanes_where(warp.at_position, lanes, [&](const Thread& t) { return t.value == earliest; });
  each_lane(group, [&](unsigned lane) { lanes[lane].result = group; });
  warp.at_position &= ~group;
  warp.passed_over &= ~group;
  warp.ready = group;
  if (is_observed()) observer_->step(accessor(*lanes));
  return true;
}

// Only once a lane has starved, because code that runs in step may well read the same values again.
void Block::find_stuck_lanes(Warp& warp) {
  const auto spins = [](const Thread& thread) { return thread.repeats >= kPollsInSlice; };
  warp.stuck = warp.passed_over == 0
                   ? warp.stuck
                   : lanes_where(warp.living & ~warp.passed_over, lanes_of(warp), spins);
  warp.passed_over = warp.at_position;
  warp.time_slices = 0;
}

bool Block::is_in_step() const {
  return was_asked_in_step_ || (observer_ && observer_->wants_lockstep());
}

Accessor Block::accessor(const Thread& thread) const {
  return {first_number_ + thread.rank, first_number_,
          static_cast<std::uint32_t>(32 * warps_.size())};
}

void Block::access(Thread& thread, const cuport_abi::Site& site, const void* address,
                   std::size_t size) {
  // A volatile access has just waited for its position.
  if (site.position != 0 && !(site.traits & cuport_abi::kVolatile) && is_in_step() &&
      thread.warp->living != thread.lane_bit)
    converge(thread, site.position);
  if (!observer_ || size == 0) return;
  const auto* bytes = static_cast<const std::byte*>(address);
  const cuport_abi::Space space = space_of(thread, bytes);
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const bool is_in_log =
      number - reinterpret_cast<std::uintptr_t>(facts_.log) < sizeof(CuportLogHeader);
  if (is_observed() && space != cuport_abi::Space::Private && !is_in_log) {
    escape_.is_armed = false; // It allocates.
    observer_->see({site, number, size, space == cuport_abi::Space::Shared, accessor(thread)});
    escape_.is_armed = true;
  }
  if (observer_->has_stopped && observer_->ends_launch) exit(thread);
}

void Block::poll(Thread& thread, cuport_abi::Word seen) {
  if (thread.polls > 0 && std::ranges::count(thread.seen, seen) > 0) {
    ++thread.repeats;
  } else {
    thread.seen = {seen, thread.seen[0], thread.seen[1], thread.seen[2]};
    thread.repeats = 0;
    thread.warp->stuck &= ~thread.lane_bit;
    has_progressed_ = true;
  }
  if (++thread.polls % kPollsInSlice == 0) wait(thread, &Warp::paused);
}

void Block::yield(Thread& thread) {
  thread.repeats += kPollsInSlice;
  wait(thread, &Warp::paused);
  thread.warp->stuck &= ~thread.lane_bit;
}

void Block::pause(Thread& thread) {
  --thread.pauses_left;
  has_progressed_ = true;
  wait(thread, &Warp::paused);
}

cuport_abi::Word Block::clock(Thread& thread) const { return tick_ * ++thread.clock_reads; }

cuport_abi::Space Block::space_of(const Thread& thread, const std::byte* address) const {
  const auto number = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  if (number(address) - number(facts_.shared) <= shared_bytes_) return cuport_abi::Space::Shared;
  const bool on_stack = number(thread.stack) - number(address) < workspace_.stack_bytes() - 4096;
  return on_stack ? cuport_abi::Space::Private : cuport_abi::Space::Global;
}

std::string Block::name() const { return name_of("block", facts_.index); }

std::string Block::name_running() const {
  return name_of("thread", running_->index) + " of " + name();
}

// A barrier alone cannot be the cause, so some lane waits at a warp operation.
std::string Block::describe_deadlock() const {
  const auto wait_of = [](const Thread& thread) {
    char mask[16];
    std::snprintf(mask, sizeof mask, "0x%08x", thread.mask);
    const bool at_barrier = thread.warp->at_barrier & thread.lane_bit;
    return name_of("thread", thread.index) + " waits at " +
           (at_barrier ? "a barrier" : std::string("a warp operation with the mask ") + mask) +
           " (" + thread.place + ")";
  };
  const auto warp = std::ranges::find_if(warps_, &Warp::at_exchange);
  const Thread* lanes = &threads_[32 * (warp - warps_.begin())];
  const Thread& first = lanes[std::countr_zero(warp->at_exchange)];
  const Lanes absent = lanes_where(first.mask & warp->living, lanes, [&](const Thread& other) {
    return (warp->at_barrier & other.lane_bit) || other.mask != first.mask ||
           other.kind != first.kind;
  });
  return "in " + name() + ", " + wait_of(first) + ", and " +
         wait_of(lanes[std::countr_zero(absent)]);
}

} // namespace cuport::reference
