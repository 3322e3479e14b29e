#include "translator/frontend/lower/unit/source_text.h"

#include "translator/ir/build.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RawCommentList.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cuport::frontend {
namespace {

// One line of a comment, without the marks that make it one.
std::string without_markers(llvm::StringRef line) {
  line = line.trim();
  if (line.starts_with("//")) {
    line = line.ltrim('/');
  } else {
    if (line.consume_back("*/")) line = line.rtrim('*');
    line.consume_front("/*");
    line = line.ltrim('*');
  }
  line.consume_front(" ");
  return line.rtrim().str();
}

bool has_blank_line_before(llvm::StringRef text, unsigned offset) {
  const llvm::StringRef before = text.take_front(offset);
  return before.drop_front(before.rtrim().size()).count('\n') > 1;
}

} // namespace

void refuse(clang::SourceLocation location, const std::string& name, std::string message) {
  throw Refusal{location, "cuport-" + name, std::move(message)};
}

bool SourceText::is_library(clang::SourceLocation location) const {
  return location.isInvalid() || sources_.isInSystemHeader(sources_.getExpansionLoc(location));
}

bool SourceText::is_before(clang::SourceLocation first, clang::SourceLocation second) const {
  return sources_.isBeforeInTranslationUnit(first, second);
}

clang::PresumedLoc SourceText::presumed(clang::SourceLocation location) const {
  return sources_.getPresumedLoc(sources_.getExpansionLoc(location));
}

ir::Location SourceText::location(clang::SourceLocation location) const {
  if (is_library(location)) return {};
  const clang::PresumedLoc place = presumed(location);
  return {program_.keep(place.getFilename()), place.getLine()};
}

void SourceText::blame(Refusal& refusal, clang::SourceLocation outer) const {
  if (is_library(refusal.location) && outer.isValid()) refusal.location = outer;
}

Problem SourceText::problem(const Refusal& refusal) const {
  return problem_at(place(refusal.location), refusal.name, refusal.message);
}

Problem SourceText::place(clang::SourceLocation location) const {
  const clang::PresumedLoc place = presumed(location);
  if (place.isInvalid()) return {.place = "<built in>"};
  Problem result{.place = std::string(place.getFilename()) + ":" + std::to_string(place.getLine()) +
                          ":" + std::to_string(place.getColumn())};
  constexpr std::size_t kLongestExcerpt = 200;
  const auto [file, offset] = sources_.getDecomposedExpansionLoc(location);
  const unsigned column = sources_.getColumnNumber(file, offset) - 1;
  const llvm::StringRef line =
      sources_.getBufferData(file).substr(offset - column, kLongestExcerpt + 1).split('\n').first;
  if (line.size() > kLongestExcerpt) return result;
  result.excerpt = line.rtrim().str() + "\n";
  for (const char c : line.take_front(column)) result.excerpt += c == '\t' ? '\t' : ' ';
  result.excerpt += "^\n";
  return result;
}

std::string SourceText::token(clang::SourceLocation location) const {
  if (location.isInvalid()) return "";
  llvm::SmallString<32> buffer;
  return clang::Lexer::getSpelling(sources_.getSpellingLoc(location), buffer, sources_,
                                   context_.getLangOpts())
      .str();
}

std::vector<std::string> SourceText::macros_spelling(clang::SourceRange range) const {
  std::vector<std::string> names;
  clang::SourceLocation first = range.getBegin();
  clang::SourceLocation last = range.getEnd();
  while (first.isMacroID() && last.isMacroID()) {
    if (sources_.isMacroArgExpansion(first) && sources_.isMacroArgExpansion(last)) {
      first = sources_.getImmediateSpellingLoc(first);
      last = sources_.getImmediateSpellingLoc(last);
      continue;
    }
    const clang::CharSourceRange use = sources_.getImmediateExpansionRange(first);
    const auto length = static_cast<int>(token(last).size());
    if (sources_.getFileID(first) != sources_.getFileID(last) || use.getBegin() != use.getEnd() ||
        !sources_.isAtStartOfImmediateMacroExpansion(first) ||
        !sources_.isAtEndOfImmediateMacroExpansion(last.getLocWithOffset(length)))
      break;
    std::string name = token(use.getBegin());
    if (!sources_.isInSystemHeader(sources_.getSpellingLoc(first)) && !name.starts_with("__"))
      names.push_back(std::move(name));
    first = last = use.getBegin();
  }
  return names;
}

const std::map<unsigned, SourceText::CommentLine>& SourceText::comments_in(clang::FileID file) {
  const auto [entry, is_new] = comments_.try_emplace(file);
  const auto* comments = is_new ? context_.Comments.getCommentsInFile(file) : nullptr;
  if (comments == nullptr) return entry->second;
  for (const auto& [start, comment] : *comments) {
    const llvm::StringRef whole = comment->getRawText(sources_);
    for (const llvm::StringRef line : llvm::split(whole, '\n')) {
      const unsigned offset = start + (line.ltrim().data() - whole.data());
      if (std::string text = without_markers(line); !text.empty())
        entry->second[offset] = {sources_.getLineNumber(file, offset), std::move(text)};
    }
  }
  return entry->second;
}

SourceText::Cursor SourceText::cursor_at(clang::SourceLocation location) const {
  if (is_library(location)) return {};
  const auto [file, offset] = sources_.getDecomposedExpansionLoc(location);
  return {file, offset};
}

ir::Block SourceText::comments_before(clang::SourceLocation location, Cursor& cursor) {
  const Cursor end = cursor_at(location);
  if (cursor.file.isInvalid() || end.file != cursor.file || end.offset <= cursor.offset) return {};
  ir::Block block;
  const auto& comments = comments_in(cursor.file);
  for (auto at = comments.lower_bound(cursor.offset);
       at != comments.end() && at->first < end.offset; ++at) {
    block.push_back(ir::comment(at->second.text));
    block.back().starts_paragraph =
        has_blank_line_before(sources_.getBufferData(cursor.file), at->first);
  }
  cursor.offset = end.offset;
  return block;
}

std::string SourceText::comment_after(clang::SourceLocation end, Cursor& cursor) {
  if (end.isInvalid()) return "";
  const Cursor last = cursor_at(sources_.getExpansionRange(end).getEnd());
  if (cursor.file.isInvalid() || last.file != cursor.file) return "";
  const auto& comments = comments_in(cursor.file);
  const auto next = comments.lower_bound(std::max(last.offset, cursor.offset));
  if (next == comments.end() || next->second.line != sources_.getLineNumber(last.file, last.offset))
    return "";
  cursor.offset = next->first + 1;
  return next->second.text;
}

std::vector<std::string> SourceText::comment_above(clang::SourceLocation begin) {
  const Cursor start = cursor_at(begin);
  if (start.file.isInvalid()) return {};
  const auto& comments = comments_in(start.file);
  const llvm::StringRef text = sources_.getBufferData(start.file);
  std::vector<std::string> lines;
  unsigned below = start.offset;
  for (auto at = comments.lower_bound(start.offset); at != comments.begin();) {
    --at;
    const llvm::StringRef between = text.slice(at->first, below).split('\n').second;
    const bool owns_line = text.take_front(at->first).rsplit('\n').second.trim().empty();
    if (!owns_line || !between.trim(" \t\r\n/*").empty() || has_blank_line_before(text, below))
      break;
    lines.insert(lines.begin(), at->second.text);
    below = at->first;
  }
  return lines;
}

std::vector<std::string> SourceText::comment_on(const clang::Decl* decl) {
  if (const auto* function = dyn_cast<clang::FunctionDecl>(decl);
      function && function->getTemplateInstantiationPattern())
    decl = function->getTemplateInstantiationPattern();
  if (const auto* record = dyn_cast<clang::CXXRecordDecl>(decl);
      record && record->getTemplateInstantiationPattern())
    decl = record->getTemplateInstantiationPattern();
  if (decl->isImplicit()) return {};
  const clang::Decl* whole =
      decl->getDescribedTemplate() != nullptr ? decl->getDescribedTemplate() : decl;
  std::vector<std::string> lines = comment_above(whole->getBeginLoc());
  Cursor cursor = cursor_at(decl->getLocation());
  if (std::string last =
          isa<clang::DeclContext>(decl) ? "" : comment_after(decl->getEndLoc(), cursor);
      !last.empty())
    lines.push_back(std::move(last));
  return lines;
}

bool SourceText::follows_blank_line(clang::SourceLocation location) const {
  if (location.isMacroID() || is_library(location)) return false;
  const Cursor at = cursor_at(location);
  return has_blank_line_before(sources_.getBufferData(at.file), at.offset);
}

} // namespace cuport::frontend
