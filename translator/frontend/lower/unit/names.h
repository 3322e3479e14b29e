// Flat names for C++ entities, and what cuport's headers say about them in annotations.
#pragma once

#include "translator/frontend/lower/unit/source_text.h"

namespace cuport::frontend {

// With one underscore between them, so that "make" and "__half" give "make_half".
std::string joined(llvm::StringRef first, llvm::StringRef second);

// An identifier such as "Vec_add" or "blur_16". It need not be unique.
std::string plain_name(const clang::NamedDecl* decl);

// As a person would write it: "image::blur<16>".
std::string source_name(const clang::NamedDecl* decl);

// What follows "cuport:" in a declaration's annotation, split at the next colon.
struct Annotation {
  std::string kind;
  std::string text;
};
std::optional<Annotation> annotation_of(const clang::Decl* decl);

} // namespace cuport::frontend
