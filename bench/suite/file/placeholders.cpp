#include "bench/suite/file/placeholders.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace cuport::suite {
namespace {

struct Piece {
  std::string text;
  bool is_name = false;
};

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end = text[at] == '{' ? text.find('}', at) : text.npos;
    const std::string_view inner = end == text.npos ? "" : text.substr(at + 1, end - at - 1);
    if (inner.starts_with('{') && is_name(inner.substr(1)) && text.substr(end).starts_with("}}")) {
      pieces.back().text.append(inner) += '}';
      at = end + 1;
    } else if (is_name(inner) && !text.substr(0, at).ends_with('$')) {
      pieces.insert(pieces.end(), {{std::string(inner), true}, {}});
      at = end;
    } else {
      pieces.back().text += text[at];
    }
  }
  return pieces;
}

const std::string& value_named(const std::string& name, const bench::Pairs& values) {
  for (const auto& [each, value] : values)
    if (each == name) return value;
  throw std::invalid_argument("{" + name + "} has no value here; add '" + name +
                              "' to the program's axes, or write {{" + name +
                              "}} for the braces themselves");
}

const char* variable_for(const std::string& name) {
  return name == "nvcc" ? kNvccVariable : name == "cuda" ? kCudaVariable : nullptr;
}

// Follows a command far enough to know which quotes are open.
class Quoting {
public:
  void pass(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char letter = text[at], inside = open();
      if ((inside == letter && letter != '(') || (inside == '(' && letter == ')')) {
        open_.pop_back();
      } else if (inside == '\'' || inside == '#') {
        if (inside == '#' && letter == '\n') open_.pop_back();
      } else if (letter == '\\') {
        is_doubtful_ |= ++at == text.size();
      } else if (inside == '"') {
        if (letter == '(' && at > 0 && text[at - 1] == '$') open_ += letter;
      } else if (letter == '\'' || letter == '"' || letter == '(' ||
                 (letter == '#' && at > 0 && std::isspace(text[at - 1] & 0xFF))) {
        open_ += letter;
      }
    }
    is_doubtful_ |= text.find('`') != text.npos || text.find("<<") != text.npos;
  }

  // Leaves the open quotes for the length of a word that has its own.
  std::string around(const std::string& word) const {
    if (open() == '#') return "";
    return open() == '\'' || open() == '"' ? open() + word + open() : word;
  }
  bool is_doubtful() const { return is_doubtful_; }

private:
  char open() const { return open_.empty() ? '\0' : open_.back(); }

  std::string open_;
  bool is_doubtful_ = false; // Backquotes and here-documents have rules of their own.
};

} // namespace

bool is_name(std::string_view text) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return !text.empty() && !std::isdigit(text[0] & 0xFF) && std::ranges::all_of(text, fits);
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || std::string_view("_-+.,:/@%").find(letter) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string fill_text(std::string_view text, const bench::Pairs& values) {
  std::string filled;
  for (const Piece& piece : pieces_of(text))
    filled += piece.is_name ? value_named(piece.text, values) : piece.text;
  return filled;
}

std::string fill_command(std::string_view command, const bench::Pairs& values) {
  std::string filled;
  Quoting quoting;
  for (const Piece& piece : pieces_of(command)) {
    if (!piece.is_name) {
      quoting.pass(piece.text);
      filled += piece.text;
    } else if (const char* variable = variable_for(piece.text)) {
      filled += quoting.around(std::string("\"$") + variable + '"');
    } else if (const std::string& value = value_named(piece.text, values);
               shell_word(value) == value) {
      filled += value;
    } else if (quoting.is_doubtful()) {
      throw std::invalid_argument("{" + piece.text + "} needs quotes, which cannot follow a " +
                                  "backquote, << or a backslash; write $(...) or use a file");
    } else {
      filled += quoting.around(shell_word(value));
    }
  }
  return filled;
}

std::string fill_word(std::string_view text, const bench::Pairs& values) {
  std::string word;
  for (const Piece& piece : pieces_of(text)) {
    if (const char* variable = piece.is_name ? variable_for(piece.text) : nullptr)
      word += std::string("\"$") + variable + '"';
    else if (!piece.text.empty())
      word += shell_word(piece.is_name ? value_named(piece.text, values) : piece.text);
  }
  return word.empty() ? "''" : word;
}

} // namespace cuport::suite
