// Writes each kernel's Expectation to standard output.  usage: reference BLOCK_X BLOCK_Y
#include "tests/translator/property/emulator.h"

#include "tests/translator/property/launch.h"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <iostream>
#include <map>
#include <vector>

namespace cuport::property {

Coordinates thread_index, block_index, block_size;

namespace {

struct Thread {
  boost::context::fiber fiber; // Empty once it has exited.
  bool is_waiting = false;
  Meeting kind = Meeting::Barrier;
  std::uint32_t mask = 0, value = 0, detail = 0, result = 0;
};

std::vector<Thread> threads;
std::size_t current = 0;
boost::context::fiber scheduler;
bool is_loose = false;

std::map<std::uint32_t, Kernel>& kernels() {
  static std::map<std::uint32_t, Kernel> all;
  return all;
}

// Releases the lanes that `self` waits with, if all of them have come.
bool release_lanes(std::size_t self) {
  const Thread& leader = threads[self];
  std::map<std::uint32_t, Thread*> lanes;
  for (std::size_t i = self / 32 * 32; i < std::min(self / 32 * 32 + 32, threads.size()); ++i) {
    Thread& other = threads[i];
    if ((leader.mask >> i % 32 & 1) == 0 || !other.fiber) continue;
    if (!other.is_waiting || other.kind != leader.kind || other.mask != leader.mask) return false;
    lanes[i % 32] = &other;
  }
  for (const auto& [own, thread] : lanes) {
    thread->is_waiting = false;
    thread->result = 0;
    is_loose |= leader.kind == Meeting::Shuffle && !lanes.contains(thread->detail);
    for (const auto& [position, other] : lanes) {
      if (leader.kind == Meeting::Shuffle && position == thread->detail)
        thread->result = other->value;
      if ((leader.kind == Meeting::Ballot && other->value != 0) ||
          (leader.kind == Meeting::Match && other->value == thread->value))
        thread->result |= 1U << position;
    }
  }
  return !lanes.empty();
}

bool release_barrier() {
  std::uint32_t count = 0;
  for (const Thread& thread : threads) {
    if (thread.fiber && thread.kind != Meeting::Barrier) return false;
    count += thread.fiber && thread.value != 0 ? 1 : 0;
  }
  for (Thread& thread : threads) {
    thread.is_waiting = false;
    thread.result = count;
  }
  return true;
}

// False if the threads wait for each other for ever.
bool run_block(Kernel kernel, const Input& input, Output& output) {
  threads = std::vector<Thread>(std::size_t{block_size.x} * block_size.y);
  for (Thread& thread : threads) {
    thread.fiber = boost::context::fiber([&](boost::context::fiber&& caller) {
      scheduler = std::move(caller);
      kernel(input.data(), output.data(), kScalar);
      return std::move(scheduler);
    });
  }
  while (std::ranges::any_of(threads, [](const Thread& thread) { return bool(thread.fiber); })) {
    for (current = 0; current < threads.size(); ++current) {
      Thread& thread = threads[current];
      thread_index = {std::uint32_t(current % block_size.x), std::uint32_t(current / block_size.x)};
      if (thread.fiber && !thread.is_waiting) thread.fiber = std::move(thread.fiber).resume();
    }
    bool moved = std::ranges::any_of(
        threads, [](const Thread& thread) { return thread.fiber && !thread.is_waiting; });
    for (std::size_t i = 0; i < threads.size(); ++i)
      if (threads[i].is_waiting && threads[i].kind != Meeting::Barrier) moved |= release_lanes(i);
    if (!moved && !release_barrier()) return false;
  }
  return true;
}

} // namespace

std::uint32_t meet(Meeting kind, std::uint32_t mask, std::uint32_t value, std::uint32_t detail) {
  Thread& self = threads[current];
  self.is_waiting = true;
  self.kind = kind;
  self.mask = mask;
  self.value = value;
  self.detail = detail;
  scheduler = std::move(scheduler).resume();
  return self.result;
}

void give_way() { scheduler = std::move(scheduler).resume(); }

std::uint32_t lane() { return current % 32; }

bool add_kernel(std::uint32_t seed, Kernel kernel) {
  return kernels().emplace(seed, kernel).second;
}

} // namespace cuport::property

int main(int argc, char** argv) {
  using namespace cuport::property;
  if (argc != 3) return 2;
  block_size = {std::uint32_t(std::stoul(argv[1])), std::uint32_t(std::stoul(argv[2]))};
  for (const auto& [seed, kernel] : kernels()) {
    Expectation expectation{.seed = seed};
    // The last two styles of generate.cpp part a warp's lanes in ways that hardware need not bear.
    is_loose = seed % 5 >= 3;
    for (block_index.x = 0; block_index.x < kGridSize; ++block_index.x) {
      if (run_block(kernel, make_input(), expectation.output)) continue;
      std::cerr << "seed " << seed << " deadlocks: the generator is wrong\n";
      std::_Exit(1);
    }
    expectation.is_loose = is_loose ? 1 : 0;
    std::cout.write(reinterpret_cast<const char*>(&expectation), sizeof expectation);
  }
  return 0;
}
