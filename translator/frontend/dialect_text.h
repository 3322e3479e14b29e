// Spellings that nvcc accepts and Clang does not, mended in a source's text before Clang reads it.
//
//   kernel << <grid, block >> > (x);         kernel <<< grid, block >>>  (x);
//   __shared__ alignas(16) int tile[64];     __shared__ _Alignas(16) int tile[64];
//   asm("mov.u32 %0, %laneid;" : "=r"(l));   asm("mov.u32 %0, %%laneid;" : "=r"(l));
//
// Every line keeps its number. Differences that only show after parsing are in dialect_repairs.h.
#pragma once

#include <cstddef>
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

// Also converts UTF-16, as editors on Windows save it, to UTF-8, and old Macs' line ends.
std::string mend_spellings(std::string text);

} // namespace cuport::frontend
