// The text of each file, with some uses of macros written out so that their tokens can be edited.
// Every line keeps its number.
#pragma once

#include "translator/host/changes.h"

#include <set>

namespace cuport::host {

class ExpandedText {
public:
  // `expansions` holds the first token of each use.
  ExpandedText(const Reading& reading, const std::set<std::size_t>& expansions);

  llvm::StringRef text(clang::FileID file) const;
  // Where a stretch of the original text now lies.
  Span moved(Span span) const;
  // For a token of a file's own text, or of one of the expansions.
  Span span_of(std::size_t token) const;

private:
  struct File {
    std::string text;
    std::size_t copied = 0;                    // Of the original.
    std::map<std::size_t, std::size_t> shifts; // From the end of each use to its new end.
  };

  void expand(TokenRange tokens);
  void write_tokens(TokenRange tokens, clang::FileID id, unsigned& line);

  const Reading& reading_;
  std::map<clang::FileID, File> files_;
  std::map<std::size_t, Span> spans_;
};

} // namespace cuport::host
