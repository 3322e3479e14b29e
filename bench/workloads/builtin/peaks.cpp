// The probes behind the roofline. They are a workload, so they are checked and timed like any
// other.
#include "bench/workloads/workload.h"

#include <algorithm>
#include <numeric>

template <class T> void launch_multiply_add(int threads, int steps, T* out);
void launch_add_products(int threads, int steps, const float* ones, float* out);
void launch_copy_words(int words, const unsigned* in, unsigned* out);
void launch_sum_words(int words, const unsigned* in, unsigned* out);

namespace cuport::bench::peaks {
namespace {

constexpr int kThreads = 256, kChains = 32, kFactors = 12; // As in peaks.cu.

template <class T, class Expected> Check equal_to(const Array<T>& out, Expected expected) {
  return [=] {
    return first_problem(out.size, [&](std::size_t index) {
      const auto value = static_cast<T>(expected(index));
      return out[index] == value ? std::string() : mismatch("element", index, out[index], value);
    });
  };
}

template <class T> void compute_on_device(Problem& problem) {
  const bool is_cpu = problem.device().kind == "cpu";
  const int threads = problem.device().processors * (is_cpu ? 4 : 32) * kThreads;
  constexpr int kSteps = 2048;
  problem.work.operations = 2.0 * threads * kChains * kSteps;
  const Array<T> out = problem.output<T>(threads);
  problem.check = equal_to(out, [](std::size_t index) {
    return (index % kThreads + kSteps) * kChains + kChains * (kChains - 1) / 2;
  });
  problem.define("kernel", [=] { launch_multiply_add(threads, kSteps, out.device); });
}

// A CPU has one form of multiply-add, which the chains have measured.
void add_products(Problem& problem) {
  if (problem.device().kind == "cpu") throw Unfit("it is a probe for GPUs");
  const int threads = problem.device().processors * 32 * kThreads;
  constexpr int kSteps = 2048;
  problem.work.arithmetic = "float";
  problem.work.operations = 2.0 * threads * kChains * kSteps;
  const Array<float> ones = problem.input<float>(kThreads * kFactors);
  const Array<float> out = problem.output<float>(2.0 * threads);
  std::fill_n(ones.host, ones.size, 1);
  // Of the sums that start at the even numbers, and of those that start at the odd ones.
  problem.check = equal_to(
      out, [](std::size_t index) { return (kSteps + kChains / 2 - 1 + index % 2) * kChains / 2; });
  problem.define("kernel", [=] { launch_add_products(threads, kSteps, ones.device, out.device); });
}

// Twelve chains keep two units of latency six busy, and fit sixteen registers.
constexpr int kHostChains = 12, kHostSteps = 1 << 20;

// `unknown` holds ones. Lanes that were known to be equal could be folded into one.
template <class T, int kBytes> [[gnu::always_inline]] inline T multiply_add(const T* unknown) {
  typedef T Vector __attribute__((vector_size(kBytes)));
  Vector ones;
  __builtin_memcpy(&ones, unknown, kBytes);
  Vector chains[kHostChains];
  for (int i = 0; i < kHostChains; ++i) chains[i] = ones * static_cast<T>(i);
  for (int step = 0; step < kHostSteps; ++step) {
#pragma GCC unroll 12
    for (int i = 0; i < kHostChains; ++i) chains[i] = chains[i] * ones + ones;
  }
  Vector sums = {};
  for (const Vector& chain : chains) sums += chain;
  T lanes[kBytes / sizeof(T)];
  __builtin_memcpy(lanes, &sums, kBytes);
  return *std::min_element(std::begin(lanes), std::end(lanes));
}

template <class T> [[gnu::target("avx512f")]] T multiply_add_512(const T* ones) {
  return multiply_add<T, 64>(ones);
}
template <class T> [[gnu::target("avx2,fma")]] T multiply_add_256(const T* ones) {
  return multiply_add<T, 32>(ones);
}
template <class T> T multiply_add_128(const T* ones) { return multiply_add<T, 16>(ones); }

template <class T> void compute_on_host(Problem& problem) {
  const int bytes = __builtin_cpu_supports("avx512f") ? 64 : (has_avx2() ? 32 : 16);
  const auto chains =
      bytes == 64 ? multiply_add_512<T> : (bytes == 32 ? multiply_add_256<T> : multiply_add_128<T>);
  const Array<T> out = problem.output<T>(problem.device().processors);
  const Array<T> ones = problem.input<T>(64);
  std::fill_n(ones.host, ones.size, 1);
  problem.work.operations = 2.0 * out.size * kHostChains * kHostSteps * bytes / sizeof(T);
  problem.check = equal_to(out, [](std::size_t) {
    return kHostSteps * kHostChains + kHostChains * (kHostChains - 1) / 2;
  });
  problem.define("threaded", [=] { fill(out, [&](std::size_t) { return chains(ones.host); }); });
}

template <class T> void compute(Problem& problem) {
  problem.engine().is_host() ? compute_on_host<T>(problem) : compute_on_device<T>(problem);
}

unsigned word_at(std::size_t index) { return static_cast<unsigned>(index) * 0x9E3779B9U; }

// Far larger than a cache.
Array<unsigned> words_for(Problem& problem) {
  const Device& device = problem.device();
  long mebibytes = device.memory_bytes > 6e9 ? 512 : 128;
  if (device.kind == "cpu") mebibytes = std::clamp(16L * device.processors, 128L, 1024L);
  return problem.input<unsigned>(1.0 * (mebibytes << 20) / sizeof(unsigned));
}

void copy(Problem& problem) {
  const Array<unsigned> in = words_for(problem), out = problem.output<unsigned>(1.0 * in.size);
  fill(in, word_at);
  problem.work.bytes = 2.0 * in.size * sizeof(unsigned);
  problem.check = equal_to(out, word_at);
  problem.define("kernel",
                 [=] { launch_copy_words(static_cast<int>(in.size), in.device, out.device); });
  problem.define("threaded", [=] {
    parallel_for(in.size, [=](std::size_t first, std::size_t end) {
      std::copy(&in[first], &in[first] + (end - first), &out[first]);
    });
  });
}

// The host and the device group the words differently, and come to the same total.
void read(Problem& problem) {
  constexpr std::size_t kWordsInSum = 64;
  const Array<unsigned> in = words_for(problem);
  const Array<unsigned> out = problem.output<unsigned>(1.0 * in.size / kWordsInSum);
  fill(in, word_at);
  problem.work.bytes = 1.0 * (in.size + out.size) * sizeof(unsigned);
  problem.check = [=, expected = std::accumulate(in.host, in.host + in.size, 0U)] {
    const unsigned found = std::accumulate(out.host, out.host + out.size, 0U);
    return found == expected ? std::string() : mismatch("total", 0, found, expected);
  };
  problem.define("kernel",
                 [=] { launch_sum_words(static_cast<int>(in.size), in.device, out.device); });
  const RangeWork sums = vectorised([=](std::size_t first, std::size_t end) {
    for (std::size_t sum = first; sum < end; ++sum)
      out[sum] = std::accumulate(&in[sum * kWordsInSum], &in[sum * kWordsInSum] + kWordsInSum, 0U);
  });
  problem.define("threaded", [=] { parallel_for(out.size, sums); });
}

void set_up(Problem& problem, const Values& values) {
  const std::string probe = values.text("probe");
  problem.work.arithmetic = probe;
  if (probe == "float") return compute<float>(problem);
  if (probe == "products") return add_products(problem);
  if (probe == "double") return compute<double>(problem);
  if (probe == "int") return compute<unsigned>(problem);
  problem.work.arithmetic.clear();
  probe == "copy" ? copy(problem) : read(problem);
}

constexpr const char* kProbes = "float,products,double,int,copy,read";

std::string parse_probe(const std::string& text) {
  return parse_choice(text, {"float", "products", "double", "int", "copy", "read"});
}

const bool kAdded = add_workload({
    .name = "roofline",
    .position = -1,
    .axes = {{"probe", "", parse_probe, kProbes, kProbes, kProbes}},
    .variants = {{"kernel"}, {"threaded", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::peaks
