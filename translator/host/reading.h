// What the preprocessor did while Clang read a source: the tokens that came out of it, and the
// files that went in. Edits name tokens, because those are the same however macros spell them.
#pragma once

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Token.h>

#include <map>
#include <stdexcept>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuport::host {

// The host side cannot be written. The message ends with the remedy.
struct Obstacle : std::runtime_error {
  Obstacle(clang::SourceLocation place, const std::string& message)
      : std::runtime_error(message), place(place) {}

  clang::SourceLocation place;
};

// Positions in Reading::tokens, both included.
struct TokenRange {
  std::size_t first = 0, last = 0;
};

class Reading {
public:
  struct Directive {
    clang::SourceLocation begin, end;
    clang::FileID target; // Where that file was last entered, if this directive skipped it.
    std::string path;
    bool is_searched = false;
  };

  // It must live as long as the preprocessor reads, and be given each token.
  explicit Reading(clang::Preprocessor& preprocessor);

  void add(const clang::Token& token);

  // False for the tokens of the C++ library, which has no CUDA in it and is most of a source.
  bool has(clang::SourceLocation token) const;
  std::size_t index(clang::SourceLocation token) const; // Throws Obstacle.
  std::string spelling(std::size_t index) const;
  // All that comes out of the outermost macro that this token comes from.
  TokenRange expansion_of(std::size_t index) const;

  clang::Preprocessor& preprocessor;
  const clang::SourceManager& sources;
  std::vector<clang::Token> tokens;
  std::vector<Directive> directives;

private:
  class Listener;

  bool is_in_library_ = false;
  std::map<std::size_t, std::string> pragmas_; // Those in macros count as tokens.
  mutable llvm::DenseMap<clang::SourceLocation, std::size_t> indices_;
};

} // namespace cuport::host
