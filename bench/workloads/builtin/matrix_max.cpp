// The workload "matrix-max".
#include "bench/workloads/workload.h"

#include <algorithm>

void launch_matrix_max(bool tree, int threads, int rows, int columns, const float* matrix,
                       float* maxima);

namespace cuport::bench::matrix_max {
namespace {

// With a maximum for each lane, since no compiler reorders one of floats by itself.
[[gnu::always_inline]] inline float largest_of(const float* values, std::size_t count) {
  using Lanes = float __attribute__((vector_size(32), aligned(4)));
  constexpr std::size_t kLanes = 8;
  Lanes even = values[0] - Lanes(), odd = even;
  std::size_t index = 0;
  for (; index + 2 * kLanes <= count; index += 2 * kLanes) {
    Lanes next[2];
    __builtin_memcpy(next, values + index, sizeof next);
    even = next[0] > even ? next[0] : even;
    odd = next[1] > odd ? next[1] : odd;
  }
  float largest = values[0];
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    largest = std::max(largest, even[lane] > odd[lane] ? even[lane] : odd[lane]);
  for (; index < count; ++index) largest = std::max(largest, values[index]);
  return largest;
}

void set_up(Problem& problem, const Values& values) {
  const int rows = values.number("size", 0), columns = values.number("size", 1);
  const int threads = values.number("group");
  const double count = 1.0 * rows * columns;
  problem.work = {
      .size = std::sqrt(count), .bytes = (count + rows + 1) * sizeof(float), .unit = "GB/s"};
  problem.reserve(1.0 * rows * sizeof(float));
  const Array<float> matrix = problem.input<float>(count);
  const Array<float> maxima = problem.output<float>(rows + 1.0);
  // Below zero, so that a maximum which starts from zero is wrong.
  fill(matrix, [](std::size_t index) { return static_cast<float>(random_real(1, index) - 1); });

  std::vector<float> expected(maxima.size);
  fill(Array<float>{.host = expected.data(), .size = maxima.size - 1}, [&](std::size_t row) {
    return *std::max_element(&matrix[row * columns], &matrix[row * columns] + columns);
  });
  expected.back() = *std::max_element(expected.begin(), expected.end() - 1);
  problem.check = [=] {
    return first_problem(maxima.size, [&](std::size_t row) {
      return maxima[row] == expected[row] ? std::string()
                                          : mismatch("maximum", row, maxima[row], expected[row]);
    });
  };

  for (const bool tree : {false, true}) {
    problem.define(tree ? "tree" : "rows", [=] {
      launch_matrix_max(tree, threads, rows, columns, matrix.device, maxima.device);
    });
  }
  const RangeWork each_row = vectorised([=](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row)
      maxima[row] = largest_of(&matrix[row * columns], columns);
  });
  problem.define_loops(rows, each_row, [=] { maxima[rows] = largest_of(maxima.host, rows); });
}

const bool kAdded = add_workload({
    .name = "matrix-max",
    .summary = "The largest element of each row of a matrix, and of the whole",
    .position = 4,
    .axes = {{"size", "N or ROWSxCOLUMNS", parse_matrix, "1024", "64,256,1024,4096",
              "64,256,1024,4096,16384"},
             {"group", "THREADS", parse_row_group, "256", "256,64,1024", "256,64,1024"}},
    .variants = {{.name = "rows", .launch = {"group"}, .launches = 2},
                 {.name = "tree", .launch = {"group"}, .launches = 2},
                 {"sequential", Role::Baseline},
                 {"threaded", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::matrix_max
