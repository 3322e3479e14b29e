// Errors of Clang's that nvcc does not give, and whose repair depends on more than the text.
//
//   doubled(x), of a dependent base           this->doubled(x)
//   int bytes(int words = words)              int bytes(int words = Number::words)
//   p->gain in a template, *p incomplete      checked only in the template's instances
//   int (*rows)[n] = (int (*)[n])flat         a cast to the variable's own type
//   constexpr int warpSize = 32               the one definition
//   child<<<1, 4>>>(x) in device code         a launch that the translator refuses
#pragma once

#include "translator/frontend/dialect_editor.h"

namespace clang {
class Diagnostic;
class Sema;
} // namespace clang

namespace cuport::frontend {

// Call it with each error and note, while Clang is still where it met them.
void repair_in_context(const clang::Diagnostic& diagnostic, clang::Sema& sema,
                       SourceEditor& editor);

} // namespace cuport::frontend
