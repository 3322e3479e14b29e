// Numbers of every type that a product takes, as bytes.
#pragma once

#include "libraries/blas/gemm/types.h"
#include "support/narrow_floats.h"

#include <cstring>
#include <vector>

namespace cuport::test {

using Bytes = std::vector<std::byte>;

// A NaN becomes the integer 99.
inline Bytes encoded(const std::vector<double>& values, blas::Type type) {
  Bytes bytes(values.size() * size_of(type));
  std::byte* next = bytes.data();
  const auto put = [&](auto value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  };
  for (const double value : values) {
    const double whole = std::isnan(value) ? 99 : std::nearbyint(value);
    switch (type) {
    case blas::Type::Double: put(value); break;
    case blas::Type::Half: put(support::kHalf.bits_of(value)); break;
    case blas::Type::Bfloat16: put(support::kBfloat16.bits_of(value)); break;
    case blas::Type::Int8: put(static_cast<std::int8_t>(std::clamp(whole, -128., 127.))); break;
    case blas::Type::Int32: put(static_cast<std::int32_t>(whole)); break;
    default: put(static_cast<float>(value));
    }
  }
  return bytes;
}

inline std::vector<double> decoded(const Bytes& bytes, blas::Type type) {
  std::vector<double> values(bytes.size() / size_of(type));
  const std::byte* next = bytes.data();
  const auto get = [&](auto value) {
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
  };
  for (double& value : values) {
    switch (type) {
    case blas::Type::Double: value = get(0.0); break;
    case blas::Type::Half: value = support::kHalf.value_of(get(std::uint16_t{})); break;
    case blas::Type::Bfloat16: value = support::kBfloat16.value_of(get(std::uint16_t{})); break;
    case blas::Type::Int8: value = get(std::int8_t{}); break;
    case blas::Type::Int32: value = get(std::int32_t{}); break;
    default: value = get(0.0F);
    }
  }
  return values;
}

// Half the distance from 1 to the next number. Zero for integers.
inline double rounding_of(blas::Type type) {
  switch (type) {
  case blas::Type::Double: return 0x1p-53;
  case blas::Type::Float: return 0x1p-24;
  case blas::Type::Half:
  case blas::Type::Tf32: return 0x1p-11;
  case blas::Type::Bfloat16: return 0x1p-8;
  default: return 0;
  }
}

} // namespace cuport::test
