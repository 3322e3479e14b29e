// Errors of Clang's that nvcc does not give, each with the edit that says what nvcc understands.
//
//   #pragma unroll before something that is no loop     the pragma is dropped
//   extern __shared__ float tile[32];                   a static array
//   __shared__ Complex sums[32];                        a shared array; no constructor runs
//   int counts[n] = {0};                                all zero
#pragma once

#include "translator/frontend/clang_flags.h"
#include "translator/frontend/dialect_files.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class Diagnostic;
class Preprocessor;
} // namespace clang

namespace cuport::frontend {

// Marks a variable that was declared __shared__, and that Clang would refuse as such.
constexpr llvm::StringLiteral kSharedAnnotation = "cuport:shared";

// Adds nothing for any other error.
void repair_error(const clang::Diagnostic& error, Side side, bool at_file_scope,
                  EditsByFile& edits);

// The same for a misplaced unroll pragma that a macro spells. The macro's other uses stay.
void drop_misplaced_pragma_macro(const clang::Diagnostic& error,
                                 const clang::Preprocessor& preprocessor, EditsByFile& edits);

// Puts `text` after the `template` or `template <>` that opens the declaration of `name`.
void insert_after_template(const clang::SourceManager& sources, clang::SourceLocation name,
                           const std::string& text, EditsByFile& edits);

// Puts `text` in front of the token at `place`.
void insert_text(const clang::SourceManager& sources, clang::SourceLocation place,
                 const std::string& text, EditsByFile& edits);

} // namespace cuport::frontend
