// What the host's part of a workload needs: repeatable inputs, threads and vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace cuport::bench {

// Depends on nothing else, so inputs are the same however the work of making them is divided.
inline std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U + seed * 0xD1B54A32D192ED03U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
  return bits ^ bits >> 32;
}

// Uniform in [-1, 1), with every bit of a mantissa in use: zeros would save a chip power.
inline double random_real(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(static_cast<std::int64_t>(random_bits(seed, index)) >> 11) * 0x1p-52;
}

using RangeWork = std::function<void(std::size_t first, std::size_t end)>;

// Gives each of the host's processors a part of [0, count). The threads sleep between calls, so
// they take nothing from a device that shares those processors. `work` must not throw.
void parallel_for(std::size_t count, const RangeWork& work);

template <class Elements, class Value> void fill(const Elements& array, Value value) {
  parallel_for(array.size, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) array[index] = value(index);
  });
}

std::string
first_problem_in_ranges(std::size_t count,
                        const std::function<std::string(std::size_t, std::size_t)>& finder);

// The first thing that `problem_at` finds wrong, or nothing. It is called from several threads.
template <class Finder> std::string first_problem(std::size_t count, Finder problem_at) {
  return first_problem_in_ranges(count, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index)
      if (std::string problem = problem_at(index); !problem.empty()) return problem;
    return std::string();
  });
}

bool has_avx2();

template <class Loop>
[[gnu::target("avx2,fma,f16c"), gnu::flatten]] void with_avx2(Loop loop, std::size_t first,
                                                              std::size_t end) {
  loop(first, end);
}

// A worker must start on any x86-64, and a baseline held to 2003's instructions would flatter the
// device. So `loop` is compiled twice.
template <class Loop> RangeWork vectorised(Loop loop) {
  if (has_avx2())
    return [loop](std::size_t first, std::size_t end) { with_avx2(loop, first, end); };
  return loop;
}

} // namespace cuport::bench
