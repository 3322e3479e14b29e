// The threads of one block, as fibers on one core.
//
// A warp's lanes run one after another, each until it ends or has to wait. Only a lane that waits
// keeps its fiber, so a kernel that never synchronises runs each warp as a plain loop. When no lane
// can run, those are let go that have all they waited for:
//
//   a warp operation   every living lane of its mask waits at the same kind, with the same mask
//   a position         no lane of the warp is at an earlier one (compile/meetings.cpp)
//   a barrier          every living thread of the block waits at some barrier
#pragma once

#include "reference/run/escape.h"
#include "reference/run/launch.h"
#include "reference/run/workspace.h"

#include <boost/context/detail/fcontext.hpp>

namespace cuport::reference {

class Block;

using Lanes = std::uint32_t;

struct Warp {
  Lanes living = 0;
  unsigned started = 0; // How far the order of lanes has got.
  Lanes ready = 0, paused = 0, at_exchange = 0, at_position = 0, at_barrier = 0;
  // A lane that spins may be waiting for one at a later position, so it must lose its precedence.
  Lanes stuck = 0;
  Lanes passed_over = 0;
  unsigned time_slices = 0;
};

struct Thread : cuport_abi::Thread {
  Block* owner = nullptr;
  Warp* warp = nullptr;
  Lanes lane_bit = 0;
  boost::context::detail::fcontext_t fiber = nullptr;
  std::byte* stack = nullptr;

  // What it waits for, and what it gets.
  const char* place = nullptr;
  cuport_abi::Exchange kind = {};
  Lanes mask = 0;
  unsigned value = 0, from_lane = 0, result = 0;

  bool carry = false;                        // The flag of PTX's add.cc.
  const cuport_abi::Word* offered = nullptr; // To the other lanes, by a matrix instruction.

  unsigned polls = 0, repeats = 0, clock_reads = 0;
  std::array<cuport_abi::Word, 4> seen{}; // The latest of what its polls have found.
};

class Block {
public:
  enum class State : std::uint8_t { Ended, Paused, Spinning, Deadlocked };

  Block(const Launch& launch, const Schedule& schedule, Workspace& workspace, Escape& escape);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void start(const Triple& index);
  // Until all threads have ended, or some have given way and nothing else can run.
  State run();

  std::string name() const;         // "block (1, 0, 0)"
  std::string name_running() const; // "thread (7, 0, 0) of block (1, 0, 0)"
  std::string describe_deadlock() const;

  // For the running thread. library/abi.h describes them.
  unsigned barrier(Thread& thread, bool vote);
  void named_barrier(Thread& thread, unsigned name, unsigned expected, bool waits);
  unsigned exchange(Thread& thread);
  unsigned converge(Thread& thread, unsigned position);
  void access(Thread& thread, const cuport_abi::Site& site, const void* address, std::size_t size);
  void poll(Thread& thread, cuport_abi::Word seen);
  void yield(Thread& thread);
  void pause(Thread& thread);
  void note_progress() { has_progressed_ = true; }
  [[noreturn]] void exit(Thread& thread);
  cuport_abi::Word clock(Thread& thread) const;
  cuport_abi::Space space_of(const Thread& thread, const std::byte* address) const;

private:
  static void fiber_main(boost::context::detail::transfer_t from);

  Thread* lanes_of(const Warp& warp) { return &threads_[32 * (&warp - warps_.data())]; }
  bool is_observed() const { return observer_ && !observer_->has_stopped; }
  bool is_in_step() const;
  std::size_t shift() const;
  Accessor accessor(const Thread& thread) const;
  void run_warp(Warp& warp);
  Thread* next_to_start(Warp& warp);
  Thread* next_due(Warp& warp);
  void retire(Thread& thread);
  void switch_fibers(boost::context::detail::fcontext_t& from,
                     boost::context::detail::fcontext_t to);
  void resume(Thread& thread);
  void wait(Thread& thread, Lanes Warp::* among);
  bool release_exchanges(Warp& warp);
  bool release_position(Warp& warp);
  void find_stuck_lanes(Warp& warp);
  void release_barrier();

  const Launch& launch_;
  Workspace& workspace_;
  Escape& escape_;
  Observer* observer_;
  bool was_asked_in_step_;
  std::uint32_t first_number_ = 0; // Of its threads, for the observer.
  cuport_abi::Block facts_{};
  std::size_t shared_bytes_ = 0;
  unsigned pauses_ = 0; // For each thread, from one barrier to the next.
  cuport_abi::Word tick_ = 0;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<unsigned> warp_order_, lane_order_;

  Thread* running_ = nullptr;
  boost::context::detail::fcontext_t scheduler_ = nullptr;
  boost::context::detail::fcontext_t* left_ =
      nullptr;               // Where to keep the fiber that was just left.
  Lanes due_ = 0;            // The running warp's lanes that have yet to take their turn.
  unsigned lane_cursor_ = 0; // How far the order of lanes has got among those.
  unsigned living_ = 0, at_barrier_ = 0, votes_ = 0, last_votes_ = 0;
  struct NamedBarrier {
    unsigned arrived = 0, phase = 0;
  };
  std::array<NamedBarrier, 16> named_barriers_{};
  bool has_progressed_ = false;
};

} // namespace cuport::reference
