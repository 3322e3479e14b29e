// Vector instructions on integers and bits.
#include "tests/amd/gpu/operations.h"
#include "tests/amd/operations/arithmetic.h"

namespace gfx {
namespace {

i64 signed_24(u32 value) { return i32(value << 8) >> 8; }
u64 unsigned_24(u32 value) { return value & 0xffffff; }
u64 joined(u32 high, u32 low) { return u64{high} << 32 | low; }

// A selector is a byte's number, or stands for the sign of a half, for 0 or for 255.
u32 permuted_bytes(u64 bytes, u32 selectors) {
  u32 result = 0;
  for (int place = 0; place < 32; place += 8) {
    const u32 selector = u8(selectors >> place);
    const u8 byte = selector < 8     ? bytes >> 8 * selector
                    : selector < 12  ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                    : selector == 12 ? 0
                                     : 255;
    result |= u32{byte} << place;
  }
  return result;
}

template <class Element> u32 dot_product(u32 a, u32 b, u32 sum) {
  for (unsigned place = 0; place < 32; place += 8 * sizeof(Element))
    sum += u32(Element(a >> place)) * u32(Element(b >> place));
  return sum;
}

void add_sums_and_orders(VectorTable table) {
  table.integers("v_add v_add_nc", LANE(u32(a) + b));
  table.integers("v_sub v_sub_nc", LANE(u32(a) - b));
  table.integers("v_subrev v_subrev_nc", LANE(u32(b) - a));
  table.integers("clamp_v_add clamp_v_add_nc", LANE(saturated<decltype(a)>(f64(a) + b)));
  table.integers("clamp_v_sub clamp_v_sub_nc", LANE(saturated<decltype(a)>(f64(a) - b)));
  table.integers("clamp_v_subrev clamp_v_subrev_nc", LANE(saturated<decltype(a)>(f64(b) - a)));
  table.integers("v_min", LANE(std::min(a, b)));
  table.integers("v_max", LANE(std::max(a, b)));
  table.integers("v_min3", LANE(std::min(std::min(a, b), c)));
  table.integers("v_max3", LANE(std::max(std::max(a, b), c)));
  table.integers("v_med3", LANE(median(a, b, c)));
  table.each<u32, i32>("v_minmax", LANE(std::max(std::min(a, b), c)));
  table.each<u32, i32>("v_maxmin", LANE(std::min(std::max(a, b), c)));
  table.add<u32>("v_add3_u32", LANE(a + b + c));
  table.add<u32>("v_xad_u32", LANE((a ^ b) + c));
  table.add<u32>("v_sad_u32", LANE((a > b ? a - b : b - a) + c));
  table.add<u32>("v_lshl_add_u32", LANE((a << (b & 31)) + c));
  table.add<u32>("v_add_lshl_u32", LANE((a + b) << (c & 31)));
  table.add<u64, u64, u32, u64>("v_lshl_add_u64", LANE((a << (b & 7)) + c));
}

void add_products(VectorTable table) {
  table.integers("v_mul_lo", LANE(u32(a) * b));
  table.each<u16, i16>("v_mad v_mad_legacy", LANE(u32(a) * b + c));
  table.add<u32>("v_mul_hi_u32", LANE(u64{a} * b >> 32));
  table.add<i32>("v_mul_hi_i32", LANE(i64{a} * b >> 32));
  table.add<u32>("v_mul_u32_u24", LANE(unsigned_24(a) * unsigned_24(b)));
  table.add<u32>("v_mul_i32_i24", LANE(signed_24(a) * signed_24(b)));
  table.add<u32>("v_mul_hi_u32_u24", LANE(unsigned_24(a) * unsigned_24(b) >> 32));
  table.add<u32>("v_mul_hi_i32_i24", LANE(signed_24(a) * signed_24(b) >> 32));
  table.add<u32>("v_mad_u32_u24", LANE(unsigned_24(a) * unsigned_24(b) + c));
  table.add<u32>("v_mad_i32_i24", LANE(signed_24(a) * signed_24(b) + c));
  table.add<u32, u16, u16, u32>("v_mad_u32_u16", LANE(u32{a} * b + c));
  table.add<u32, i16, i16, u32>("v_mad_i32_i16", LANE(a * b + c));
  table.add<u32>("v_dot4_i32_i8 v_dot4c_i32_i8", LANE(dot_product<i8>(a, b, c)));
  table.add<u32>("v_dot4_u32_u8", LANE(dot_product<u8>(a, b, c)));
  table.add<u32>("v_dot2_i32_i16 v_dot2c_i32_i16", LANE(dot_product<i16>(a, b, c)));
  table.add<u32>("v_dot2_u32_u16", LANE(dot_product<u16>(a, b, c)));
}

void add_logic(VectorTable table) {
  table.bitwise("v_mov v_accvgpr_read v_accvgpr_write v_accvgpr_mov", LANE(a));
  table.add<u16>("v_mov_b16", LANE(a));
  table.add<u32>("v_and_b32", LANE(a & b));
  table.add<u32>("v_or_b32", LANE(a | b));
  table.add<u32>("v_xor_b32", LANE(a ^ b));
  table.add<u32>("v_xnor_b32", LANE(~(a ^ b)));
  table.add<u32>("v_not_b32", LANE(~a));
  table.add<u32>("v_or3_b32", LANE(a | b | c));
  table.add<u32>("v_xor3_b32", LANE(a ^ b ^ c));
  table.add<u32>("v_and_or_b32", LANE((a & b) | c));
  table.add<u32>("v_bfi_b32", LANE((a & b) | (~a & c)));
  table.add<u32>("v_bcnt_u32_b32", LANE(std::popcount(a) + b));
  table.add<u32>("v_ffbh_u32 v_clz_i32_u32", LANE(first_one_from_top(a)));
  table.add<u32>("v_ffbl_b32 v_ctz_i32_b32", LANE(first_one(a)));
  table.add<i32>("v_ffbh_i32 v_cls_i32", LANE(first_unlike_sign(a)));
}

void add_shifts(VectorTable table) {
  table.add<u16>("v_lshlrev_b16", LANE(b << (a & 15)));
  table.add<u16>("v_lshrrev_b16", LANE(b >> (a & 15)));
  table.add<i16>("v_ashrrev_i16", LANE(b >> (a & 15)));
  table.add<u32>("v_lshlrev_b32", LANE(b << (a & 31)));
  table.add<u32>("v_lshrrev_b32", LANE(b >> (a & 31)));
  table.add<i32>("v_ashrrev_i32", LANE(b >> (a & 31)));
  table.add<u64, u32, u64>("v_lshlrev_b64", LANE(b << (a & 63)));
  table.add<u64, u32, u64>("v_lshrrev_b64", LANE(b >> (a & 63)));
  table.add<i64, u32, i64>("v_ashrrev_i64", LANE(b >> (a & 63)));
  table.add<u32>("v_lshl_or_b32", LANE(a << (b & 31) | c));
  table.each<u32, i32>("v_bfe", LANE(bit_field(a, b & 31, c & 31)));
  table.add<u32>("v_bfm_b32", LANE(((1u << (a & 31)) - 1) << (b & 31)));
  table.add<u32>("v_alignbit_b32", LANE(joined(a, b) >> (c & 31)));
  table.add<u32>("v_alignbyte_b32", LANE(joined(a, b) >> 8 * (c & 3)));
  table.add<u32>("v_perm_b32", LANE(permuted_bytes(joined(a, b), c)));
  table.add<u32>("v_bfrev_b32", LANE(reversed_bits(a)));
}

} // namespace

void add_integer_operations(VectorTable table) {
  add_sums_and_orders(table);
  add_products(table);
  add_logic(table);
  add_shifts(table);
}

} // namespace gfx
