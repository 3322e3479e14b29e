// What is to change in a source, in terms of its tokens.
#pragma once

#include "translator/host/reading.h"

#include <optional>
#include <string>

namespace cuport::host {

struct Change {
  enum class Kind : std::uint8_t {
    After,
    Before,
    Replace,
    Between, // Replaces what lies between the two tokens.
    Cut,
    Paste, // Replaces the tokens with the text, followed by what its Rewrite has cut.
  };

  Kind kind;
  TokenRange tokens;
  std::string text;
};

inline Change before(std::size_t token, std::string text) {
  return {Change::Kind::Before, {token, token}, std::move(text)};
}
inline Change after(std::size_t token, std::string text) {
  return {Change::Kind::After, {token, token}, std::move(text)};
}

// Changes that are made together. Those of enclosing code must come before those within it.
struct Rewrite {
  std::size_t anchor = 0; // The changes are made in the text that spells this token.
  std::vector<Change> changes;
  bool suits_every_use = false; // It may be made in the definition of a macro.
  bool is_optional = false;     // It is not worth expanding a macro for.
};

// A stretch of one file's text.
struct Span {
  clang::FileID file;
  std::size_t begin = 0, end = 0;
};

// The text of each change, if they can all be made without expanding a macro.
std::optional<std::vector<Span>> spans_as_written(const Reading& reading, const Rewrite& rewrite);

} // namespace cuport::host
