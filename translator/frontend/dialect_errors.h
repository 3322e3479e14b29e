// Errors of Clang's that nvcc does not give, each with the edit that says what nvcc understands.
//
//   #pragma unroll before something that is no loop     the pragma is dropped
//   extern __shared__ float tile[32];                   a static array
//   __shared__ Complex sums[32];                        a shared array; no constructor runs
//   __device__ [[nodiscard]] int area();                the hint is dropped
//   quad.plus<2>(x)                                     quad.template plus<2>(x)
//   int counts[n] = {0};                                all zero
#pragma once

#include "translator/frontend/clang_flags.h"
#include "translator/frontend/dialect_editor.h"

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
                  SourceEditor& editor);

// The same for a misplaced unroll pragma that a macro spells. The macro's other uses stay.
void drop_misplaced_pragma_macro(const clang::Diagnostic& error,
                                 const clang::Preprocessor& preprocessor, SourceEditor& editor);

} // namespace cuport::frontend
