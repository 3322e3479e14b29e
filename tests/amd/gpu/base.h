// The number types of the emulated AMD GPU, its settings, and how it gives up.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

namespace gfx {

// Named as the suffixes of the instructions are.
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;

struct Type {
  int bits;
  bool real, sign;
};
template <class T> constexpr Type kType{8 * sizeof(T), !std::is_integral_v<T>, std::is_signed_v<T>};

// The value that the low bits stand for.
template <class T> T as(u64 pattern) {
  T value;
  std::memcpy(&value, &pattern, sizeof value);
  return value;
}

template <class T> u64 bits(T value) {
  using Wide = std::conditional_t<sizeof(T) == 4, u32, u64>;
  return __builtin_bit_cast(std::conditional_t < sizeof(T) == 2, u16, Wide >, value);
}

// Prints "gfx: WHY" and ends the process with status 86.
[[noreturn]] void die(const std::string& why);

constexpr u32 kMegahertz = 1000; // The rate of the cycle counters.

// The GFX_ variables, which docs/contributing/amd-emulator.md describes.
struct Settings {
  std::string processor;
  bool cdna; // It is gfx90a or gfx942, and so has 64 lanes.
  int log_level;
  bool reverse_waves;
  bool doubles;
  int compute_units;
  std::string dump_folder;
};
const Settings& settings();

} // namespace gfx
