// The SGEMM ladder: eight ways to multiply matrices, each checked against the CPU and timed.
//
//   ladder [SIZE | M N K]
#include "measure.h"
#include "reference.h"
#include "rungs.cuh"

#include <climits>

constexpr int kTimedRuns = 5;

bool climb(int m, int n, int k) {
  const int limit = Reference::kLargestInput;
  const std::vector<float> a = random_values<float>(size_t(m) * k, -limit, limit, 1);
  const std::vector<float> b = random_values<float>(size_t(k) * n, -limit, limit, 2);
  const Reference reference(m, n, k, a, b);
  DeviceArray<float> device_a(a), device_b(b), device_c(size_t(m) * n), scratch(b.size());
  const Product product = {
      m, n, k, device_a.data(), device_b.data(), device_c.data(), scratch.data()};

  bool all_right = true;
  for (const Rung& rung : kRungs) {
    device_c.poison();
    rung.launch(product);
    const int wrong_row = reference.first_wrong_row(device_c.download());
    if (wrong_row >= 0) {
      std::printf("%-20s wrong in row %d\n", rung.name, wrong_row);
      all_right = false;
      continue;
    }
    const double time = device_milliseconds(kTimedRuns, [&] { rung.launch(product); });
    std::printf("%-20s %10.4f ms %10.1f GFLOPS\n", rung.name, time, 2e-6 * m * n * k / time);
    std::fflush(stdout);
  }
  return all_right;
}

int main(int argc, char** argv) {
  const int m = argc > 1 ? parse_count(argv[1], Reference::kLongestSum) : 512;
  const int n = argc == 4 ? parse_count(argv[2], Reference::kLongestSum) : m;
  const int k = argc == 4 ? parse_count(argv[3], Reference::kLongestSum) : m;
  // The kernels index with int.
  const double largest = std::max({double(m) * n, double(m) * k, double(k) * n});
  if (argc == 3 || argc > 4 || m == 0 || n == 0 || k == 0 || largest > INT_MAX) {
    std::fprintf(stderr,
                 "usage: ladder [SIZE | M N K]\n"
                 "Sizes run from 1 to %d, and a matrix has at most %d elements.\n",
                 Reference::kLongestSum, INT_MAX);
    return 2;
  }

  print_device();
  std::printf("m = %d, n = %d, k = %d\n", m, n, k);
  const bool all_right = climb(m, n, k);
  std::puts(all_right ? "PASS" : "FAIL");
  return all_right ? 0 : 1;
}
