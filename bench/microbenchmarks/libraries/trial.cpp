// Routines of cuBLAS, cuSPARSE, cuFFT and cuSOLVER, each checked on the host and then timed. One
// source is built against NVIDIA's libraries and against cuport's. docs/performance.md gives the
// method.
//
//   libraries GROUP [SCALE [PATTERN]]
#include "trial.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace trial {
namespace {

constexpr double kLeastSeconds = 0.002; // Of one timing.

const char* pattern = "*";
bool has_failed = false;

double seconds_of(const Action& call, int calls) {
  CHECK(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) call();
  CHECK(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

// The shorter runs that come first are the warm-up.
double median_seconds(const Action& call) {
  int calls = 1;
  while (seconds_of(call, calls) * calls < kLeastSeconds) calls *= 2;
  std::array<double, 5> times{};
  for (double& time : times) time = seconds_of(call, calls);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

std::size_t free_bytes() {
  std::size_t free = 0, total = 0;
  CHECK(cudaMemGetInfo(&free, &total));
  return free;
}

} // namespace

void check(int status, const char* call) {
  if (status != 0)
    throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

// The finaliser of SplitMix64.
std::uint64_t random_bits(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

void in_parallel(long count, const std::function<void(long)>& each) {
  const long shares = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  std::vector<std::thread> threads(shares);
  for (long share = 0; share < shares; ++share) {
    threads[share] = std::thread([&, share] {
      for (long i = count * share / shares, end = count * (share + 1) / shares; i < end; ++i)
        each(i);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

double error_of(long count, const std::function<double(long)>& found,
                const std::function<double(long)>& wanted) {
  constexpr long kParts = 64;
  std::array<std::array<double, 2>, kParts> sums{};
  in_parallel(kParts, [&](long part) {
    double differences = 0, sizes = 0;
    for (long i = count * part / kParts; i < count * (part + 1) / kParts; ++i) {
      const double right = wanted(i), difference = found(i) - right;
      differences += difference * difference;
      sizes += right * right;
    }
    sums[part] = {differences, sizes};
  });
  for (long part = 1; part < kParts; ++part)
    sums[0] = {sums[0][0] + sums[part][0], sums[0][1] + sums[part][1]};
  return std::sqrt(sums[0][0] / sums[0][1]);
}

bool is_wanted(const std::string& name) { return fnmatch(pattern, name.c_str(), 0) == 0; }

Case::Case(std::string name) : name_(std::move(name)), free_bytes_(free_bytes()) {}

void* Case::buffer(std::size_t bytes) {
  void* memory = nullptr;
  CHECK(cudaMalloc(&memory, bytes + 1));
  buffers_.push_back(owning(memory, cudaFree));
  asked_bytes_ += bytes;
  return memory;
}

void Case::run(const Action& call, const std::function<double()>& error, double limit) {
  const double first = seconds_of(call, 1), found = error();
  if (found <= limit) {
    const double seconds = median_seconds(call);
    const std::size_t taken = free_bytes_ - std::min(free_bytes_, free_bytes());
    std::printf("%-34s %10.2f us; first call %.0f us, error %.1e, bytes asked %zu and taken %zu\n",
                name_.c_str(), 1e6 * seconds, 1e6 * first, found, asked_bytes_, taken);
  } else {
    std::printf("%-34s is wrong, with an error of %.1e\n", name_.c_str(), found);
    has_failed = true;
  }
  std::fflush(stdout);
}

} // namespace trial

int main(int count, char** arguments) try {
  using namespace trial;
  const std::pair<std::string, void (*)(int)> groups[] = {
      {"vectors", time_vectors},          {"matmul", time_matrix_products},
      {"products", time_sparse_products}, {"sparse", time_other_sparse_routines},
      {"fourier", time_transforms},       {"solvers", time_solvers}};
  const long scale = count > 2 ? std::strtol(arguments[2], nullptr, 10) : 24;
  if (count > 3) pattern = arguments[3];
  for (const auto& [name, time] : groups) {
    if (count < 2 || count > 4 || name != arguments[1] || scale < 12 || scale > 24) continue;
    time(static_cast<int>(scale));
    std::puts(has_failed ? "FAIL" : "PASS");
    return has_failed;
  }
  throw std::runtime_error(
      "give vectors, matmul, products, sparse, fourier or solvers, and then perhaps a "
      "scale from 12 to 24 and a pattern for the names of cases");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", arguments[0], error.what());
  return 2;
}
