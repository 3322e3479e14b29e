#include "translator/frontend/dialect_editor.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/Regex.h>

namespace cuport::frontend {
namespace {

llvm::StringRef window_at(llvm::StringRef text, std::size_t offset, Look look) {
  constexpr std::size_t kReach = 400;
  const llvm::StringRef before = text.take_front(offset);
  if (look == Look::Back) return before.take_back(kReach);
  if (look == Look::Ahead) return text.substr(offset, kReach);
  return text.slice(before.rfind('\n') + 1, text.find('\n', offset));
}

} // namespace

const clang::SourceManager& SourceEditor::sources() const { return compiler_.getSourceManager(); }

SourceEditor::Spot SourceEditor::spot_at(clang::SourceLocation place) {
  if (place.isInvalid()) return {};
  // An error in an attribute points into the macro that spells it.
  while (place.isMacroID() && sources().isInSystemMacro(place))
    place = sources().getImmediateMacroCallerLoc(place);
  const auto [id, offset] = sources().getDecomposedSpellingLoc(place);
  const clang::OptionalFileEntryRef entry = sources().getFileEntryRefForID(id);
  if (!entry) return {};
  const auto [found, is_new] = files_.try_emplace(entry->getUniqueID());
  if (is_new) {
    const std::string text = sources().getBufferData(id).str();
    found->second = {found->first, text, code_alone(text), find_spellings(text)};
  }
  return {&found->second, offset};
}

std::vector<llvm::StringRef> SourceEditor::match(clang::SourceLocation place, Look look,
                                                 const char* pattern) {
  const auto [file, offset] = spot_at(place);
  llvm::SmallVector<llvm::StringRef> groups;
  if (!file || !llvm::Regex(pattern).match(window_at(file->code, offset, look), &groups)) return {};
  for (llvm::StringRef& group : groups)
    if (group.data()) group = {&file->text[group.data() - file->code.data()], group.size()};
  return {groups.begin(), groups.end()};
}

void SourceEditor::replace(clang::SourceLocation place, Look look, const char* pattern,
                           llvm::StringRef replacement) {
  const std::vector<llvm::StringRef> groups = match(place, look, pattern);
  if (groups.empty()) return;
  std::string text;
  for (std::size_t at = 0; at < replacement.size(); ++at)
    text += replacement[at] == '\\' ? groups[replacement[++at] - '0'] : replacement.substr(at, 1);
  // These line breaks are spliced, so that they do not end a macro.
  for (auto lines = llvm::StringRef(text).count('\n'); lines < groups[1].count('\n'); ++lines)
    text += " \\\n";
  const File& file = *spot_at(place).file;
  const auto offset = static_cast<std::size_t>(groups[1].data() - file.text.data());
  edits_[file.id].push_back({offset, groups[1].size(), text});
}

void SourceEditor::insert(clang::SourceLocation place, const std::string& text) {
  // In front of a macro, where that is the same place, so that its other uses stay as they are.
  clang::SourceLocation outside;
  while (place.isMacroID() && sources().isAtStartOfImmediateMacroExpansion(place, &outside))
    place = outside;
  if (const auto [file, offset] = spot_at(place); file)
    edits_[file->id].push_back({offset, 0, text});
}

void SourceEditor::enclose_launch(clang::SourceLocation place, const std::string& before,
                                  const std::string& after) {
  // A macro that holds the launch may take the kernel's name as an argument.
  while (match(place, Look::Ahead, "^[^;{}()]*<<<").empty()) {
    if (!place.isMacroID()) return;
    place = sources().getImmediateExpansionRange(place).getBegin();
  }
  const auto [file, offset] = spot_at(place);
  const std::optional<Stretch> launch = launch_at(file->text, offset);
  if (!launch) return;
  edits_[file->id].push_back({launch->begin, 0, before});
  edits_[file->id].push_back({launch->end, 0, after});
}

void SourceEditor::mend_spelling(clang::SourceLocation place) {
  const auto [file, offset] = spot_at(place);
  if (!file) return;
  for (const Spelling& spelling : file->spellings)
    if (spelling.place.begin <= offset && offset < spelling.place.end)
      llvm::append_range(edits_[file->id], spelling.edits);
}

} // namespace cuport::frontend
