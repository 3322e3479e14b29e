// Integer arithmetic, logic, bit fields and carry chains.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {
namespace {

// As in the hardware, a difference adds the complement, so its flag is set when nothing is
// borrowed.
void carry_chain(Step& step, const Row& row) {
  const ir::Type* type = step.type();
  const ir::Type* bits = ir::uint_type(type->bits);
  Helper native{.opcode = step->opcode, .result = type, .effect = ir::Effect::Fence};
  std::vector<ir::Expr> sources;
  for (std::size_t i = 1; i < step->operands.size(); ++i) {
    sources.push_back(step.keep(step.read(i, type), "source"));
    native.parameters.push_back({sources.back()});
  }
  const bool subtracts = step->name.starts_with("sub");
  ir::Expr left = recast(sources[0], bits), right = recast(sources.back(), bits);
  if (subtracts) right = ir::unary(ir::Op::Complement, std::move(right));
  if (sources.size() == 3)
    left = step->has("hi") ? recast(formula("mul_hi", type, sources[0], sources[1]), bits)
                           : ir::binary(ir::Op::Mul, std::move(left), recast(sources[1], bits));

  ir::Program& program = step.surroundings.program;
  ir::Variable*& carry = step.surroundings.carry;
  if (carry == nullptr)
    carry = program.add(ir::Variable{.name = "carry",
                                     .type = ir::uint_type(),
                                     .storage = ir::Storage::Thread,
                                     .initial = word(0)});
  ir::Variable* result = program.add_local("sum", type);
  ir::Block portable;
  const ir::Expr both = ir::spill(
      program, portable,
      formula(ir::replaced(row.meaning, "${U}", ir::scalar_name(bits)), ir::vector_of(bits, 2),
              left, right, step->name.ends_with('c') ? ir::var(carry) : word(subtracts ? 1 : 0)),
      "sum_and_carry");
  portable.push_back(ir::store(result, ir::member(both, 0)));
  if (step->has("cc")) portable.push_back(ir::store(carry, ir::member(both, 1)));
  step.out.push_back(ir::declare(result));
  step.out.push_back(where_native(kAnyNvidia, ir::list(ir::store(result, call(std::move(native)))),
                                  std::move(portable)));
  step.write(ir::var(result));
}

void byte_dot_product(Step& step, const Row& row) {
  const bool is_four = step->name == "dp4a";
  const std::string first = step.type(0)->is_signed ? "" : "u";
  const std::string second = step.type(1)->is_signed ? "" : "u";
  const std::string bytes = "as_" + second + "char4(b)";
  Row typed = row;
  typed.meaning =
      is_four
          ? "const int4 products = convert_int4(as_" + first + "char4(a)) * convert_int4(" + bytes +
                ");\nreturn c + (products.x + products.y + products.z + products.w);"
          : "const int2 products = convert_int2(as_" + first + "short2(a)) * convert_int2(" +
                bytes + "." + step->choice("lo hi") + ");\nreturn c + (products.x + products.y);";
  compute(step, typed);
}

} // namespace

Rows integer_rows() {
  const std::string any = "u16 u32 u64 s16 s32 s64", words = "u32 s32", wide = "u32 s32 u64 s64";
  const std::string narrow = "u16 s16 u32 s32", bits = "b16 b32 b64", signs = "s16 s32 s64";
  const std::string chain = "add_with_carry_${U}";
  // clang-format off
  return {
    {"add", "", any, "T T T", "(${U})a + (${U})b"},
    {"sub", "", any, "T T T", "(${U})a - (${U})b"},
    {"add.sat", "", "s32", "T T T", "add_sat(a, b)"},
    {"sub.sat", "", "s32", "T T T", "sub_sat(a, b)"},
    {"mul.lo", "", any, "T T T", "(${U})a * (${U})b"},
    {"mul.hi", "", any, "T T T", "mul_hi(a, b)"},
    {"mul.wide", "", narrow, "W T T", "(${W})a * b"},
    {"mad.lo", "", any, "T T T T", "(${U})a * (${U})b + (${U})c"},
    {"mad.hi", "", any, "T T T T", "(${U})mul_hi(a, b) + (${U})c"},
    {"mad.hi.sat", "", "s32", "T T T T", "add_sat(mul_hi(a, b), c)"},
    {"mad.wide", "", narrow, "W T T W", "(ulong)((${W})a * b) + (ulong)c"},
    {"mul24.lo", "", words, "T T T", "product24_${T}(a, b)"},
    {"mul24.hi", "", words, "T T T", "product24_${T}(a, b) >> 16"},
    {"mad24.lo", "", words, "T T T T", "product24_${T}(a, b) + c"},
    {"mad24.hi", "", words, "T T T T", "(product24_${T}(a, b) >> 16) + c"},
    {"mad24.hi.sat", "", "s32", "T T T T", "add_sat((int)(product24_int(a, b) >> 16), c)"},
    {"sad", "", any, "T T T T", "(${U})c + (a < b ? (${U})b - (${U})a : (${U})a - (${U})b)"},
    {"div", "", "u32 u64", "T T T", "b == 0 ? -1 : quotient_${T}(a, b)"},
    {"rem", "", "u32 u64", "T T T", "b == 0 ? -1 : remainder_${T}(a, b)"},
    {"div", "", "s32 s64", "T T T", "b == 0 ? -1 : b == -1 ? -(${U})a : quotient_${T}(a, b)"},
    {"rem", "", "s32 s64", "T T T", "b == 0 ? -1 : b == -1 ? 0 : remainder_${T}(a, b)"},
    {"div", "", "u16 s16", "T T T", "b == 0 ? -1 : quotient_int(a, b)"},
    {"rem", "", "u16 s16", "T T T", "b == 0 ? -1 : remainder_int(a, b)"},
    {"abs", "", signs, "T T", "a < 0 ? -(${U})a : a"},
    {"neg", "", signs, "T T", "-(${U})a"},
    {"min", "", any, "T T T", "min(a, b)"},
    {"max", "", any, "T T T", "max(a, b)"},
    {"min.relu", "", "s32", "T T T", "max(min(a, b), 0)", 90},
    {"max.relu", "", "s32", "T T T", "max(max(a, b), 0)", 90},
    {"add", "", "u16x2 s16x2", "T T T", "as_uint(as_ushort2(a) + as_ushort2(b))", 90},
    {"min", "", "u16x2", "T T T", "as_uint(min(as_ushort2(a), as_ushort2(b)))", 90},
    {"max", "", "u16x2", "T T T", "as_uint(max(as_ushort2(a), as_ushort2(b)))", 90},
    {"min", "", "s16x2", "T T T", "as_uint(min(as_short2(a), as_short2(b)))", 90},
    {"max", "", "s16x2", "T T T", "as_uint(max(as_short2(a), as_short2(b)))", 90},
    {"min.relu", "", "s16x2", "T T T", "as_uint(max(min(as_short2(a), as_short2(b)), (short2)0))", 90},
    {"max.relu", "", "s16x2", "T T T", "as_uint(max(max(as_short2(a), as_short2(b)), (short2)0))", 90},
    {"dp4a", "", words + "," + words, "u32 u32 u32 u32", "", 61, byte_dot_product},
    {"dp2a.lo|hi", "", words + "," + words, "u32 u32 u32 u32", "", 61, byte_dot_product},

    {"add|sub.cc", "", wide, "d a b", chain, kAnyNvidia, carry_chain},
    {"addc|subc", "cc", wide, "d a b", chain, kAnyNvidia, carry_chain},
    {"mad.lo|hi.cc", "", wide, "d a b c", chain, kAnyNvidia, carry_chain},
    {"madc.lo|hi", "cc", wide, "d a b c", chain, kAnyNvidia, carry_chain},

    {"and", "", bits, "T T T", "a & b"},
    {"or", "", bits, "T T T", "a | b"},
    {"xor", "", bits, "T T T", "a ^ b"},
    {"not", "", bits, "T T", "~a"},
    {"cnot", "", bits, "T T", "a == 0"},
    {"and", "", "pred", "T T T", "a && b", kNeverNative},
    {"or", "", "pred", "T T T", "a || b", kNeverNative},
    {"xor", "", "pred", "T T T", "a != b", kNeverNative},
    {"not", "", "pred", "T T", "!a", kNeverNative},
    {"lop3", "", "b32", "T T T T n", "truth_table(a, b, c, n)", 50},
    {"shl", "", bits, "T T u32", "b < ${BITS} ? (${U})a << b : 0"},
    {"shr", "", bits + " u16 u32 u64", "T T u32", "b < ${BITS} ? a >> b : 0"},
    {"shr", "", signs, "T T u32", "a >> min(b, ${BITS}u - 1)"},
    {"shf.l.wrap", "", "b32", "T T T u32", "funnel_shift_left(a, b, c % 32)"},
    {"shf.l.clamp", "", "b32", "T T T u32", "funnel_shift_left(a, b, min(c, 32u))"},
    {"shf.r.wrap", "", "b32", "T T T u32", "funnel_shift_right(a, b, c % 32)"},
    {"shf.r.clamp", "", "b32", "T T T u32", "funnel_shift_right(a, b, min(c, 32u))"},
    {"popc", "", "b32 b64", "u32 T", "popcount(a)"},
    {"clz", "", "b32 b64", "u32 T", "clz(a)"},
    {"brev", "", "b32", "T T", "reverse_bits(a)"},
    {"brev", "", "b64", "T T", "reverse_bits_long(a)"},
    {"bfind", "", wide, "u32 T", "${BITS} - 1 - clz(a < 0 ? ~a : a)"},
    {"bfind.shiftamt", "", wide, "u32 T", "(a < 0 ? ~a : a) == 0 ? -1 : clz(a < 0 ? ~a : a)"},
    {"fns", "", "b32", "T T u32 s32", "nth_set_bit(a, b, c)"},
    {"bfe", "", words, "T T u32 u32", "extract_field_${T}(a, b & 255, c & 255)"},
    {"bfe", "", "u64 s64", "T T u32 u32", "extract_field_${T}(a, b, c)"},
    {"bfi", "", "b32", "T T T u32 u32", "insert_field_${T}(a, b, c & 255, e & 255)"},
    {"bfi", "", "b64", "T T T u32 u32", "insert_field_${T}(a, b, c, e)"},
    {"bmsk.clamp", "", "b32", "T u32 u32", "insert_field_uint(~0u, 0, a, b)", 70},
    {"bmsk.wrap", "", "b32", "T u32 u32", "insert_field_uint(~0u, 0, a % 32, b % 32)", 70},
    {"szext.clamp", "", words, "T T u32", "extract_field_${T}(a, 0, b)", 70},
    {"szext.wrap", "", words, "T T u32", "extract_field_${T}(a, 0, b % 32)", 70},
    {"prmt", "", "b32", "T T T T", "permute_with_signs(a, b, c)"},
    // The low two bits of c choose one of four selectors.
    {"prmt.f4e", "", "b32", "T T T T", "permute_bytes(a, b, 0x6543543243213210 >> c % 4 * 16)"},
    {"prmt.b4e", "", "b32", "T T T T", "permute_bytes(a, b, 0x0123701267015670 >> c % 4 * 16)"},
    {"prmt.rc8", "", "b32", "T T T T", "permute_bytes(a, b, 0x3333222211110000 >> c % 4 * 16)"},
    {"prmt.ecl", "", "b32", "T T T T", "permute_bytes(a, b, 0x3333322232113210 >> c % 4 * 16)"},
    {"prmt.ecr", "", "b32", "T T T T", "permute_bytes(a, b, 0x3210221011100000 >> c % 4 * 16)"},
    {"prmt.rc16", "", "b32", "T T T T", "permute_bytes(a, b, 0x3232101032321010 >> c % 4 * 16)"},
  };
  // clang-format on
}

} // namespace cuport::ptx
