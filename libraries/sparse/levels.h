// The order in which the rows of a triangular matrix can be worked on.
//
// OpenCL does not promise that a block can wait for another, so each wide level is a launch of its
// own. A run of narrow levels goes to one block, which has barriers between them.
#pragma once

#include "libraries/sparse/arrange.h"

#include <algorithm>

namespace cuport::sparse {

// A square matrix's rows on the host. `entries` gives each one's place in the caller's arrays.
struct HostRows {
  HostRows(Work& work, const Sparse& matrix); // Waits. Refuses indices that are out of range.

  int size() const { return static_cast<int>(offsets.size()) - 1; }

  std::vector<int> offsets, columns, entries;
  std::vector<int> diagonals; // The first entry of each row's, or -1.
};

class Levels {
public:
  // Of a triangle of the square matrix that has these rows.
  Levels(Work& work, const std::vector<int>& offsets, const std::vector<int>& columns,
         bool is_lower);
  Levels(Work& work, const HostRows& matrix, bool is_lower)
      : Levels(work, matrix.offsets, matrix.columns, is_lower) {}

  const std::vector<int>& rows() const { return rows_; }
  const std::vector<int>& starts() const { return starts_; } // Of each level, among the rows.
  const int* device_rows() const { return device_rows_.as<int>(); }

  static int block_size(const Work& work) { return std::min(work.session().largest_block, 512); }

  // Launches a kernel of levels.cu over all levels, with `threads_of_row` threads for each row.
  template <class... Parameters>
  void launch(Work& work, void (*kernel)(const int*, int, int, const int*, Parameters...),
              int threads_of_row, std::type_identity_t<Parameters>... arguments) const {
    const int block = block_size(work);
    const int count = static_cast<int>(starts_.size()) - 1;
    const auto blocks_of = [&](int level) {
      const long blocks =
          divided_up(long{starts_[level + 1] - starts_[level]} * threads_of_row, block);
      return blocks <= 2 ? 1 : std::min(blocks, 1L << 20);
    };
    for (int first = 0, last = 0; first < count; first = last) {
      for (last = first + 1; last < count && blocks_of(first) == 1 && blocks_of(last) == 1;) ++last;
      work.launch(kernel, blocks_of(first), block, device_starts_.as<int>(), first, last,
                  device_rows_.as<int>(), arguments...);
    }
  }

private:
  std::vector<int> starts_, rows_;
  DeviceMemory device_starts_, device_rows_;
};

} // namespace cuport::sparse
