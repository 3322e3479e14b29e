#include "libraries/sparse/levels.h"

#include <numeric>

namespace cuport::sparse {
namespace {

// A counting sort. Returns the positions in the order of their keys, and where each key's start.
std::vector<int> grouped(const std::vector<int>& keys, int groups, std::vector<int>& starts) {
  starts.assign(groups + 1L, 0);
  for (const int key : keys) ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> next = starts, order(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) order[next[keys[i]]++] = static_cast<int>(i);
  return order;
}

} // namespace

HostRows::HostRows(Work& work, const Sparse& matrix) : diagonals(matrix.rows, -1) {
  const Work::Round round(work);
  const Places places = places_of(work, matrix);
  const std::vector<int> entry_rows = work.download(places.rows, matrix.count);
  const std::vector<int> entry_columns = work.download(places.columns, matrix.count);
  for (int k = 0; k < matrix.count; ++k) {
    const int row = entry_rows[k], column = entry_columns[k];
    expect(std::min(row, column) >= 0 && std::max(row, column) < matrix.rows,
           "an index lies outside the matrix");
    if (row == column && diagonals[row] < 0) diagonals[row] = k;
  }
  entries = grouped(entry_rows, matrix.rows, offsets);
  columns.reserve(entries.size());
  for (const int entry : entries) columns.push_back(entry_columns[entry]);
}

Levels::Levels(Work& work, const std::vector<int>& offsets, const std::vector<int>& columns,
               bool is_lower) {
  const int size = static_cast<int>(offsets.size()) - 1;
  std::vector<int> levels(size);
  int count = 0;
  for (int step = 0; step < size; ++step) {
    const int row = is_lower ? step : size - 1 - step;
    for (int k = offsets[row]; k < offsets[row + 1]; ++k)
      if (const int column = columns[k]; is_lower ? column < row : column > row)
        levels[row] = std::max(levels[row], levels[column] + 1);
    count = std::max(count, levels[row] + 1);
  }
  rows_ = grouped(levels, count, starts_);
  device_starts_ = work.upload(starts_);
  device_rows_ = work.upload(rows_);
}

} // namespace cuport::sparse
