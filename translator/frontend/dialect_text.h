// Spellings that nvcc accepts and Clang does not, mended in a source's text before Clang reads it.
//
//   kernel << <grid, block >> > (x);         kernel <<< grid, block >>>  (x);
//   kernel<<<{x, y}, 32>>>(x);               kernel<<<dim3{x, y}, 32>>>(x);
//   __shared__ alignas(16) int tile[64];     __shared__ _Alignas(16) int tile[64];
//   asm("mov.u32 %0, %laneid;" : "=r"(l));   asm("mov.u32 %0, %%laneid;" : "=r"(l));
//   #define UNROLL #pragma unroll            #define UNROLL _Pragma("unroll")
//
// Every line keeps its number. Differences that only show after parsing are in dialect_repairs.h.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cuport::frontend {

struct Edit {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string replacement;

  bool operator==(const Edit&) const = default;
};

// Edits may come in any order. Of two that overlap or are equal, one is applied.
std::string apply_edits(std::string text, std::vector<Edit> edits);

// From `begin` up to `end` in a text.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Spelling {
  Stretch place;
  // In a macro's body or arguments, `#` may make a string of it, which must stay as it is written.
  bool may_be_quoted = false;
  std::vector<Edit> edits;
};

std::vector<Spelling> find_spellings(const std::string& text);

// Leaves those that may be quoted, until an error shows that they are code. Also converts UTF-16,
// as editors on Windows save it, to UTF-8, and old Macs' line ends.
std::string mend_spellings(std::string text);

// The same text with spaces for its comments and for what its literals hold. Strings that _Pragma
// takes are code.
std::string code_alone(const std::string& text);

// The whole launch whose kernel is named at this offset.
std::optional<Stretch> launch_at(const std::string& text, std::size_t offset);

} // namespace cuport::frontend
