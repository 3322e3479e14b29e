#include "translator/frontend/dialect_text.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace cuport::frontend {
namespace {

struct Token {
  std::string_view text;
  std::size_t offset = 0;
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
    tokens.push_back({{first, token.getLength()}, static_cast<std::size_t>(first - start)});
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

// Clang splits `>>>` again where it closes templates, so joining too many does no harm.
void join_launch_brackets(Tokens launch, std::vector<Edit>& edits) {
  const std::size_t opening = match_triple(launch, '<');
  if (opening == 0) return;
  join_triple(launch.first(opening), edits);
  for (Tokens rest = launch.subspan(opening); !rest.empty() && !is_one_of(rest[0].text, {";", "#"});
       rest = rest.subspan(1)) {
    if (match_triple(rest, '<') != 0) return;
    const std::size_t closing = match_triple(rest, '>');
    if (closing == 0 || (closing < rest.size() && rest[closing].text.starts_with('>'))) continue;
    join_triple(rest.first(closing), edits);
    if (closing < rest.size() && rest[closing].text == "(") return;
    rest = rest.subspan(closing - 1);
  }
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

std::string mend_spellings(std::string text) {
  text = to_utf8(std::move(text));
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Edit> edits;
  std::string_view previous;
  for (Tokens rest = tokens; !rest.empty(); rest = rest.subspan(1)) {
    const Token& token = rest[0];
    if (token.text.starts_with('<') && previous != "operator" && !previous.starts_with('<'))
      join_launch_brackets(rest, edits);
    else if (token.text == "alignas" && is_specifier(previous))
      edits.push_back({token.offset, token.text.size(), "_Alignas"});
    else if (is_one_of(token.text, {"asm", "__asm", "__asm__"}))
      mend_asm(rest.subspan(1), edits);
    previous = token.text;
  }
  return apply_edits(std::move(text), std::move(edits));
}

} // namespace cuport::frontend
