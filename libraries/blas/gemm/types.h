// The types of a product's elements.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cuport::blas {

// Tf32 is stored as Float, and may be rounded to ten bits of fraction before it is multiplied.
// Int32 is only a type of results.
enum class Type : std::uint8_t { Float, Double, Half, Bfloat16, Tf32, Int8, Int32 };

// Of the types that can be multiplied, in that order.
constexpr std::array<std::string_view, 6> kTypeNames = {"float",    "double", "half",
                                                        "bfloat16", "tf32",   "int8"};

constexpr std::string_view name_of(Type type) {
  return kTypeNames.at(static_cast<std::size_t>(type));
}

constexpr int size_of(Type type) {
  switch (type) {
  case Type::Double: return 8;
  case Type::Half:
  case Type::Bfloat16: return 2;
  case Type::Int8: return 1;
  default: return 4;
  }
}

// Operands are read 16 bytes at a time.
constexpr int per_vector(Type type) { return 16 / size_of(type); }

// That in which products of this type are added up.
constexpr Type sum_type(Type type) {
  if (type == Type::Int8) return Type::Int32;
  return type == Type::Double ? type : Type::Float;
}

} // namespace cuport::blas
