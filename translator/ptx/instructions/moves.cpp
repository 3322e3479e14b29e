// Moves, comparisons and selections. They become plain C, from which NVIDIA's compiler makes the
// same instructions, and which the analyses can follow.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {
namespace {

using ir::Op;

// Also packs a vector into a register, or takes one apart.
void move(Step& step, const Row& /*row*/) {
  const ir::Type* type = step.type();
  const std::vector<Operand> targets = step->operand(0).elements();
  const std::vector<Operand> sources = step->operand(1).elements();
  if (targets.size() == 1 && sources.size() == 1) return step.write(step.read_or_pointer(1, type));
  const std::size_t count = targets.size() * sources.size();
  if ((count != 2 && count != 4) || std::min(targets.size(), sources.size()) != 1 ||
      !step->type().starts_with('b') || type->bits < 8 * count)
    throw step->unknown();
  const ir::Type* parts = ir::vector_of(ir::uint_type(type->bits / count), count);
  const bool packs = targets.size() == 1;
  const ir::Type* result = packs ? type : parts;
  step.write(ir::builtin("as_" + ir::scalar_name(result), result,
                         ir::list(step.read(1, packs ? parts : type)), ir::Effect::Pure,
                         ir::BuiltinId::BitCast));
}

void select(Step& step, const Row& /*row*/) {
  step.write(ir::conditional(step.read(3, ir::bool_type()), step.read(1, step.type()),
                             step.read(2, step.type())));
}

// One value of a source, as a number that C can compare.
ir::Expr comparable(const Step& step, std::size_t index, unsigned half) {
  const std::string& type = step->types.back();
  const std::string format = narrow_format(type);
  ir::Expr value = step.read(index, type_named(type));
  if (format.empty())
    return step->has("ftz") && type == "f32"
               ? formula("flush_subnormal", ir::float_type(), std::move(value))
               : value;
  if (half != 0) value = ir::binary(Op::Shr, std::move(value), word(16));
  value = recast(std::move(value), ir::uint_type(16));
  if (step->has("ftz")) value = formula("flush_" + format, ir::uint_type(16), std::move(value));
  return formula(format + "_to_float", ir::float_type(), std::move(value));
}

void select_by_sign(Step& step, const Row& /*row*/) {
  const ir::Expr sign = comparable(step, 3, 0);
  step.write(ir::conditional(ir::binary(Op::GreaterEqual, sign, ir::zero(sign.type)),
                             step.read(1, step.type()), step.read(2, step.type())));
}

struct Comparison {
  std::string_view names;
  Op op;
  bool is_negated = false; // So that it holds for NaN.
};

constexpr Comparison kComparisons[] = {{"eq", Op::Equal},
                                       {"ne neu", Op::NotEqual},
                                       {"lt lo", Op::Less},
                                       {"le ls", Op::LessEqual},
                                       {"gt hi", Op::Greater},
                                       {"ge hs", Op::GreaterEqual},
                                       {"gtu", Op::LessEqual, true},
                                       {"ltu", Op::GreaterEqual, true},
                                       {"leu", Op::Greater, true},
                                       {"geu", Op::Less, true}};

ir::Expr compare(const Step& step, unsigned half) {
  ir::Expr a = comparable(step, 1, half), b = comparable(step, 2, half);
  const bool is_real = a.type->is(ir::TypeKind::Float);
  if (is_real && !step->choice("ne equ num nan").empty()) {
    const bool tests_order = !step->choice("num nan").empty();
    const ir::Expr found =
        formula(tests_order ? "isordered" : "islessgreater", ir::int_type(), a, b);
    return ir::binary(step->choice("equ nan").empty() ? Op::NotEqual : Op::Equal, found,
                      ir::integer(0));
  }
  if (!is_real && !step->choice("lo ls hi hs").empty()) {
    const ir::Type* bits = ir::uint_type(a.type->bits);
    a = recast(std::move(a), bits);
    b = recast(std::move(b), bits);
  }
  for (const auto& [names, op, is_negated] : kComparisons) {
    if (step->choice(names).empty()) continue;
    ir::Expr holds = ir::binary(op, std::move(a), std::move(b));
    return is_negated ? ir::negation(std::move(holds)) : holds;
  }
  throw step->unknown();
}

ir::Expr combined(const Step& step, ir::Expr outcome) {
  const std::string how = step->choice("and or xor");
  if (how.empty()) return outcome;
  return ir::binary(how == "and"  ? Op::And
                    : how == "or" ? Op::Or
                                  : Op::NotEqual,
                    std::move(outcome), step.read(3, ir::bool_type()));
}

void set_predicates(Step& step, const Row& /*row*/) {
  const std::vector<Operand> targets = step->operand(0).elements();
  if (targets.size() == 1) return step.write(combined(step, compare(step, 0)));
  const ir::Expr second = step.keep(
      combined(step, is_pair(step->type()) ? compare(step, 1) : ir::negation(compare(step, 0))));
  step.write(targets[0], combined(step, compare(step, 0)));
  step.write(targets[1], second);
}

// True is 1.0 in a real, and all ones in an integer.
void set_value(Step& step, const Row& /*row*/) {
  const std::string format = narrow_format(step->type());
  const bool has_two = is_pair(step->type(1));
  const std::int64_t truth = format == "half"        ? 0x3C00
                             : format == "bfloat16"  ? 0x3F80
                             : step->type() == "f32" ? 0x3F800000
                             : has_two               ? 0xFFFF
                                                     : -1;
  ir::Expr value = ir::conditional(combined(step, compare(step, 0)), word(truth), word(0));
  if (has_two)
    value =
        ir::binary(Op::BitOr, std::move(value),
                   ir::conditional(combined(step, compare(step, 1)), word(truth << 16), word(0)));
  step.write(recast(std::move(value), step.type()));
}

} // namespace

Rows move_rows() {
  const std::string plain = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";
  const std::string any = plain + " f16 f16x2 bf16 bf16x2";
  const std::string tests = ".eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan";
  const std::string results = "u16 s16 u32 s32 f32 f16 f16x2 bf16 bf16x2,";
  return {
      {"mov", "", plain + " pred", "d a", "", kNeverNative, move},
      {"selp", "", plain, "d a b c", "", kNeverNative, select},
      {"slct", "ftz", plain + ", s32 f32", "d a b c", "", kNeverNative, select_by_sign},
      {"setp" + tests, "ftz", any, "p a b", "", kNeverNative, set_predicates},
      {"setp" + tests + ".and|or|xor", "ftz", any, "p a b c", "", kNeverNative, set_predicates},
      {"set" + tests, "ftz", results + any, "d a b", "", kNeverNative, set_value},
      {"set" + tests + ".and|or|xor", "ftz", results + any, "d a b c", "", kNeverNative, set_value},
  };
}

} // namespace cuport::ptx
