#include "tests/amd/gpu/operands.h"

#include <algorithm>

namespace gfx {
namespace {

void store_row(u32* __restrict to, const u32* __restrict from, u64 exec) {
  for (int half = 0; half < kMostLanes; half += 32) {
    const u32 mask = exec >> half;
    if (mask == ~0u)
      std::memcpy(to + half, from + half, 32 * sizeof *to);
    else if (mask)
      for (int lane = 0; lane < 32; ++lane) {
        const u32 chosen = -(mask >> lane & 1);
        to[half + lane] = (from[half + lane] & chosen) | (to[half + lane] & ~chosen);
      }
  }
}

template <class Real> u64 scaled(u64 value, f64 scale, bool clamps) {
  const f64 result = scale * as<Real>(value);
  return bits(static_cast<Real>(!clamps ? result : result > 0 ? std::min(result, 1.) : 0));
}

} // namespace

u64 constant_bits(const Operand& operand, Type type) {
  const u64 integer = operand.integer;
  switch (operand.kind) {
  case Operand::Integer: return type.bits == 64 ? integer : u32(integer);
  case Operand::Literal:
    // A literal has 32 bits. They are the high word of a double, and the low one of an integer.
    if (type.bits < 64) return u32(integer);
    if (integer >> 32) return integer;
    return type.real ? integer << 32 : type.sign ? i64{i32(integer)} : integer;
  case Operand::Real:
    if (type.bits == 64) return bits(operand.real);
    return type.bits == 16 && type.real ? bits(f16(f32(operand.real))) : bits(f32(operand.real));
  default: return 0;
  }
}

Part Part::named(const std::string& name) {
  if (name.empty() || name == "DWORD") return {};
  const int width = name[0] == 'W' ? 16 : 8;
  return {width * (name.back() - '0'), width};
}

Column Source::fetch(const Wave& wave, Values& spare) const {
  const bool wide = type.bits == 64;
  Column column{spare.low, spare.high};
  if (operand.kind == Operand::Vector) {
    column = {wave.v[operand.first], wide ? wave.v[operand.first + 1] : nullptr};
  } else if (operand.kind != Operand::Off) {
    const u64 value = read(wave, operand, type);
    std::fill_n(spare.low, kMostLanes, u32(value));
    if (wide) std::fill_n(spare.high, kMostLanes, u32(value >> 32));
  }
  if (!part.whole()) {
    const int up = 32 - part.shift - part.width, down = 32 - part.width;
    const u32 kept = operand.sign_extended ? ~0u : ~0u >> down;
    for (int lane = 0; lane < kMostLanes; ++lane)
      spare.low[lane] = (i32(column.low[lane] << up) >> down) & kept;
    column.low = spare.low;
  }
  if (operand.negated || operand.absolute) {
    const u32 sign = 1u << (type.bits - 1) % 32;
    const u32 kept = operand.absolute ? ~sign : ~0u, flipped = operand.negated ? sign : 0;
    const u32*& top = wide ? column.high : column.low;
    u32* const changed = wide ? spare.high : spare.low;
    for (int lane = 0; lane < kMostLanes; ++lane) changed[lane] = (top[lane] & kept) ^ flipped;
    top = changed;
  }
  return column;
}

void Destination::store(Wave& wave, Values& values) const {
  if (clamps || scale != 1) {
    const auto adjust = type.bits == 16 ? scaled<f16> : type.bits == 32 ? scaled<f32> : scaled<f64>;
    for (const int lane : wave.active()) {
      const u64 value = adjust(Column{values.low, values.high}.at<u64>(lane), scale, clamps);
      values.low[lane] = value;
      values.high[lane] = value >> 32;
    }
  }
  u32* const row = wave.v[operand.first];
  if (!part.whole()) {
    const u32 inside = ((1u << part.width) - 1) << part.shift, kept = keeps_rest ? ~inside : 0;
    for (int lane = 0; lane < kMostLanes; ++lane)
      values.low[lane] = (values.low[lane] << part.shift & inside) | (row[lane] & kept);
  }
  store_row(row, values.low, wave.exec());
  if (type.bits == 64) store_row(wave.v[operand.first + 1], values.high, wave.exec());
}

} // namespace gfx
