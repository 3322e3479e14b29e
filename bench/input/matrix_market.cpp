#include "bench/input/matrix_market.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>
#include <tuple>

namespace cuport::bench {
namespace {

constexpr std::string_view kBanner = "'%%MatrixMarket matrix coordinate real general'";

std::string lower(std::string_view word) {
  std::string result(word);
  for (char& letter : result)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

// Safe to print, whatever the file holds.
std::string quote(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  std::string result = "'";
  for (const char letter : word.substr(0, kLongest))
    result += letter >= ' ' && letter <= '~' ? letter : '?';
  return result + (word.size() > kLongest ? "...'" : "'");
}

// The file as lines of words. Any of LF, CRLF and CR ends a line.
class Lines {
public:
  Lines(std::istream& input, const std::string& name) : input_(*input.rdbuf()), name_(name) {}

  // Moves to the next line that is not blank.
  bool next() {
    while (read_line()) {
      split();
      if (!words_.empty()) return true;
    }
    return false;
  }

  // Also passes over comments.
  bool next_data() {
    while (next()) {
      words_.erase(std::ranges::find_if(words_, [](auto word) { return word[0] == '%'; }),
                   words_.end());
      if (!words_.empty()) return true;
    }
    return false;
  }

  const std::vector<std::string_view>& words() const { return words_; }
  std::uint64_t number() const { return std::max<std::uint64_t>(number_, 1); }

  [[noreturn]] void fail(const std::string& message) const { fail_at(number(), message); }
  [[noreturn]] void fail_at(std::uint64_t line, const std::string& message) const {
    throw MatrixMarketError(name_ + ':' + std::to_string(line) + ": " + message);
  }

private:
  bool read_line() {
    constexpr std::size_t kLongestLine = 1 << 20;
    constexpr int kEnd = std::char_traits<char>::eof();
    int letter = input_.sbumpc();
    if (letter == kEnd) return false;
    ++number_;
    text_.clear();
    for (; letter != kEnd && letter != '\n' && letter != '\r'; letter = input_.sbumpc()) {
      if (letter == 0)
        fail("this is not plain text; unpack a compressed file, and save UTF-16 as UTF-8");
      if (text_.size() == kLongestLine) fail("the line is longer than 1 MiB");
      text_ += static_cast<char>(letter);
    }
    if (letter == '\r' && input_.sgetc() == '\n') input_.sbumpc();
    if (number_ == 1 && text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    return true;
  }

  void split() {
    const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\x1A'; };
    words_.clear();
    for (auto end = text_.begin(); end != text_.end();) {
      const auto start = std::find_if_not(end, text_.end(), is_space);
      end = std::find_if(start, text_.end(), is_space);
      if (start != end) words_.emplace_back(start, end);
    }
  }

  std::streambuf& input_;
  const std::string& name_;
  std::uint64_t number_ = 0;
  std::string text_;
  std::vector<std::string_view> words_;
};

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  const auto used = static_cast<std::size_t>(end - word.data());
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (used != word.size()) {
    if (word[used] != 'D' && word[used] != 'd') return std::nullopt;
    return to_number(std::string(word).replace(used, 1, "e")); // Fortran's exponent.
  }
  if (error == std::errc()) return value;
  return lower(word).find("e-") == std::string::npos ? HUGE_VAL : 0;
}

struct Header {
  bool is_array = false, is_pattern = false;
  int mirror = 0; // The sign of an entry's mirror image, or 0 if it has none.
  int rows = 0, columns = 0;
  std::uint64_t entries = 0;
};

struct Entry {
  int row, column;
  float value;
  bool is_mirrored;
  std::uint64_t line;
};

class Reader {
public:
  Reader(std::istream& input, const std::string& name) : lines_(input, name) {}

  SparseMatrix read(std::uint64_t most_bytes) {
    read_banner();
    read_size();
    check_room(most_bytes);
    read_entries();
    return compress();
  }

private:
  void read_banner() {
    if (!lines_.next()) lines_.fail("the file is empty");
    const auto is_banner = [](std::string_view word) {
      return lower(word.substr(std::min(word.find_first_not_of('%'), word.size()))) ==
             "matrixmarket";
    };
    const std::uint64_t first = lines_.number();
    while (!is_banner(lines_.words()[0])) {
      if (lines_.words()[0][0] != '%' || !lines_.next())
        lines_.fail_at(first,
                       "a Matrix Market file begins with a line like " + std::string(kBanner));
    }
    if (lines_.words().size() < 5)
      lines_.fail("expected five words, as in " + std::string(kBanner));
    choose(1, {"matrix"});
    header_.is_array = choose(2, {"coordinate", "array"}) == "array";
    header_.is_pattern = choose(3, {"real", "double", "integer", "pattern"}) == "pattern";
    const std::string symmetry = choose(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
    header_.mirror = symmetry == "general" ? 0 : symmetry == "skew-symmetric" ? -1 : 1;
    if (header_.is_array && header_.is_pattern) lines_.fail("an array cannot be a pattern");
  }

  std::string choose(std::size_t position, std::initializer_list<std::string_view> known) const {
    std::string word = lower(lines_.words()[position]), listed;
    for (const std::string_view each : known) {
      if (word == each) return word;
      listed.append(listed.empty() ? "" : ", ").append(each);
    }
    lines_.fail(quote(lines_.words()[position]) + " is not supported; expected one of: " + listed);
  }

  void expect_words(std::size_t count, const char* what) const {
    const std::size_t found = lines_.words().size();
    if (found == count) return;
    lines_.fail(std::string("expected ") + what + ", and found " + std::to_string(found) +
                (found == 1 ? " word" : " words"));
  }

  int whole_number(std::size_t position, const char* what, int least, int most) const {
    const std::string_view word = lines_.words()[position];
    const std::optional<double> value = to_number(word);
    if (!value || *value != std::floor(*value))
      lines_.fail(std::string(what) + ' ' + quote(word) + " is not a whole number");
    if (*value < least || *value > most) {
      lines_.fail(std::string(what) + ' ' + quote(word) + " is outside " + std::to_string(least) +
                  " to " + std::to_string(most));
    }
    return static_cast<int>(*value);
  }

  void read_size() {
    if (!lines_.next_data()) lines_.fail("the file ends before the matrix's size");
    if (header_.is_array)
      expect_words(2, "the numbers of rows and columns");
    else
      expect_words(3, "the numbers of rows, columns and entries");
    header_.rows = whole_number(0, "the number of rows", 1, INT_MAX - 1);
    header_.columns = whole_number(1, "the number of columns", 1, INT_MAX - 1);
    if (header_.mirror != 0 && header_.rows != header_.columns)
      lines_.fail("a symmetric or skew-symmetric matrix must be square");
    const std::int64_t rows = header_.rows;
    header_.entries = !header_.is_array     ? whole_number(2, "the number of entries", 0, INT_MAX)
                      : header_.mirror == 0 ? rows * header_.columns
                                            : rows * (rows + header_.mirror) / 2;
  }

  void check_room(std::uint64_t most_bytes) const {
    const std::uint64_t stored = header_.entries * (header_.mirror == 0 ? 1 : 2);
    if (stored > INT_MAX) lines_.fail("the matrix has more entries than 32-bit indices can count");
    // A product also needs its vectors and their reference copies.
    constexpr std::uint64_t kEntryBytes = 2 * sizeof(Entry), kRowOrColumnBytes = 32;
    const std::uint64_t bytes =
        stored * kEntryBytes +
        (std::uint64_t{0} + header_.rows + header_.columns) * kRowOrColumnBytes;
    if (bytes <= most_bytes) return;
    lines_.fail("the matrix is too large: it needs " + std::to_string(bytes >> 20) +
                " MiB of memory, and the limit is " + std::to_string(most_bytes >> 20) + " MiB");
  }

  float value_at(std::size_t position) const {
    const std::string_view word = lines_.words()[position];
    const std::optional<double> value = to_number(word);
    if (!value) {
      const bool has_comma = word.find(',') != std::string_view::npos;
      lines_.fail("the value " + quote(word) + " is not a number" +
                  (has_comma ? "; write it with a decimal point and no commas" : ""));
    }
    if (!std::isfinite(static_cast<float>(*value)))
      lines_.fail("the value " + quote(word) + " is not finite in single precision");
    return static_cast<float>(*value);
  }

  // The stated count is not trusted with an allocation: entries take room as they are read.
  void read_entries() {
    const std::uint64_t size_line = lines_.number();
    const std::string promised = std::to_string(header_.entries) + " entries that line " +
                                 std::to_string(size_line) + " states";
    const auto first_row = [&](int column) {
      return header_.mirror == 0 ? 0 : column + (header_.mirror < 0 ? 1 : 0);
    };
    int row = first_row(0), column = 0; // An array's place. It goes down each column in turn.
    for (std::uint64_t count = 0; count < header_.entries; ++count) {
      if (!lines_.next_data())
        lines_.fail("the file ends after " + std::to_string(count) + " of the " + promised);
      if (!header_.is_array) {
        read_coordinate();
        continue;
      }
      expect_words(1, "one value");
      if (const float value = value_at(0); value != 0) add(row, column, value);
      if (++row == header_.rows) row = first_row(++column);
    }
    if (lines_.next_data()) lines_.fail("there are more than the " + promised);
  }

  void read_coordinate() {
    if (header_.is_pattern)
      expect_words(2, "a row and a column");
    else
      expect_words(3, "a row, a column and a value");
    const int row = whole_number(0, "the row", 1, header_.rows) - 1;
    const int column = whole_number(1, "the column", 1, header_.columns) - 1;
    const float value = header_.is_pattern ? 1 : value_at(2);
    if (header_.mirror < 0 && row == column && value != 0)
      lines_.fail("a skew-symmetric matrix has only zeros on its diagonal");
    add(row, column, value);
  }

  void add(int row, int column, float value) {
    entries_.push_back({row, column, value, false, lines_.number()});
    if (header_.mirror != 0 && row != column)
      entries_.push_back({column, row, header_.mirror < 0 ? -value : value, true, lines_.number()});
  }

  // Takes the entries of one place.
  float sum(const Entry* first, const Entry* last) const {
    double total = 0;
    for (const Entry* entry = first; entry != last; ++entry) {
      total += entry->value;
      // Summing these would double a matrix that was saved whole under a symmetric banner.
      if (entry->is_mirrored == first->is_mirrored) continue;
      const auto [earlier, later] = std::minmax(first->line, entry->line);
      lines_.fail_at(later, "this entry mirrors that of line " + std::to_string(earlier) +
                                "; keep one triangle, or write 'general' in the first line");
    }
    if (!std::isfinite(static_cast<float>(total)))
      lines_.fail_at(first->line, "this entry and its duplicates overflow single precision");
    return static_cast<float>(total);
  }

  SparseMatrix compress() {
    // Ordering duplicates by value makes their sum the same in any file.
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
      return std::tie(a.row, a.column, a.value) < std::tie(b.row, b.column, b.value);
    });
    SparseMatrix matrix{header_.rows, header_.columns, std::vector<int>(header_.rows + 1)};
    const Entry* const end = entries_.data() + entries_.size();
    for (const Entry *first = entries_.data(), *last = first; first != end; first = last) {
      while (last != end && last->row == first->row && last->column == first->column) ++last;
      matrix.column_indices.push_back(first->column);
      matrix.values.push_back(sum(first, last));
      ++matrix.row_starts[first->row + 1];
    }
    for (int row = 0; row < matrix.rows; ++row)
      matrix.row_starts[row + 1] += matrix.row_starts[row];
    return matrix;
  }

  Lines lines_;
  Header header_;
  std::vector<Entry> entries_;
};

} // namespace

SparseMatrix parse_matrix_market(std::istream& input, const std::string& name,
                                 std::uint64_t most_bytes) {
  return Reader(input, name).read(most_bytes);
}

SparseMatrix read_matrix_market(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (const int error = !file ? errno : std::filesystem::is_directory(path) ? EISDIR : 0)
    throw std::system_error(error, std::generic_category(), "cannot read '" + path + "'");
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return parse_matrix_market(file, path, memory / 2);
}

} // namespace cuport::bench
