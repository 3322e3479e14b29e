#include "translator/emit/text.h"

#include <bit>

namespace cuport::emit {
namespace {

constexpr std::size_t kColumns = 100;

// The length of the UTF-8 sequence at the start of `text`, or 0 if it is no such thing.
std::size_t character_length(std::string_view text) {
  const auto length =
      static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  for (const char c : text.substr(1, length - 1))
    if (std::countl_one(static_cast<unsigned char>(c)) != 1) return 0;
  return length;
}

// The space at which to break a line: after a comma or an operator, nested as little as can be.
std::size_t best_break(std::string_view code, std::size_t room) {
  std::size_t best = std::string_view::npos;
  long best_cost = 0;
  long depth = 0;
  char quote = 0;
  for (std::size_t i = 1; i < code.size() && (i <= room || best == std::string_view::npos); ++i) {
    const char c = code[i - 1];
    if (quote != 0) {
      if (c == '\\')
        ++i;
      else if (c == quote)
        quote = 0;
      if (quote != 0) continue;
    } else if (c == '"' || c == '\'') {
      quote = c;
      continue;
    }
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    const bool after_operator =
        std::string_view(",;+-/&|?:=<>").find(c) != std::string_view::npos ||
        (c == '*' && i > 1 && code[i - 2] == ' ');
    if (code[i] != ' ' || !after_operator) continue;
    constexpr long kColumnsPerLevel = 24;
    const long cost =
        (depth + (c == ',' || c == ';' ? 0 : 1)) * kColumnsPerLevel - static_cast<long>(i);
    if (best == std::string_view::npos || cost < best_cost) {
      best = i;
      best_cost = cost;
    }
  }
  return best;
}

} // namespace

std::string line_comment(std::string_view text) {
  std::string line = "// ";
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0)
      line += '?';
    else if (static_cast<unsigned char>(text[0]) < ' ')
      line += ' ';
    else
      line += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  line.erase(line.find_last_not_of(' ') + 1);
  // A backslash, or its trigraph, would join the next line to the comment.
  if (line.ends_with('\\') || line.ends_with("?\?/")) line += " .";
  return line;
}

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n') {
      text += "\\n";
    } else if (c == '"' || c == '\\' || (c == '?' && text.ends_with('?'))) {
      text += {'\\', c};
    } else if (byte < ' ' || byte > '~') {
      text += '\\';
      for (const int shift : {6, 3, 0}) text += static_cast<char>('0' + (byte >> shift & 7));
    } else {
      text += c;
    }
  }
  return text + "\"";
}

std::string laid_out(std::string_view code, std::size_t indent) {
  constexpr std::size_t kLeastRoom = 40;
  std::string lines;
  for (std::size_t margin = indent;; margin = indent + 4) {
    const std::size_t room = kColumns - std::min(margin, kColumns - kLeastRoom);
    const std::size_t end = code.size() <= room ? std::string_view::npos : best_break(code, room);
    lines.append(margin, ' ').append(code.substr(0, end)).append("\n");
    if (end == std::string_view::npos) return lines;
    code.remove_prefix(end + 1);
  }
}

} // namespace cuport::emit
