#include "bench/input/matrix_market.h"

#include <gtest/gtest.h>

#include <sstream>

namespace cuport::bench {
namespace {

SparseMatrix parse(const std::string& text) {
  std::istringstream input(text);
  return parse_matrix_market(input, "m", 1 << 30);
}

std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const MatrixMarketError& error) {
    return error.what();
  }
  return "no error";
}

const std::string kStart = "%%MatrixMarket matrix ";
const std::string kGeneral = kStart + "coordinate real general\n";

TEST(MatrixMarket, EverySpellingGivesTheSameMatrix) {
  const SparseMatrix expected{3, 3, {0, 2, 2, 4}, {0, 2, 0, 2}, {4, -2, -2, 15}};
  for (const std::string& text : {
           kGeneral + "3 3 4\n1 1 4\n1 3 -2\n3 1 -2\n3 3 15\n",
           kGeneral + "3 3 5\n3 3 7.5\n3 1 -2\n1 3 -2\n3 3 7.5\n1 1 4",
           kGeneral +
               "% note\n\n 3\t3 4 \n\n1 1 +4.\n% more\n1 3 -.2e1 % why\n3 1 -2\n3.0 3 1.5D+01\n\n",
           kStart + "coordinate integer symmetric\r\n3 3 3\r\n1 1 4\r\n3 1 -2\r\n3 3 15\r\n",
           kStart + "coordinate real hermitian\r3 3 3\r1 1 4\r1 3 -2\r3 3 15\r",
           "\xEF\xBB\xBF\n% title\n" + kStart + "array real symmetric\n3 3\n4\n0\n-2\n0\n0\n15\n",
           std::string(
               "%matrixmarket MATRIX Array Double GENERAL\n3 3\n4\n0\n-2\n0\n0\n0\n-2\n0\n15\n"),
       })
    EXPECT_EQ(parse(text), expected) << text;
}

TEST(MatrixMarket, SkewPatternAndOblong) {
  const SparseMatrix skew{3, 3, {0, 1, 3, 4}, {1, 0, 2, 1}, {-5, 5, -7, 7}};
  EXPECT_EQ(parse(kStart + "coordinate real skew-symmetric\n3 3 2\n2 1 5\n3 2 7\n"), skew);
  EXPECT_EQ(parse(kStart + "array real skew-symmetric\n3 3\n5\n0\n7\n"), skew);
  EXPECT_EQ(parse(kStart + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"),
            (SparseMatrix{2, 2, {0, 2, 3}, {0, 1, 0}, {1, 1, 1}}));
  EXPECT_EQ(parse(kStart + "array real general\n2 3\n1\n2\n3\n4\n0\n6\n"),
            (SparseMatrix{2, 3, {0, 2, 5}, {0, 1, 0, 1, 2}, {1, 3, 2, 4, 6}}));
  EXPECT_EQ(parse(kGeneral + "2 1 0\n"), (SparseMatrix{2, 1, {0, 0, 0}}));
  EXPECT_EQ(parse(kGeneral + "1 1 1\n1 1 1e-999\n").values, std::vector<float>{0});
}

TEST(MatrixMarket, ErrorsNameTheLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "m:1: the file is empty"},
      {"3 3 1\n1 1 1\n", "m:1: a Matrix Market file begins"},
      {std::string("\x1F\x8B\x08\0\0", 5), "m:1: this is not plain text"},
      {kStart + "coordinate complex general\n", "m:1: 'complex' is not supported"},
      {kStart + "coordinate real\n", "m:1: expected five words"},
      {kGeneral + "% only\n", "m:2: the file ends before"},
      {kGeneral + "3 3\n", "m:2: expected the numbers of rows, columns and entries"},
      {kGeneral + "-3 3 1\n", "m:2: the number of rows '-3' is outside"},
      {kGeneral + "3 3 99999999999999999999\n", "m:2: the number of entries"},
      {kGeneral + "2000000000 2 1\n1 1 1\n", "m:2: the matrix is too large"},
      {kGeneral + "9 9 2000000000\n1 1 1\n", "m:2: the matrix is too large"},
      {kStart + "array real general\n2000000000 2000000000\n", "m:2: the matrix has more entries"},
      {kGeneral + "3 3 2\r\n\r\n1 1 1\r\n", "m:4: the file ends after 1 of the 2 entries"},
      {kGeneral + "3 3 1\n1 1 1\n2 2 2\n", "m:4: there are more than the 1 entries"},
      {kGeneral + "3 3 1\n0 1 1\n", "m:3: the row '0' is outside 1 to 3"},
      {kGeneral + "3 3 1\n1 4 1\n", "m:3: the column '4' is outside 1 to 3"},
      {kGeneral + "3 3 1\n1.5 1 1\n", "m:3: the row '1.5' is not a whole number"},
      {kGeneral + "3 3 1\nnan 1 1\n", "m:3: the row 'nan' is not a whole number"},
      {kGeneral + "3 3 1\n1 1\n", "m:3: expected a row, a column and a value"},
      {kGeneral + "3 3 1\n1 1 1,5\n", "m:3: the value '1,5' is not a number; write it"},
      {kGeneral + "3 3 1\n1 1 \x1B[2J\n", "m:3: the value '?[2J' is not a number"},
      {kGeneral + "3 3 1\n1 1 1e39\n", "m:3: the value '1e39' is not finite"},
      {kGeneral + "3 3 2\n1 1 3e38\n1 1 3.1e38\n", "m:3: this entry and its duplicates overflow"},
      {kGeneral + std::string(2 << 20, '1'), "m:2: the line is longer"},
      {kStart + "coordinate real symmetric\n2 3 0\n", "m:2: a symmetric or skew-symmetric matrix"},
      {kStart + "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n",
       "m:4: this entry mirrors that of line 3"},
      {kStart + "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "m:3: a skew-symmetric matrix"},
  };
  for (const auto& [text, start] : cases) EXPECT_EQ(error_of(text).substr(0, start.size()), start);
  EXPECT_THROW(read_matrix_market("no-such.mtx"), std::system_error);
  EXPECT_THROW(read_matrix_market("."), std::system_error);
}

} // namespace
} // namespace cuport::bench
