#include "translator/host/expanded_text.h"

#include <clang/Lex/Preprocessor.h>

namespace cuport::host {
namespace {

// How many tokens from `first` on are one of the attributes that CUDA's specifiers are to Clang.
std::size_t cuda_attribute_at(const Reading& reading, std::size_t first, std::size_t last) {
  constexpr std::size_t kName = 3; // After `__attribute__((`.
  constexpr std::array kNames = {"host",     "device",        "global",  "shared",
                                 "constant", "launch_bounds", "annotate"};
  if (reading.tokens[first].isNot(clang::tok::kw___attribute) || first + kName > last ||
      !llvm::is_contained(kNames, reading.spelling(first + kName)))
    return 0;
  int depth = 0;
  for (std::size_t at = first + 1; at <= last; ++at) {
    depth += reading.tokens[at].is(clang::tok::l_paren) ? 1 : 0;
    if (reading.tokens[at].is(clang::tok::r_paren) && --depth == 0) return at - first + 1;
  }
  return 0;
}

// A macro may name itself, and the host compiler must not expand that name again.
std::set<std::string> spent_macros(const Reading& reading, TokenRange tokens) {
  std::set<std::string> names;
  for (std::size_t at = tokens.first; at <= tokens.last; ++at) {
    if (!reading.tokens[at].isExpandDisabled()) continue;
    const clang::MacroInfo* macro =
        reading.preprocessor.getMacroInfo(reading.tokens[at].getIdentifierInfo());
    if (!macro || macro->isFunctionLike() || macro->getNumTokens() != 1)
      names.insert(reading.spelling(at));
  }
  return names;
}

} // namespace

ExpandedText::ExpandedText(const Reading& reading, const std::set<std::size_t>& expansions)
    : reading_(reading) {
  for (const std::size_t first : expansions) expand(reading.expansion_of(first));
  for (auto& [id, file] : files_)
    file.text += reading.sources.getBufferData(id).substr(file.copied);
}

void ExpandedText::expand(TokenRange tokens) {
  const clang::SourceManager& sources = reading_.sources;
  const clang::SourceLocation start =
      sources.getExpansionLoc(reading_.tokens[tokens.first].getLocation());
  clang::SourceLocation last = start;
  for (std::size_t at = tokens.first; at <= tokens.last; ++at)
    last = std::max(last, sources.getExpansionRange(reading_.tokens[at].getLocation()).getEnd());
  const auto [id, begin] = sources.getDecomposedLoc(start);
  File& file = files_[id];
  file.text += sources.getBufferData(id).slice(file.copied, begin);
  file.copied = sources.getFileOffset(reading_.preprocessor.getLocForEndOfToken(last));

  unsigned line = sources.getPresumedLineNumber(start);
  const std::set<std::string> spent = spent_macros(reading_, tokens);
  for (const std::string& name : spent)
    file.text += "\n#pragma push_macro(\"" + name + "\")\n#undef " + name + "\n#line " +
                 std::to_string(line) + "\n";
  write_tokens(tokens, id, line);
  for (const std::string& name : spent)
    file.text += "\n#pragma pop_macro(\"" + name + "\")\n#line " + std::to_string(line) + "\n";
  file.text.append(std::max(sources.getPresumedLineNumber(last), line) - line, '\n');
  file.shifts[file.copied] = file.text.size();
}

void ExpandedText::write_tokens(TokenRange tokens, clang::FileID id, unsigned& line) {
  const clang::SourceManager& sources = reading_.sources;
  std::string& text = files_[id].text;
  std::size_t skipped = 0;
  for (std::size_t at = tokens.first; at <= tokens.last; ++at) {
    const clang::SourceLocation written = sources.getFileLoc(reading_.tokens[at].getLocation());
    for (; line < sources.getPresumedLineNumber(written); ++line) text += '\n';
    if (skipped == 0) skipped = cuda_attribute_at(reading_, at, tokens.last);
    const std::string spelling = skipped == 0 ? reading_.spelling(at) : "";
    spans_[at] = {id, text.size(), text.size() + spelling.size()};
    if (skipped == 0)
      text += spelling + " ";
    else
      --skipped;
    line += std::ranges::count(spelling, '\n');
  }
}

llvm::StringRef ExpandedText::text(clang::FileID file) const {
  const auto found = files_.find(file);
  return found != files_.end() ? found->second.text : reading_.sources.getBufferData(file);
}

Span ExpandedText::moved(Span span) const {
  const auto found = files_.find(span.file);
  if (found == files_.end()) return span;
  for (std::size_t* offset : {&span.begin, &span.end})
    if (auto shift = found->second.shifts.upper_bound(*offset);
        shift != found->second.shifts.begin()) {
      --shift;
      *offset = *offset - shift->first + shift->second;
    }
  return span;
}

Span ExpandedText::span_of(std::size_t token) const {
  if (const auto found = spans_.find(token); found != spans_.end()) return found->second;
  const auto [file, offset] =
      reading_.sources.getDecomposedLoc(reading_.tokens[token].getLocation());
  return moved({file, offset, offset + reading_.tokens[token].getLength()});
}

} // namespace cuport::host
