// A matrix that is accepted can be multiplied without leaving its arrays.
#include "bench/input/matrix_market.h"
#include "tests/fuzz/fuzz.h"

#include <cmath>
#include <sstream>

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuport;
  std::istringstream input{std::string(fuzz::as_text(data, size))};
  bench::SparseMatrix matrix;
  try {
    matrix = bench::parse_matrix_market(input, "input", 1 << 20);
  } catch (const bench::MatrixMarketError&) {
    return 0;
  }
  fuzz::require(std::ssize(matrix.row_starts) == matrix.rows + 1 && matrix.row_starts[0] == 0);
  fuzz::require(matrix.row_starts.back() == std::ssize(matrix.values));
  for (int row = 0; row < matrix.rows; ++row) {
    int last = -1;
    for (int at = matrix.row_starts[row]; at != matrix.row_starts[row + 1]; ++at) {
      const int column = matrix.column_indices.at(at);
      fuzz::require(column > last && column < matrix.columns && std::isfinite(matrix.values[at]));
      last = column;
    }
  }
  return 0;
}
