// Vector instructions on floating-point values, and conversions.
#include "tests/amd/gpu/operations.h"
#include "tests/amd/operations/arithmetic.h"

#include <cmath>

namespace gfx {
namespace {

// The host has no functions of halves, and a double holds their products exactly.
template <class Real> auto widened(Real value) {
  return std::conditional_t < sizeof value == 2, f64, Real > (value);
}

template <class Real> Real flushed(Real value) {
  if constexpr (sizeof value == 4)
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.f, value) : value;
  return value;
}

// Correctly rounded here; a card is within 1 ulp, and far coarser in double.
template <class Real, class F> Real approximately(Real value, F function) {
  return flushed(Real(function(f64(flushed(value)))));
}

f64 radians(f64 turns) { return 2 * M_PI * (turns - std::trunc(turns)); }

template <class Real> Real fraction(Real value) {
  const Real result = f64(value) - std::floor(f64(value));
  return result == 1 ? as<Real>(bits(result) - 1) : result;
}

f64 mantissa(f64 value) {
  int ignored = 0;
  return std::frexp(value, &ignored);
}

int exponent(f64 value) { return std::isfinite(value) && value != 0 ? std::ilogb(value) + 1 : 0; }

// 53 bits of 2/pi, from the place that the exponent of the value and the segment select.
f64 segment_of_two_over_pi(f64 value, u32 segment) {
  constexpr u64 kDigits[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  const int biased = bits(value) >> 52 & 2047;
  const int start = (segment & 31) * 53 + std::max(biased - 1077, 0);
  u64 digits = 0;
  for (int k = start; k < start + 53; ++k)
    digits = digits << 1 | (k < 1201 ? kDigits[k / 64] >> (63 - k % 64) & 1 : 0);
  return std::ldexp(f64(digits), -53 - start + (biased >= 1968 ? 128 : 0));
}

u32 half_toward_zero(f32 value) {
  const f16 nearest = value;
  return bits(nearest) - (std::fabs(f32(nearest)) > std::fabs(value));
}

void add_exact(VectorTable table) {
  table.reals("v_add", LANE(a + b));
  table.reals("v_sub", LANE(a - b));
  table.reals("v_subrev", LANE(b - a));
  table.reals("v_mul", LANE(a * b));
  table.reals("v_fma v_fmac v_fmaak v_fmamk v_div_fmas",
              LANE(std::fma(widened(a), widened(b), widened(c))));
  table.each<f32>("v_mad v_mac v_madak v_madmk",
                  LANE(flushed(flushed(flushed(a) * flushed(b)) + flushed(c))));
  // The sequence for a division is short-circuited: this, its last step, divides.
  table.reals("v_div_fixup", LANE(c / b));
  table.reals("v_min", LANE(smaller(a, b)));
  table.reals("v_max", LANE(larger(a, b)));
  table.each<f16, f32>("v_min3", LANE(smaller(smaller(a, b), c)));
  table.each<f16, f32>("v_max3", LANE(larger(larger(a, b), c)));
  table.each<f16, f32>("v_minmax", LANE(larger(smaller(a, b), c)));
  table.each<f16, f32>("v_maxmin", LANE(smaller(larger(a, b), c)));
  table.each<f16, f32>(
      "v_med3", LANE(a != a || b != b || c != c ? smaller(smaller(a, b), c) : median(a, b, c)));
  table.reals("v_trunc", LANE(std::trunc(widened(a))));
  table.reals("v_floor", LANE(std::floor(widened(a))));
  table.reals("v_ceil", LANE(std::ceil(widened(a))));
  table.reals("v_rndne", LANE(std::nearbyint(widened(a))));
  table.reals("v_fract", LANE(fraction(a)));
  table.reals("v_frexp_mant", LANE(mantissa(a)));
  table.add<i16, f16>("v_frexp_exp_i16_f16", LANE(exponent(a)));
  table.add<i32, f32>("v_frexp_exp_i32_f32", LANE(exponent(a)));
  table.add<i32, f64>("v_frexp_exp_i32_f64", LANE(exponent(a)));
  table.add<f16, f16, i16>("v_ldexp_f16", LANE(std::ldexp(f64(a), b)));
  table.add<f32, f32, i32>("v_ldexp_f32", LANE(std::ldexp(a, b)));
  table.add<f64, f64, i32>("v_ldexp_f64", LANE(std::ldexp(a, b)));
  table.add<f64, f64, u32>("v_trig_preop_f64", LANE(segment_of_two_over_pi(a, b)));
}

#define APPROXIMATE(...) LANE(approximately(a, [](f64 x) { return __VA_ARGS__; }))

void add_approximate(VectorTable table) {
  table.reals("v_rcp v_rcp_iflag", APPROXIMATE(1 / x));
  table.reals("v_rsq", APPROXIMATE(1 / std::sqrt(x)));
  table.reals("v_sqrt", APPROXIMATE(std::sqrt(x)));
  table.each<f16, f32>("v_exp", APPROXIMATE(std::exp2(x)));
  table.each<f16, f32>("v_log", APPROXIMATE(std::log2(x)));
  table.each<f16, f32>("v_sin", APPROXIMATE(std::sin(radians(x))));
  table.each<f16, f32>("v_cos", APPROXIMATE(std::cos(radians(x))));
}

template <class To, class... From> void add_conversions_to(VectorTable table) {
  const std::string to = VectorTable::suffix<To>();
  if constexpr (kType<To>.real)
    (table.add<To, From>("v_cvt", LANE(a), to + VectorTable::suffix<From>()), ...);
  else
    (table.add<To, From>("v_cvt", LANE(saturated<To>(a)), to + VectorTable::suffix<From>()), ...);
}

void add_conversions(VectorTable table) {
  add_conversions_to<f16, f32, u16, i16>(table);
  add_conversions_to<f32, f16, f64, u32, i32>(table);
  add_conversions_to<f64, f32, u32, i32>(table);
  add_conversions_to<u16, f16>(table);
  add_conversions_to<i16, f16>(table);
  add_conversions_to<u32, f32, f64>(table);
  add_conversions_to<i32, f32, f64>(table);
  table.add<i32, f32>("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", LANE(saturated<i32>(std::floor(a))));
  table.add<f32, u32>("v_cvt_f32_ubyte0", LANE(u8(a)));
  table.add<f32, u32>("v_cvt_f32_ubyte1", LANE(u8(a >> 8)));
  table.add<f32, u32>("v_cvt_f32_ubyte2", LANE(u8(a >> 16)));
  table.add<f32, u32>("v_cvt_f32_ubyte3", LANE(u8(a >> 24)));
  table.add<u32, f16>("v_pack_b32_f16", LANE(bits(a) | bits(b) << 16));
  table.add<u32, f32>("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32",
                      LANE(half_toward_zero(a) | half_toward_zero(b) << 16));
}

} // namespace

void add_real_operations(VectorTable table) {
  add_exact(table);
  add_approximate(table);
  add_conversions(table);
}

} // namespace gfx
