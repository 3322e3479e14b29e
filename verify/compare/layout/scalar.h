// One number in a kernel's memory, and when two of them agree.
#pragma once

#include "module/memory_use.h"
#include "verify/recording/contents.h"

#include <optional>

namespace cuport::compare {

struct Format {
  module::TypeKind kind = module::TypeKind::Void;
  std::uint8_t size = 1;

  bool is_real() const {
    return kind == module::TypeKind::Half || kind == module::TypeKind::BFloat16 ||
           kind == module::TypeKind::Float;
  }
  // Exact, but for integers beyond 2^53.
  double value_of(std::uint64_t bits) const;
  double smallest_normal() const; // Of a real format, as are the next two.
  unsigned fraction_bits() const;
  // A number that is neither zero nor subnormal, nor an infinity or a NaN.
  bool is_normal(std::uint64_t bits) const;

  std::string name() const;                      // "float", "uint16".
  std::string text_of(std::uint64_t bits) const; // With digits enough to tell any two apart.

  bool operator==(const Format&) const = default;
};

constexpr Format kHalf{module::TypeKind::Half, 2}, kBFloat16{module::TypeKind::BFloat16, 2},
    kFloat{module::TypeKind::Float, 4}, kDouble{module::TypeKind::Float, 8};

// Little-endian. What lies past the end reads as zero.
std::uint64_t bits_at(const recording::Contents& contents, std::uint64_t offset, unsigned size);

// What the user asks for. docs/verify-rules.md states the defaults.
struct Tolerance {
  std::optional<double> relative;
  double absolute = 0;
};

// The tolerance as it applies to one launch.
struct Rule {
  Tolerance asked;
  bool accumulates = false;
  bool is_coarse = false; // Floats are multiplied with a half's precision, as in TF32.

  double usual_relative(Format format) const;
  double relative(Format format) const { return asked.relative.value_or(usual_relative(format)); }
  // Whoever asks for less than the default does not want rounding excused either.
  bool allows_for_rounding(Format format) const {
    return relative(format) >= usual_relative(format);
  }

  // Integers must be equal. A NaN agrees with any NaN, and an infinity with itself alone.
  bool agree(Format format, std::uint64_t expected, std::uint64_t got, double allowance = 0) const;
};

} // namespace cuport::compare
