// The hash by which results name what they were measured from.
#pragma once

#include "verify/recording/contents.h"

#include <cinttypes>
#include <cstdio>
#include <string>

namespace cuport::bench {

// In 16 hexadecimal digits.
inline std::string hash_of(std::string_view text) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64,
                recording::Hash::of(std::as_bytes(std::span(text))).low);
  return digits;
}

} // namespace cuport::bench
