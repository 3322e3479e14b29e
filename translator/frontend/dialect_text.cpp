#include "translator/frontend/dialect_text.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace cuport::frontend {
namespace {

struct Token {
  std::string_view text;
  std::size_t offset = 0;
  bool starts_line = false;
  bool is_quoted = false;

  std::size_t end() const { return offset + text.size(); }
};
using Tokens = std::span<const Token>;

std::vector<Token> tokenize(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = language.CUDA = true;
  const char* const start = text.c_str();
  clang::Lexer lexer(clang::SourceLocation(), language, start, start, start + text.size());

  std::vector<Token> tokens;
  clang::Token token{};
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const char* const first = lexer.getBufferLocation() - token.getLength();
    tokens.push_back({{first, token.getLength()},
                      static_cast<std::size_t>(first - start),
                      token.isAtStartOfLine(),
                      token.isLiteral() && token.isNot(clang::tok::numeric_constant)});
  }
  return tokens;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// How many of the leading tokens spell exactly three of `bracket`, or 0.
std::size_t match_triple(Tokens tokens, char bracket) {
  std::size_t brackets = 0;
  std::size_t count = 0;
  while (brackets < 3 && count < tokens.size() &&
         tokens[count].text.find_first_not_of(bracket) == std::string_view::npos)
    brackets += tokens[count++].text.size();
  return brackets == 3 ? count : 0;
}

// The white space between the pieces stays where it is, and so does every line break.
void join_triple(Tokens pieces, std::vector<Edit>& edits) {
  if (pieces.size() == 1) return;
  edits.push_back({pieces[0].offset, pieces[0].text.size(), std::string(3, pieces[0].text[0])});
  for (const Token& piece : pieces.subspan(1))
    edits.push_back({piece.offset, piece.text.size(), ""});
}

// By how much the token deepens the brackets.
int nesting_of(const Token& token) {
  if (is_one_of(token.text, {"(", "[", "{"})) return 1;
  return is_one_of(token.text, {")", "]", "}"}) ? -1 : 0;
}

void name_braced_values(Tokens configuration, std::vector<Edit>& edits) {
  constexpr std::array kTypes = {"dim3", "dim3", "size_t", "cudaStream_t"};
  std::size_t index = 0;
  bool starts_value = true;
  int depth = 0;
  for (const Token& token : configuration) {
    if (starts_value && token.text == "{" && index < kTypes.size())
      edits.push_back({token.offset, 0, kTypes[index]});
    depth += nesting_of(token);
    starts_value = depth == 0 && token.text == ",";
    if (starts_value) ++index;
  }
}

// Returns how many tokens there are up to the launch's arguments, or as far as they were sought.
// Clang splits `>>>` again where it closes templates, so joining too many does no harm.
std::size_t join_launch_brackets(Tokens launch, std::vector<Edit>& edits) {
  join_triple(launch.first(match_triple(launch, '<')), edits);
  Tokens rest = launch.subspan(match_triple(launch, '<'));
  for (; !rest.empty() && !is_one_of(rest[0].text, {";", "#"}) && match_triple(rest, '<') == 0;
       rest = rest.subspan(1)) {
    const std::size_t closing = match_triple(rest, '>');
    if (closing == 0 || (closing < rest.size() && rest[closing].text.starts_with('>'))) continue;
    join_triple(rest.first(closing), edits);
    rest = rest.subspan(closing - 1);
    if (rest.size() > 1 && rest[1].text == "(") return launch.size() - rest.size() + 1;
  }
  return launch.size() - rest.size();
}

std::size_t mend_launch(Tokens launch, std::vector<Edit>& edits) {
  const std::size_t length = join_launch_brackets(launch, edits);
  name_braced_values(launch.first(length).subspan(match_triple(launch, '<')), edits);
  return length;
}

// Whether the text after a '%' names a PTX register (`laneid`, `p`, `r7`), and not an operand
// (`0`, `[name]`) or an operand with a modifier (`k0`, `k[name]`).
bool names_register(llvm::StringRef text, unsigned operands) {
  if (text.empty() || !clang::isAsciiIdentifierStart(text[0])) return false;
  llvm::StringRef after_modifier = text.drop_front();
  unsigned operand = 0;
  if (!after_modifier.consumeInteger(10, operand)) return operand >= operands;
  return !after_modifier.starts_with("[");
}

void escape_registers(const Token& literal, unsigned operands, std::vector<Edit>& edits) {
  const std::string_view text = literal.text;
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 2))
    if (names_register(text.substr(at + 1), operands))
      edits.push_back({literal.offset + at, 0, "%"});
}

// `statement` starts after the keyword. Without a colon, '%' means nothing to Clang either.
void mend_asm(Tokens statement, std::vector<Edit>& edits) {
  while (!statement.empty() && is_one_of(statement[0].text, {"volatile", "__volatile__"}))
    statement = statement.subspan(1);
  if (statement.empty() || statement[0].text != "(") return;

  std::vector<Token> literals;
  bool has_colon = false;
  unsigned operands = 0;
  int depth = 0;
  for (const Token& token : statement) {
    if (token.text == "(" && ++depth == 2 && has_colon) ++operands;
    if (token.text == ")" && --depth == 0) break;
    has_colon = has_colon || token.text.starts_with(':');
    if (!has_colon && token.text.ends_with('"')) literals.push_back(token);
  }
  if (!has_colon) return;
  for (const Token& literal : literals) escape_registers(literal, operands, edits);
}

// nvcc reads the preprocessor's output again, so a macro can make a directive of the rest of its
// line. `directive` starts at the `#`.
void quote_pragma(Tokens directive, std::vector<Edit>& edits) {
  edits.push_back({directive[0].offset, directive[0].text.size(), ""});
  std::string words;
  for (const Token& token : directive.subspan(2)) {
    if (token.starts_line) break;
    for (const char letter : token.text) {
      if (letter == '"' || letter == '\\') words += '\\';
      words += letter;
    }
    words += ' ';
    edits.push_back({token.offset, token.text.size(), ""});
  }
  edits.push_back({directive[1].offset, directive[1].text.size(), "_Pragma(\"" + words + "\")"});
}

// `alignas` must open a declaration. C's `_Alignas` may stand among its specifiers.
bool is_specifier(std::string_view word) {
  return is_one_of(word, {"__shared__", "__device__", "__constant__", "__managed__", "static",
                          "extern", "const", "constexpr", "volatile"});
}

std::string to_utf8(std::string text) {
  const llvm::ArrayRef<char> bytes(text.data(), text.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, converted))
    return converted;
  return text;
}

} // namespace

std::string apply_edits(std::string text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, std::greater(), &Edit::offset);
  std::vector<const Edit*> kept;
  for (const Edit& edit : edits)
    if (kept.empty() || (edit != *kept.back() && edit.offset + edit.length <= kept.back()->offset))
      kept.push_back(&edit);
  std::string result;
  std::size_t done = 0;
  for (const Edit* edit : llvm::reverse(kept)) {
    result.append(text, done, edit->offset - done).append(edit->replacement);
    done = edit->offset + edit->length;
  }
  return result.append(text, done);
}

std::vector<Spelling> find_spellings(const std::string& text) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Spelling> found;
  std::string_view previous;
  bool in_directive = false;
  int parentheses = 0;
  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    const Token& token = rest[0];
    if (token.starts_line) in_directive = token.text == "#";
    if (!in_directive && token.text == "(") ++parentheses;
    if (!in_directive && token.text == ")" && parentheses > 0) --parentheses;

    Spelling spelling{{token.offset, token.end()}, in_directive || parentheses > 0};
    if (match_triple(rest, '<') != 0 && previous != "operator" && !previous.starts_with('<')) {
      spelling.place.end = rest[mend_launch(rest, spelling.edits) - 1].end();
    } else if (token.text == "alignas" && is_specifier(previous)) {
      spelling.edits.push_back({token.offset, token.text.size(), "_Alignas"});
    } else if (token.text == "#" && !token.starts_line && previous != "(" && rest.size() > 1 &&
               rest[1].text == "pragma") {
      quote_pragma(rest, spelling.edits);
    } else if (is_one_of(token.text, {"asm", "__asm", "__asm__"})) {
      mend_asm(rest.subspan(1), spelling.edits);
      if (!spelling.edits.empty())
        spelling.place.end = text.find('"', spelling.edits.back().offset);
    }
    if (!spelling.edits.empty()) found.push_back(std::move(spelling));
    previous = token.text;
  }
  return found;
}

std::string mend_spellings(std::string text) {
  text = to_utf8(std::move(text));
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::vector<Edit> edits;
  for (const Spelling& spelling : find_spellings(text))
    if (!spelling.may_be_quoted)
      edits.insert(edits.end(), spelling.edits.begin(), spelling.edits.end());
  return apply_edits(std::move(text), std::move(edits));
}

std::string code_alone(const std::string& text) {
  std::string code = text;
  std::ranges::replace_if(code, [](char letter) { return letter != '\n'; }, ' ');
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.is_quoted && (i < 2 || tokens[i - 2].text != "_Pragma"))
      code[token.offset] = code[token.end() - 1] = '"';
    else
      code.replace(token.offset, token.text.size(), token.text);
  }
  return code;
}

std::optional<Stretch> launch_at(const std::string& text, std::size_t offset) {
  const std::vector<Token> tokens = tokenize(text);
  auto first = std::ranges::lower_bound(tokens, offset, {}, &Token::offset);
  auto last = std::ranges::find_if(first, tokens.end(), [](const Token& token) {
    return is_one_of(token.text, {"<<<", ";", "{", "}"});
  });
  if (last == tokens.end() || last->text != "<<<") return std::nullopt;
  while (first - tokens.begin() >= 2 && first[-1].text == "::")
    first -= clang::isValidAsciiIdentifier(first[-2].text) && first[-2].text != "else" ? 2 : 1;

  std::vector<Edit> unused;
  last += static_cast<std::ptrdiff_t>(join_launch_brackets({last, tokens.end()}, unused));
  if (last == tokens.end() || last->text != "(") return std::nullopt;
  for (int depth = 0; last != tokens.end(); ++last)
    if (depth += nesting_of(*last); depth == 0) return Stretch{first->offset, last->end()};
  return std::nullopt;
}

} // namespace cuport::frontend
