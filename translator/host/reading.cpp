#include "translator/host/reading.h"

#include <clang/Lex/Preprocessor.h>

namespace cuport::host {

class Reading::Listener : public clang::PPCallbacks {
public:
  explicit Listener(Reading& reading) : reading_(reading) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        clang::SourceLocation /*place*/) override {
    const clang::OptionalFileEntryRef entry = reading_.sources.getFileEntryRefForID(file);
    reading_.is_in_library_ =
        entry && clang::SrcMgr::isSystem(kind) && entry->getName().contains("/c++/");
    if (reason != LexedFileChangeReason::EnterFile || !entry) return;
    entered_[entry->getUniqueID()] = file;
    if (file != reading_.sources.getMainFileID()) reading_.directives.back().target = file;
  }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token& directive,
                          llvm::StringRef /*name*/, bool is_angled, clang::CharSourceRange range,
                          clang::OptionalFileEntryRef file, llvm::StringRef folder,
                          llvm::StringRef /*relative*/, const clang::Module* /*module*/,
                          bool /*is_imported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file) return;
    const clang::SourceManager& sources = reading_.sources;
    const auto includer = sources.getFileEntryRefForID(sources.getFileID(hash));
    const bool is_beside = !is_angled && includer && includer->getDir().getName() == folder;
    clang::SourceLocation end = range.getEnd();
    if (end.isMacroID())
      end = reading_.preprocessor.getLocForEndOfToken(sources.getExpansionRange(end).getEnd());
    reading_.directives.push_back(
        {hash, end, entered_[file->getUniqueID()], file->getName().str(),
         !is_beside && directive.getIdentifierInfo()->getName() == "include"});
  }

  void PragmaDirective(clang::SourceLocation place, clang::PragmaIntroducerKind kind) override {
    if (kind != clang::PIK__Pragma || !place.isMacroID() || reading_.is_in_library_) return;
    const char* const text =
        static_cast<clang::Lexer*>(reading_.preprocessor.getCurrentLexer())->getBufferLocation();
    std::string quoted;
    for (const char letter : llvm::StringRef(text).split('\n').first.trim())
      quoted.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
    reading_.pragmas_[reading_.tokens.size()] = "_Pragma(\"" + quoted + "\")";
    reading_.tokens.emplace_back().startToken();
    reading_.tokens.back().setLocation(place);
  }

private:
  Reading& reading_;
  std::map<llvm::sys::fs::UniqueID, clang::FileID> entered_;
};

Reading::Reading(clang::Preprocessor& preprocessor)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()) {
  preprocessor.addPPCallbacks(std::make_unique<Listener>(*this));
}

void Reading::add(const clang::Token& token) {
  if (!is_in_library_ && !token.isAnnotation() && !token.isOneOf(clang::tok::eof, clang::tok::eod))
    tokens.push_back(token);
}

bool Reading::has(clang::SourceLocation token) const {
  if (indices_.empty())
    for (std::size_t i = 0; i < tokens.size(); ++i) indices_[tokens[i].getLocation()] = i;
  return indices_.contains(token);
}

std::size_t Reading::index(clang::SourceLocation token) const {
  if (!has(token))
    throw Obstacle(token, "this cannot be rewritten for the host compiler; put spaces between "
                          "the angle brackets, and name all parameters");
  return indices_.lookup(token);
}

std::string Reading::spelling(std::size_t index) const {
  const auto pragma = pragmas_.find(index);
  return pragma != pragmas_.end() ? pragma->second : preprocessor.getSpelling(tokens[index]);
}

TokenRange Reading::expansion_of(std::size_t index) const {
  const auto start = [&](std::size_t at) {
    return sources.getExpansionLoc(tokens[at].getLocation());
  };
  TokenRange range{index, index};
  while (range.first > 0 && start(range.first - 1) == start(index)) --range.first;
  while (range.last + 1 < tokens.size() && start(range.last + 1) == start(index)) ++range.last;
  return range;
}

} // namespace cuport::host
