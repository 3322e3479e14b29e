// What the scalar instructions and the atomics compute.
#include "tests/amd/gpu/operations.h"
#include "tests/amd/operations/arithmetic.h"

namespace gfx {
namespace {

// Each of these sets the condition flag, and passes the result on.
template <class T> T noting_nonzero(T result, u32& scc) {
  scc = result != 0;
  return result;
}
u32 noting_carry(u64 result, u32& scc) {
  scc = result >> 32 != 0;
  return result;
}
i32 noting_overflow(i64 result, u32& scc) {
  scc = result != i32(result);
  return result;
}

#define NONZERO(...) LANE(noting_nonzero(__VA_ARGS__, scc))
#define CARRY(...) LANE(noting_carry(__VA_ARGS__, scc))

void add_scalar_arithmetic(ScalarTable table) {
  table.add<u32>("s_add_u32", CARRY(u64{a} + b));
  table.add<u32>("s_sub_u32", CARRY(u64{a} - b));
  table.add<u32>("s_addc_u32", CARRY(u64{a} + b + scc));
  table.add<u32>("s_subb_u32", CARRY(u64{a} - b - scc));
  table.add<u32>("s_lshl1_add_u32", CARRY(u64{a} * 2 + b));
  table.add<u32>("s_lshl2_add_u32", CARRY(u64{a} * 4 + b));
  table.add<u32>("s_lshl3_add_u32", CARRY(u64{a} * 8 + b));
  table.add<u32>("s_lshl4_add_u32", CARRY(u64{a} * 16 + b));
  table.add<i32>("s_add_i32", LANE(noting_overflow(i64{a} + b, scc)));
  table.add<i32>("s_sub_i32", LANE(noting_overflow(i64{a} - b, scc)));
  table.add<u32>("s_mul_i32", LANE(a * b));
  table.add<u32>("s_mul_hi_u32", LANE(u64{a} * b >> 32));
  table.add<i32>("s_mul_hi_i32", LANE(i64{a} * b >> 32));
  table.each<u32, i32>("s_min", LANE((scc = a < b) ? a : b));
  table.each<u32, i32>("s_max", LANE((scc = a > b) ? a : b));
  table.add<u32>("s_abs_i32", NONZERO(i32(a) < 0 ? -a : a));
  table.tests<u32, i32>("s_cmp_lt", LANE(a < b));
  table.tests<u32, i32>("s_cmp_le", LANE(a <= b));
  table.tests<u32, i32>("s_cmp_gt", LANE(a > b));
  table.tests<u32, i32>("s_cmp_ge", LANE(a >= b));
  table.tests<u32, i32, u64>("s_cmp_eq", LANE(a == b));
  table.tests<u32, i32, u64>("s_cmp_lg", LANE(a != b));
}

void add_scalar_logic(ScalarTable table) {
  table.bitwise("s_mov", LANE(a));
  table.bitwise("s_cselect", LANE(scc ? a : b));
  table.bitwise("s_and", NONZERO(a & b));
  table.bitwise("s_or", NONZERO(a | b));
  table.bitwise("s_xor", NONZERO(a ^ b));
  table.bitwise("s_andn2 s_and_not1", NONZERO(a & ~b));
  table.bitwise("s_orn2 s_or_not1", NONZERO(a | ~b));
  table.bitwise("s_andn1 s_and_not0", NONZERO(~a & b));
  table.bitwise("s_nand", NONZERO(~(a & b)));
  table.bitwise("s_nor", NONZERO(~(a | b)));
  table.bitwise("s_xnor", NONZERO(~(a ^ b)));
  table.bitwise("s_not", NONZERO(~a));
  table.bitwise("s_brev", LANE(reversed_bits(a)));
  table.add<u32>("s_bcnt1_i32_b32", NONZERO(std::popcount(a)));
  table.add<u32, u64>("s_bcnt1_i32_b64", NONZERO(std::popcount(a)));
  table.add<u32>("s_flbit_i32_b32 s_clz_i32_u32", LANE(first_one_from_top(a)));
  table.add<u32, u64>("s_flbit_i32_b64 s_clz_i32_u64", LANE(first_one_from_top(a)));
  table.add<u32>("s_ff1_i32_b32 s_ctz_i32_b32", LANE(first_one(a)));
  table.add<u32, u64>("s_ff1_i32_b64 s_ctz_i32_b64", LANE(first_one(a)));
  table.add<i32>("s_flbit_i32 s_cls_i32", LANE(first_unlike_sign(a)));
  table.add<u32>("s_bitcmp0_b32", LANE(~a >> (b & 31) & 1));
  table.add<u32>("s_bitcmp1_b32", LANE(a >> (b & 31) & 1));
  table.add<u32, u64, u32>("s_bitcmp0_b64", LANE(~a >> (b & 63) & 1));
  table.add<u32, u64, u32>("s_bitcmp1_b64", LANE(a >> (b & 63) & 1));
}

void add_scalar_shifts(ScalarTable table) {
  table.add<u32>("s_lshl_b32", NONZERO(a << (b & 31)));
  table.add<u32>("s_lshr_b32", NONZERO(a >> (b & 31)));
  table.add<i32>("s_ashr_i32", NONZERO(a >> (b & 31)));
  table.add<u64, u64, u32>("s_lshl_b64", NONZERO(a << (b & 63)));
  table.add<u64, u64, u32>("s_lshr_b64", NONZERO(a >> (b & 63)));
  table.add<i64, i64, u32>("s_ashr_i64", NONZERO(a >> (b & 63)));
  table.each<u32, i32>("s_bfe", NONZERO(bit_field(a, b & 31, b >> 16 & 127)));
  table.add<u64, u64, u32>("s_bfe_u64", NONZERO(bit_field(a, b & 63, b >> 16 & 127)));
  table.add<i64, u64, u32>("s_bfe_i64", NONZERO(bit_field(i64(a), b & 63, b >> 16 & 127)));
  table.add<u32>("s_bfm_b32", LANE(((1u << (a & 31)) - 1) << (b & 31)));
  table.add<u64, u32>("s_bfm_b64", LANE(((u64{1} << (a & 63)) - 1) << (b & 63)));
  table.add<u32>("s_sext_i32_i8", LANE(i8(a)));
  table.add<u32>("s_sext_i32_i16 s_movk_i32", LANE(i16(a)));
  table.add<u32>("s_pack_ll_b32_b16", LANE(u16(a) | b << 16));
  table.add<u32>("s_pack_lh_b32_b16", LANE(u16(a) | (b & 0xffff0000)));
  table.add<u32>("s_pack_hl_b32_b16", LANE(a >> 16 | b << 16));
  table.add<u32>("s_pack_hh_b32_b16", LANE(a >> 16 | (b & 0xffff0000)));
}

// In these, b is the old value of the destination.
void add_scalar_updates(ScalarTable table) {
  table.add<i32>("s_addk_i32", LANE(noting_overflow(i64{b} + i16(a), scc)));
  table.add<u32>("s_mulk_i32", LANE(b * i16(a)));
  table.add<i32>("s_cmovk_i32", LANE(scc ? i16(a) : b));
  table.bitwise("s_cmov", LANE(scc ? a : b));
  table.add<u32>("s_bitset0_b32", LANE(b & ~(1u << (a & 31))));
  table.add<u32>("s_bitset1_b32", LANE(b | 1u << (a & 31)));
  table.add<u64, u32, u64>("s_bitset0_b64", LANE(b & ~(u64{1} << (a & 63))));
  table.add<u64, u32, u64>("s_bitset1_b64", LANE(b | u64{1} << (a & 63)));
}

} // namespace

void add_scalar_operations(ScalarTable table) {
  add_scalar_arithmetic(table);
  add_scalar_logic(table);
  add_scalar_shifts(table);
  add_scalar_updates(table);
}

// a is the value in memory, and b and c are the instruction's data.
void add_atomic_operations(ScalarTable table) {
  const auto without_sign = [&](const char* names, auto update) {
    table.add<u32>(names, update, "32");
    table.add<u64>(names, update, "64");
  };
  const auto with_sign = [&](const char* names, auto update) {
    table.add<i32>(names, update, "32");
    table.add<i64>(names, update, "64");
  };
  without_sign("atomic_add atomic_add_u", LANE(a + b));
  without_sign("atomic_sub atomic_sub_u", LANE(a - b));
  without_sign("atomic_and atomic_and_b", LANE(a & b));
  without_sign("atomic_or atomic_or_b", LANE(a | b));
  without_sign("atomic_xor atomic_xor_b", LANE(a ^ b));
  without_sign("atomic_swap atomic_swap_b atomic_wrxchg_b atomic_storexchg_b", LANE(b));
  without_sign("atomic_umin atomic_min_u", LANE(std::min(a, b)));
  without_sign("atomic_umax atomic_max_u", LANE(std::max(a, b)));
  with_sign("atomic_smin atomic_min_i", LANE(std::min(a, b)));
  with_sign("atomic_smax atomic_max_i", LANE(std::max(a, b)));
  without_sign("atomic_inc atomic_inc_u", LANE(a >= b ? 0 : a + 1));
  without_sign("atomic_dec atomic_dec_u", LANE(!a || a > b ? b : a - 1));
  without_sign("atomic_cmpswap atomic_cmpswap_b atomic_cmpstore_b", LANE(a == c ? b : a));
  without_sign("atomic_cmpst_b", LANE(a == b ? c : a));
  table.each<f32, f64>("atomic_add", LANE(a + b));
  table.add<u32>("atomic_pk_add_f16", LANE(bits(f16(as<f16>(a) + as<f16>(b))) |
                                           bits(f16(as<f16>(a >> 16) + as<f16>(b >> 16))) << 16));
  table.each<f32, f64>("atomic_min", LANE(smaller(a, b)));
  table.each<f32, f64>("atomic_max", LANE(larger(a, b)));
}

} // namespace gfx
