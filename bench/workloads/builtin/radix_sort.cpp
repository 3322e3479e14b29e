// The workload "radix-sort".
#include "bench/workloads/workload.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

int radix_sort_counters(int length);
void launch_radix_sort(int length, const unsigned* in, unsigned* out, unsigned* spare,
                       int* counters);

namespace cuport::bench::radix_sort {
namespace {

using Keys = Array<unsigned>;

// Four passes of eight bits, which suits a CPU better than the device's eight of four.
void sort_on_host(const Keys& in, const Keys& out, const Keys& spare) {
  std::array<std::array<unsigned, 256>, 4> places = {};
  for (std::size_t index = 0; index < in.size; ++index)
    for (int pass = 0; pass < 4; ++pass) ++places[pass][in[index] >> 8 * pass & 255];
  const unsigned* from = in.host;
  for (int pass = 0; pass < 4; ++pass) {
    auto& place = places[pass];
    std::exclusive_scan(place.begin(), place.end(), place.begin(), 0U);
    unsigned* const to = pass % 2 ? out.host : spare.host;
    for (std::size_t index = 0; index < in.size; ++index)
      to[place[from[index] >> 8 * pass & 255]++] = from[index];
    from = to;
  }
}

// The same for any order of the same keys.
std::uint64_t fingerprint_of(const Keys& keys) {
  std::atomic<std::uint64_t> total = 0;
  parallel_for(keys.size, [&](std::size_t first, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t index = first; index < end; ++index) sum += random_bits(2, keys[index]);
    total += sum;
  });
  return total;
}

void set_up(Problem& problem, const Values& values) {
  const int length = values.number("size");
  problem.work = {.size = 1.0 * length,
                  .bytes = 2.0 * length * sizeof(unsigned),
                  .items = 1.0 * length,
                  .unit = "Mkeys/s"};
  const Keys in = problem.input<unsigned>(length), out = problem.output<unsigned>(length);
  const Keys spare = problem.scratch<unsigned>(length);
  const Array<int> counters = problem.scratch<int>(radix_sort_counters(length));
  fill(in, [](std::size_t index) { return static_cast<unsigned>(random_bits(1, index)); });

  problem.check = [=, fingerprint = fingerprint_of(in)] {
    if (fingerprint_of(out) != fingerprint) return std::string("keys were lost or changed");
    return first_problem(out.size - 1, [&](std::size_t index) {
      return out[index] <= out[index + 1] ? std::string()
                                          : "key " + std::to_string(index) + " is out of order";
    });
  };

  problem.define("radix", [=] {
    launch_radix_sort(length, in.device, out.device, spare.device, counters.device);
  });
  problem.define("sequential", [=] { sort_on_host(in, out, spare); });
  problem.define("std-sort", [=] { std::sort(out.host, std::copy_n(in.host, length, out.host)); });
}

const bool kAdded = add_workload({
    .name = "radix-sort",
    .summary = "Random 32-bit keys are sorted",
    .position = 5,
    .axes = {{"size", "KEYS, such as 1000 or 16M", parse_count, "256K", "4K,64K,1M,4M",
              "4K,64K,1M,16M,64M", "length"}},
    .variants = {{.name = "radix", .launches = 24},
                 {"sequential", Role::Baseline},
                 {"std-sort", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::radix_sort
