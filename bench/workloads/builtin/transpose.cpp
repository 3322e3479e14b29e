// The workload "transpose".
#include "bench/workloads/workload.h"

#include <algorithm>

void launch_copy_matrix(int rows, int columns, const float* in, float* out);
void launch_transpose_naive(int rows, int columns, const float* in, float* out);
void launch_transpose_tiled(bool padded, int rows, int columns, const float* in, float* out);

namespace cuport::bench::transpose {
namespace {

constexpr std::size_t kBand = 16; // The floats of a cache line.

// Calls `visit` with the places of each element before and after, in an order that suits a cache.
template <class Visit>
void for_bands(std::size_t first, std::size_t end, std::size_t rows, std::size_t columns,
               Visit visit) {
  for (std::size_t band = first * kBand; band < std::min(end * kBand, rows); band += kBand)
    for (std::size_t column = 0; column < columns; ++column)
      for (std::size_t row = band; row < std::min(band + kBand, rows); ++row)
        visit(row * columns + column, column * rows + row);
}

void set_up(Problem& problem, const Values& values) {
  const int rows = values.number("size", 0), columns = values.number("size", 1);
  const double count = 1.0 * rows * columns;
  problem.work = {.size = std::sqrt(count), .bytes = 2 * count * sizeof(float), .unit = "GB/s"};
  const Array<float> in = problem.input<float>(count), out = problem.output<float>(count);
  const auto element = [](std::size_t index) { return static_cast<float>(random_real(1, index)); };
  fill(in, element);

  const auto check = [=](auto source_of) {
    return first_problem(out.size, [&](std::size_t index) {
      const float expected = element(source_of(static_cast<unsigned>(index)));
      return out[index] == expected ? std::string()
                                    : mismatch("element", index, out[index], expected);
    });
  };
  problem.check = [=] {
    return check([=](unsigned index) { return index % rows * columns + index / rows; });
  };

  problem.define("naive", [=] { launch_transpose_naive(rows, columns, in.device, out.device); });
  for (const bool padded : {false, true}) {
    problem.define(padded ? "padded" : "tiled",
                   [=] { launch_transpose_tiled(padded, rows, columns, in.device, out.device); });
  }
  problem.define("copy", [=] { launch_copy_matrix(rows, columns, in.device, out.device); }).check =
      [=] { return check(std::identity()); };
  problem.define_loops((rows + kBand - 1) / kBand, [=](std::size_t first, std::size_t end) {
    for_bands(first, end, rows, columns,
              [=](std::size_t from, std::size_t to) { out[to] = in[from]; });
  });
}

const bool kAdded = add_workload({
    .name = "transpose",
    .summary = "A matrix of floats is turned; a plain copy is the ceiling",
    .position = 2,
    .axes = {{"size", "N or ROWSxCOLUMNS", parse_matrix, "1024", "64,256,1024,4096",
              "64,256,1024,4096,8192"}},
    .variants = {{"naive"},
                 {"tiled"},
                 {"padded"},
                 {"copy", Role::Ceiling},
                 {"sequential", Role::Baseline},
                 {"threaded", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::transpose
