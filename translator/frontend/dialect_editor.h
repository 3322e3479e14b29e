// Gathers the edits that one parse proposes, by Clang's places. Patterns see only code, so no edit
// lands in a comment or a literal, and every line keeps its number.
#pragma once

#include "translator/frontend/dialect_files.h"

#include <clang/Basic/SourceLocation.h>

#include <cstdint>

namespace cuport::frontend {

// A pattern is matched against the source just before a place, from it on, or on its line.
enum class Look : std::uint8_t { Back, Ahead, Line };

class SourceEditor {
public:
  explicit SourceEditor(const clang::CompilerInstance& compiler) : compiler_(compiler) {}

  const EditsByFile& edits() const { return edits_; }

  // The text of each group of the pattern, the whole first. Empty if it does not match.
  std::vector<llvm::StringRef> match(clang::SourceLocation place, Look look, const char* pattern);

  // Replaces the pattern's first group. The replacement may name groups, as \2.
  void replace(clang::SourceLocation place, Look look, const char* pattern,
               llvm::StringRef replacement);

  // In front of the token at `place`.
  void insert(clang::SourceLocation place, const std::string& text);

  // Round the launch whose kernel is named at `place`, if there is one.
  void enclose_launch(clang::SourceLocation place, const std::string& before,
                      const std::string& after);

  // Mends the spelling (dialect_text.h) that holds this place, if there is one.
  void mend_spelling(clang::SourceLocation place);

private:
  struct File {
    llvm::sys::fs::UniqueID id;
    std::string text, code;
    std::vector<Spelling> spellings;
  };
  // A place in the text of a file.
  struct Spot {
    const File* file = nullptr;
    std::size_t offset = 0;
  };

  const clang::SourceManager& sources() const;
  Spot spot_at(clang::SourceLocation place);

  const clang::CompilerInstance& compiler_;
  std::map<llvm::sys::fs::UniqueID, File> files_;
  EditsByFile edits_;
};

} // namespace cuport::frontend
