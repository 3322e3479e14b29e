#include "matrices.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace trial {
namespace {

using Row = std::vector<int>;

// `fill` adds a row's columns in ascending order.
Pattern by_rows(int rows, const std::function<void(int, Row&)>& fill) {
  const auto columns_of = [&](long row) -> const Row& {
    thread_local Row columns;
    columns.clear();
    fill(static_cast<int>(row), columns);
    return columns;
  };
  Array<int> offsets(rows + 1);
  offsets[0] = 0;
  in_parallel(rows, [&](long row) { offsets[row + 1] = columns_of(row).size(); });
  for (int row = 0; row < rows; ++row) offsets[row + 1] += offsets[row];
  Array<int> columns(offsets[rows]);
  in_parallel(rows, [&](long row) {
    const Row& own = columns_of(row);
    std::copy(own.begin(), own.end(), columns.host() + offsets[row]);
  });
  offsets.upload();
  columns.upload();
  return {std::move(offsets), std::move(columns)};
}

// A grid of points with `unknowns` rows each. A point meets the neighbours that differ from it
// along at most `axes` axes.
Pattern stencil(int rows, int dimensions, int axes, int unknowns) {
  const int side = static_cast<int>(std::pow(1.0 * rows / unknowns, 1.0 / dimensions) + 1e-6);
  const int depth = dimensions == 3 ? side : 1;
  return by_rows(side * side * depth * unknowns, [&](int row, Row& columns) {
    const int point = row / unknowns;
    for (int each = 0; each < 27; ++each) {
      const int dx = each % 3 - 1, dy = each / 3 % 3 - 1, dz = each / 9 - 1;
      if (std::abs(dx) + std::abs(dy) + std::abs(dz) > axes) continue;
      const int x = point % side + dx, y = point / side % side + dy, z = point / side / side + dz;
      if (std::min({x, y, z}) < 0 || std::max(x, y) >= side || z >= depth) continue;
      for (int i = 0; i < unknowns; ++i)
        columns.push_back(((z * side + y) * side + x) * unknowns + i);
    }
  });
}

// Each row is spread at random over a window of columns around the diagonal.
Pattern scattered(int rows, int window, const std::function<int(int)>& length_of) {
  window = std::min(window, rows);
  return by_rows(rows, [&](int row, Row& columns) {
    const long length = std::min(length_of(row), window);
    const long first = std::clamp(row - window / 2, 0, rows - window);
    for (long i = 0; i < length; ++i) {
      const long begin = window * i / length, room = window * (i + 1) / length - begin;
      columns.push_back(first + begin + random_bits(((row + 1L) << 32) + i) % room);
    }
  });
}

Pattern even(int rows, int window, int length) {
  return scattered(rows, window, [=](int) { return length; });
}

constexpr int kAll = 1 << 30;

// Each is given the most rows that it may have.
constexpr std::pair<const char*, Pattern (*)(int)> kPatterns[] = {
    {"stencil5", [](int most) { return stencil(most, 2, 1, 1); }},
    {"stencil7", [](int most) { return stencil(most, 3, 1, 1); }},
    {"stencil27", [](int most) { return stencil(most / 4, 3, 3, 1); }},
    {"elements", [](int most) { return stencil(most / 10, 3, 3, 3); }},
    {"tridiagonal", [](int most) { return even(most, 3, 3); }},
    {"band", [](int most) { return even(most / 4, 4096, 32); }},
    {"random", [](int most) { return even(most / 2, kAll, 16); }},
    {"long_rows", [](int most) { return even(most / 128, kAll, 1000); }},
    {"power_law",
     [](int most) {
       return scattered(most / 2, kAll, [](int row) {
         return static_cast<int>(3 * std::pow((random_bits(row) % kAll + 1.0) / kAll, -0.8));
       });
     }},
    {"full_rows",
     [](int most) {
       return scattered(most / 4, kAll, [=](int row) { return row % (most / 16) == 9 ? kAll : 5; });
     }},
    {"empty_rows",
     [](int most) {
       return scattered(most, 65536, [](int row) { return random_bits(row) % 10 == 0 ? 40 : 0; });
     }},
    {"small", [](int most) { return even(most / 128, 2048, 12); }},
};

} // namespace

std::vector<std::string> pattern_names() {
  std::vector<std::string> names;
  for (const auto& [name, make] : kPatterns) names.emplace_back(name);
  return names;
}

Pattern pattern_of(const std::string& name, int scale) {
  for (const auto& [each, make] : kPatterns)
    if (name == each) return make(1 << (scale - 3));
  throw std::logic_error("no matrix is called " + name);
}

} // namespace trial
