#include "module/tokens.h"

#include <algorithm>
#include <cctype>

namespace cuport::module {
namespace {

bool is_in_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

// A backslash carries a line on.
std::size_t end_of_line(std::string_view text, std::size_t at) {
  for (at = text.find('\n', at); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    const std::string_view before = text.substr(0, at);
    if (!before.ends_with('\\') && !before.ends_with("\\\r")) return at;
  }
  return text.size();
}

// Follows the conditions that are plainly 0 or 1. Of any other, every branch is seen.
class Conditions {
public:
  bool hides() const { return std::ranges::count(open_, Branch::Hidden) != 0; }

  void take(const std::vector<std::string_view>& directive) {
    const std::string_view name = directive.size() > 1 ? directive[1] : "";
    const std::string_view condition = name == "if" && directive.size() == 3 ? directive[2] : "";
    if (name.starts_with("if"))
      open_.push_back(condition == "0"   ? Branch::Hidden
                      : condition == "1" ? Branch::Chosen
                                         : Branch::Unknown);
    else if (name == "endif" && !open_.empty())
      open_.pop_back();
    else if ((name == "else" || name == "elif") && !open_.empty())
      open_.back() = open_.back() == Branch::Chosen ? Branch::Hidden : Branch::Unknown;
  }

private:
  enum class Branch : unsigned char { Unknown, Hidden, Chosen };
  std::vector<Branch> open_;
};

} // namespace

std::size_t end_of_token(std::string_view text, std::size_t at) {
  const char first = text[at];
  if (text.substr(at, 2) == "//") return end_of_line(text, at);
  if (text.substr(at, 2) == "/*") return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  std::size_t end = at + 1;
  if (first == '"' || first == '\'') {
    while (end < text.size() && text[end] != first && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  while (is_in_word(first) && end < text.size() && is_in_word(text[end])) ++end;
  return end;
}

bool is_word(std::string_view token) { return !token.empty() && is_in_word(token[0]); }

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens, directive;
  Conditions conditions;
  std::size_t directive_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view token = text.substr(at, end_of_token(text, at) - at);
    if (!directive.empty() && at >= directive_end) {
      conditions.take(directive);
      directive.clear();
    }
    if (token == "#" && directive.empty()) directive_end = end_of_line(text, at);
    const bool is_blank = std::isspace(static_cast<unsigned char>(token[0])) != 0 ||
                          token.starts_with("//") || token.starts_with("/*");
    if (!is_blank && at < directive_end)
      directive.push_back(token);
    else if (!is_blank && !conditions.hides())
      tokens.push_back(token);
    at += token.size();
  }
  return tokens;
}

std::size_t closing_bracket(std::span<const std::string_view> tokens, std::size_t open) {
  const std::string_view close = tokens[open] == "(" ? ")" : tokens[open] == "[" ? "]" : "}";
  std::size_t depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at] == tokens[open]) ++depth;
    if (tokens[at] == close && --depth == 0) return at;
  }
  return tokens.size();
}

} // namespace cuport::module
