// The workload "spmv".
#include "bench/input/matrix_market.h"
#include "bench/workloads/libraries.h"
#include "bench/workloads/workload.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <memory>

void launch_spmv(bool by_warp, int threads, int rows, const int* starts, const int* columns,
                 const float* values, const float* x, float* y);

namespace cuport::bench::spmv {
namespace {

struct Sparse {
  int rows, columns;
  Array<int> starts, indices;
  Array<float> values, x, y;
};

Sparse allocate(Problem& problem, int rows, int columns, double entries) {
  problem.work = {.size = 1.0 * rows,
                  .operations = 2 * entries,
                  .bytes = 4 * (2 * entries + 2.0 * rows + 1 + columns),
                  .arithmetic = "float",
                  .unit = "GB/s"};
  problem.reserve(2.0 * rows * sizeof(double)); // The reference.
  return {rows,
          columns,
          problem.input<int>(rows + 1.0),
          problem.input<int>(entries),
          problem.input<float>(entries),
          problem.input<float>(columns),
          problem.output<float>(rows)};
}

Sparse from_file(Problem& problem, const std::string& path) {
  const SparseMatrix file = read_matrix_market(path);
  if (file.rows == 0 || file.columns == 0) throw Unfit("the matrix is empty");
  const Sparse matrix = allocate(problem, file.rows, file.columns, file.row_starts.back());
  std::copy(file.row_starts.begin(), file.row_starts.end(), matrix.starts.host);
  std::copy(file.column_indices.begin(), file.column_indices.end(), matrix.indices.host);
  std::copy(file.values.begin(), file.values.end(), matrix.values.host);
  return matrix;
}

// A row has from half to one and a half times the mean of entries, spread over all the columns.
Sparse at_random(Problem& problem, int size, double density) {
  const double mean = density * size, reach = std::min(mean / 2, size - mean);
  const auto start_of = [=](std::size_t row) {
    const bool is_inner = row > 0 && row < static_cast<std::size_t>(size);
    return std::round(mean * static_cast<double>(row) +
                      (is_inner ? reach / 2 * random_real(3, row) : 0));
  };
  const Sparse matrix = allocate(problem, size, size, start_of(size));
  fill(matrix.starts, [&](std::size_t row) { return static_cast<int>(start_of(row)); });
  fill(matrix.values, [](std::size_t index) { return static_cast<float>(random_real(1, index)); });
  parallel_for(size, [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      const std::uint64_t start = matrix.starts[row], length = matrix.starts[row + 1] - start;
      for (std::uint64_t entry = 0; entry < length; ++entry) {
        const std::uint64_t low = entry * size / length, high = (entry + 1) * size / length;
        const std::uint64_t bits = random_bits(4, start + entry);
        matrix.indices[start + entry] = static_cast<int>(low + ((bits >> 32) * (high - low) >> 32));
      }
    }
  });
  return matrix;
}

// The tolerance is the most that a sum in any order can err by.
Check check_of(const Sparse& matrix) {
  std::vector<double> sums(matrix.rows), sizes(matrix.rows);
  parallel_for(matrix.rows, [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      for (int i = matrix.starts[row]; i < matrix.starts[row + 1]; ++i) {
        const double term = 1.0 * matrix.values[i] * matrix.x[matrix.indices[i]];
        sums[row] += term;
        sizes[row] += std::abs(term);
      }
    }
  });
  if (!(*std::max_element(sizes.begin(), sizes.end()) < FLT_MAX / 2))
    throw Unfit("a row's sum could pass the largest float");
  return [matrix, sums = std::move(sums), sizes = std::move(sizes)] {
    return first_problem(matrix.rows, [&](std::size_t row) {
      const int length = matrix.starts[row + 1] - matrix.starts[row];
      const double tolerance = length * (0x1p-23 * sizes[row] + 2 * FLT_MIN);
      return is_near(matrix.y[row], sums[row], tolerance)
                 ? std::string()
                 : mismatch("row", row, matrix.y[row], sums[row]);
    });
  };
}

void set_up(Problem& problem, const Values& values) {
  const std::string path = values.text("matrix");
  const Sparse a =
      path.empty() ? at_random(problem, values.number("size"), std::stod(values.text("density")))
                   : from_file(problem, path);
  fill(a.x, [](std::size_t index) { return static_cast<float>(random_real(2, index)); });
  problem.check = check_of(a);

  const int threads = values.number("group");
  for (const bool by_warp : {false, true}) {
    problem.define(by_warp ? "warp" : "thread", [=] {
      if (by_warp && threads % 32 != 0) throw Unfit("the group is not a whole number of warps");
      launch_spmv(by_warp, threads, a.rows, a.starts.device, a.indices.device, a.values.device,
                  a.x.device, a.y.device);
    });
  }
  for (const char* name : {"cusparse", "balanced"}) {
    problem.define(name, [a, run = std::make_shared<std::function<void()>>()] {
      if (!*run)
        *run = prepare_cusparse_spmv({a.rows, a.columns, a.starts[a.rows], a.starts.device,
                                      a.indices.device, a.values.device, a.x.device, a.y.device});
      (*run)();
    });
  }
  problem.define_loops(a.rows, vectorised([=](std::size_t first, std::size_t end) {
                         for (std::size_t row = first; row < end; ++row) {
                           float sum = 0;
                           for (int i = a.starts[row]; i < a.starts[row + 1]; ++i)
                             sum += a.values[i] * a.x[a.indices[i]];
                           a.y[row] = sum;
                         }
                       }));
  problem.define("eigen", [=] {
    eigen_spmv(a.rows, a.columns, a.starts.host, a.indices.host, a.values.host, a.x.host, a.y.host);
  });
}

std::string parse_density(const std::string& text) {
  double density = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), density);
  const std::string_view rest = end;
  if (rest == "%") density /= 100;
  if (error != std::errc() || !(rest.empty() || rest == "%") || !(density >= 1e-12 && density <= 1))
    throw BadValue("expected a share above 0 and up to 1, such as 0.01 or 1%");
  char digits[32];
  return {digits,
          std::to_chars(digits, std::end(digits), density, std::chars_format::general, 6).ptr};
}

// Reads it once now, so that a broken file is known before anything is timed.
std::string parse_file(const std::string& path) {
  read_matrix_market(path);
  return path;
}

const bool kAdded = add_workload({
    .name = "spmv",
    .summary = "y = A x for a sparse matrix in compressed rows",
    .position = 7,
    .axes = {{"size", "ROWS of a square matrix", parse_count, "8192", "1K,4K,16K,32K",
              "1K,4K,16K,64K,128K"},
             {"density", "the share of entries that are not zero", parse_density, "0.004",
              "0.002,0.0002,0.01", "0.002,0.0002,0.005"},
             {"group", "THREADS", parse_row_group, "128", "128,32,512", "128,32,512"},
             {.name = "matrix",
              .help = "a Matrix Market file, in place of random matrices",
              .parse = parse_file,
              .is_file = true,
              .replaces = {"size", "density"}}},
    .variants = {{"thread", Role::Kernel, {"group"}},
                 {"warp", Role::Kernel, {"group"}},
                 {.name = "cusparse", .role = Role::Library, .api = "cuda", .launches = 2},
                 {.name = "balanced",
                  .role = Role::Library,
                  .api = "opencl",
                  .versus = "cusparse",
                  .launches = 2},
                 {"sequential", Role::Baseline},
                 {"threaded", Role::Baseline},
                 {"eigen", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::spmv
