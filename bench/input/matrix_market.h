// Reads a Matrix Market file, as people save them, into the compressed rows that SpMV takes.
//
// Symmetric halves are mirrored, a pattern's entries are 1, and duplicates are summed. The same
// matrix gives the same arrays, however its file is ordered or spelled.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

namespace cuport::bench {

struct SparseMatrix {
  int rows = 0, columns = 0;
  std::vector<int> row_starts;     // rows + 1 positions in the two arrays below.
  std::vector<int> column_indices; // From 0, and ascending within a row.
  std::vector<float> values;

  bool operator==(const SparseMatrix&) const = default;
};

// The file is broken or too large. The message begins "NAME:LINE: ".
class MatrixMarketError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

// Refuses a matrix whose reading would take more than `most_bytes` of memory.
SparseMatrix parse_matrix_market(std::istream& input, const std::string& name,
                                 std::uint64_t most_bytes);

// Allows half of this machine's memory. Throws std::system_error if the file cannot be read.
SparseMatrix read_matrix_market(const std::string& path);

} // namespace cuport::bench
