#include "translator/ptx/syntax/parse.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>

namespace cuport::ptx {
namespace {

constexpr int kDeepestNesting = 64;
constexpr std::uint64_t kMostRegisters = 4096; // In all the declarations of one text.

// By how tightly they bind, with each longer sign before any that it starts with.
constexpr std::array<std::pair<std::string_view, int>, 10> kSigns = {{{"|", 1},
                                                                      {"^", 2},
                                                                      {"&", 3},
                                                                      {"<<", 4},
                                                                      {">>", 4},
                                                                      {"+", 5},
                                                                      {"-", 5},
                                                                      {"*", 6},
                                                                      {"/", 6},
                                                                      {"%", 6}}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool continues_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

class Parser {
public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::vector<Statement> statements() {
    while (next() != '\0' || !rest_.empty()) {
      if (take(";")) continue;
      if (take("{"))
        all_.push_back({.kind = Statement::Kind::Open});
      else if (take("}"))
        all_.push_back({.kind = Statement::Kind::Close});
      else if (take(".pragma"))
        rest_.remove_prefix(std::min(rest_.find(';'), rest_.size()));
      else if (take(".reg"))
        registers();
      else
        instruction_or_label();
    }
    return std::move(all_);
  }

private:
  [[noreturn]] void fail() const {
    const std::size_t end = std::min<std::size_t>(rest_.find_first_of(";\n"), 40);
    throw Unknown(rest_.empty() ? "an unfinished statement"
                                : "the text at '" + std::string(rest_.substr(0, end)) + "'");
  }

  // The first character after blanks and comments.
  char next() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
      if (!rest_.starts_with("//") && !rest_.starts_with("/*")) break;
      const std::string_view closer = rest_[1] == '/' ? "\n" : "*/";
      const std::size_t end = rest_.find(closer, 2);
      rest_.remove_prefix(end == rest_.npos ? rest_.size() : end + closer.size());
    }
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool take(std::string_view sign) {
    next();
    const bool is_there = rest_.starts_with(sign);
    if (is_there) rest_.remove_prefix(sign.size());
    return is_there;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) fail();
  }

  // With the `::` of words such as L2::128B.
  std::string word() {
    // A statement without operands keeps both signs of `%%`.
    if (next() == '%' && rest_.starts_with("%%")) rest_.remove_prefix(1);
    std::size_t size = next() == '%' ? 1 : 0;
    while (size < rest_.size() && (continues_name(rest_[size]) || rest_.substr(size, 2) == "::"))
      size += rest_[size] == ':' ? 2 : 1;
    if (size == 0) fail();
    const std::string found(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return found;
  }

  void end_statement() {
    if (next() != '\0' && next() != '}') expect(";");
  }

  void registers() {
    expect(".");
    const std::string type = word();
    if (bits_of(type) == 0) throw Unknown("a register of the kind '." + type + "'");
    const auto add = [&](std::string name) {
      if (++registers_ > kMostRegisters) throw Unknown("so many registers");
      all_.push_back({.kind = Statement::Kind::Register, .name = std::move(name), .types = {type}});
    };
    do {
      const std::string name = word();
      if (!take("<")) {
        add(name);
        continue;
      }
      const std::uint64_t count = term(0);
      for (std::uint64_t i = 0; i < count; ++i) add(name + std::to_string(i));
      expect(">");
    } while (take(","));
    end_statement();
  }

  void instruction_or_label() {
    Statement statement;
    if (take("@")) statement.guard = single(0);
    statement.opcode = statement.name = word();
    if (!statement.guard && take(":")) {
      statement.kind = Statement::Kind::Label;
      return all_.push_back(std::move(statement));
    }
    while (take(".")) {
      const std::string part = word();
      statement.opcode += "." + part;
      (bits_of(part) != 0 ? statement.types : statement.modifiers).push_back(part);
    }
    if (next() != ';' && next() != '}' && next() != '\0') {
      do statement.operands.push_back(operand());
      while (take(","));
    }
    end_statement();
    all_.push_back(std::move(statement));
  }

  Operand operand() {
    if (take("{")) {
      Operand vector{.kind = Operand::Kind::Vector};
      do vector.parts.push_back(single(0));
      while (take(","));
      expect("}");
      return vector;
    }
    if (take("[")) {
      Operand address{.kind = Operand::Kind::Address, .parts = {single(0)}};
      if (next() != ']') address.value = static_cast<std::int64_t>(expression(0, 0));
      expect("]");
      return address;
    }
    Operand first = single(0);
    if (!take("|")) return first;
    return {.kind = Operand::Kind::Pair, .parts = {std::move(first), single(0)}};
  }

  Operand single(int depth) {
    const std::string_view start = rest_;
    const bool is_negated = take("!") || take("-");
    if (std::optional<Operand> number = real()) {
      const int sign_bit = number->is(Operand::Kind::Single) ? 31 : 63;
      number->value ^= static_cast<std::int64_t>(std::uint64_t{is_negated} << sign_bit);
      return *number;
    }
    if (is_digit(next()) || next() == '(' || next() == '~' || next() == '+' || next() == '-' ||
        rest_.starts_with("WARP_SZ")) {
      rest_ = start;
      return {.kind = Operand::Kind::Integer,
              .value = static_cast<std::int64_t>(expression(0, depth))};
    }
    Operand named{.kind = Operand::Kind::Name, .name = word(), .is_negated = is_negated};
    if (named.name == "_") return {};
    if (take(".")) named.selector = word();
    return named;
  }

  // 0f3F800000, 0d3FF0000000000000, 1.0 or 1e3.
  std::optional<Operand> real() {
    if (!is_digit(next()) && !(next() == '.' && rest_.size() > 1 && is_digit(rest_[1])))
      return std::nullopt;
    const char mark = rest_.size() > 1 && rest_[0] == '0' ? static_cast<char>(rest_[1] | ' ') : ' ';
    if (mark == 'f' || mark == 'd') {
      rest_.remove_prefix(2);
      return Operand{.kind = mark == 'f' ? Operand::Kind::Single : Operand::Kind::Double,
                     .value = static_cast<std::int64_t>(digits(16))};
    }
    const std::size_t end = rest_.find_first_not_of("0123456789");
    if (end == rest_.npos || (rest_[end] != '.' && (rest_[end] | ' ') != 'e')) return std::nullopt;
    double value = 0;
    finish_number(std::from_chars(rest_.data(), rest_.data() + rest_.size(), value));
    return Operand{.kind = Operand::Kind::Double, .value = std::bit_cast<std::int64_t>(value)};
  }

  void finish_number(std::from_chars_result result) {
    if (result.ec != std::errc()) fail();
    rest_.remove_prefix(result.ptr - rest_.data());
  }

  std::uint64_t digits(int base) {
    std::uint64_t value = 0;
    finish_number(std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base));
    return value;
  }

  std::uint64_t term(int depth) {
    if (depth > kDeepestNesting) fail();
    if (take("-")) return 0 - term(depth + 1);
    if (take("+")) return term(depth + 1);
    if (take("~")) return ~term(depth + 1);
    if (take("!")) return term(depth + 1) == 0 ? 1 : 0;
    if (take("WARP_SZ")) return 32;
    if (take("(")) {
      const std::uint64_t value = expression(0, depth + 1);
      expect(")");
      return value;
    }
    const int base = take("0x") || take("0X")   ? 16
                     : take("0b") || take("0B") ? 2
                     : next() == '0'            ? 8
                                                : 10;
    const std::uint64_t value = digits(base);
    if (rest_.starts_with('U')) rest_.remove_prefix(1);
    return value;
  }

  std::uint64_t expression(int weaker, int depth) {
    std::uint64_t value = term(depth);
    for (;;) {
      next();
      const auto sign = std::ranges::find_if(
          kSigns, [&](const auto& each) { return rest_.starts_with(each.first); });
      if (sign == kSigns.end() || sign->second <= weaker) return value;
      rest_.remove_prefix(sign->first.size());
      value = apply(sign->first[0], value, expression(sign->second, depth + 1));
    }
  }

  std::uint64_t apply(char sign, std::uint64_t left, std::uint64_t right) const {
    const auto signed_left = static_cast<std::int64_t>(left);
    const auto signed_right = static_cast<std::int64_t>(right);
    if ((sign == '/' || sign == '%') && signed_right <= 0) fail();
    switch (sign) {
    case '|': return left | right;
    case '^': return left ^ right;
    case '&': return left & right;
    case '<': return right < 64 ? left << right : 0;
    case '>': return signed_left >> std::min<std::uint64_t>(right, 63);
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return signed_left / signed_right;
    default: return left % right;
    }
  }

  std::string_view rest_;
  std::vector<Statement> all_;
  std::uint64_t registers_ = 0;
};

} // namespace

std::vector<Operand> Operand::elements() const {
  return is(Kind::Vector) || is(Kind::Pair) ? parts : std::vector{*this};
}

bool Statement::has(std::string_view modifier) const {
  return std::ranges::count(modifiers, modifier) != 0;
}

std::string Statement::choice(std::string_view words) const {
  for (const std::string& modifier : modifiers)
    if (is_among(modifier, words)) return modifier;
  return "";
}

const Operand& Statement::operand(std::size_t index) const {
  if (index >= operands.size()) throw Unknown("'" + opcode + "' with so few operands");
  return operands[index];
}

const std::string& Statement::type(std::size_t index) const {
  if (index >= types.size()) throw unknown();
  return types[index];
}

std::vector<std::string> words_of(std::string_view text, char separator) {
  std::vector<std::string> words;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find(separator, at), text.size());
    if (end > at) words.emplace_back(text.substr(at, end - at));
  }
  return words;
}

bool is_among(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (auto at = words.find(word); at != words.npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

unsigned bits_of(std::string_view type) {
  static constexpr std::array<std::pair<unsigned, std::string_view>, 8> kTypes = {
      {{1, "pred b1"},
       {2, "u2 s2"},
       {4, "u4 s4"},
       {8, "b8 u8 s8 e4m3 e5m2"},
       {16, "b16 u16 s16 f16 bf16 e4m3x2 e5m2x2"},
       {32, "b32 u32 s32 f32 tf32 f16x2 bf16x2 u16x2 s16x2"},
       {64, "b64 u64 s64 f64"},
       {128, "b128"}}};
  for (const auto& [bits, names] : kTypes)
    if (is_among(type, names)) return bits;
  return 0;
}

std::string substitute(std::string_view text, const std::map<unsigned, std::string>& operands) {
  std::string result;
  while (!text.empty()) {
    std::size_t size = 1;
    unsigned number = 0;
    const char* const end = text.data() + text.size();
    if (text.starts_with("$$") || text.starts_with("${:uid}")) {
      result += text[1] == '$' ? '$' : '0';
      size = text[1] == '$' ? 2 : 7;
    } else if (text.size() > 1 && text[0] == '$' && (is_digit(text[1]) || text[1] == '{')) {
      const bool is_braced = text[1] == '{'; // As in ${0:n}, whose letter PTX has no use for.
      size = std::from_chars(text.data() + 1 + is_braced, end, number).ptr - text.data();
      if (is_braced) size = std::min(text.find('}'), text.size() - 1) + 1;
      const auto given = operands.find(number);
      result += given != operands.end() ? given->second : "$" + std::to_string(number);
    } else {
      result += text[0];
    }
    text.remove_prefix(size);
  }
  return result;
}

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

} // namespace cuport::ptx
