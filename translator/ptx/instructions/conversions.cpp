// cvt, whose meaning is put together from its two types and its modifiers.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {
namespace {

class Conversion {
public:
  explicit Conversion(const Step& step)
      : step_(step), to_(step->type(0)), from_(step->type(1)), to_format_(narrow_format(to_)),
        from_format_(narrow_format(from_)) {}

  // Of one value.
  std::string of(std::string value) const {
    const ir::Type* type = step_.type(1);
    if (!from_format_.empty() || from_.starts_with('e')) {
      value = from_format_.empty() ? from_.substr(0, 4) + "_to_float(" + value + ")"
                                   : from_format_ + "_to_float(" + value + ")";
      type = ir::float_type();
    } else if (from_ == "f32" && to_ != "f16" && step_->has("ftz")) {
      value = "flush_subnormal(" + value + ")";
    }
    if (const std::string whole = step_->choice("rni rzi rmi rpi"); !whole.empty())
      value = std::string(whole == "rni"   ? "rint("
                          : whole == "rzi" ? "trunc("
                          : whole == "rmi" ? "floor("
                                           : "ceil(") +
              value + ")";
    return is_among(to_.substr(0, 1), "u s") ? to_integer(value, type) : to_real(value, type);
  }

private:
  std::string to_integer(const std::string& value, const ir::Type* type) const {
    const std::string name = ir::scalar_name(step_.type());
    if (!type->is(ir::TypeKind::Float))
      return step_->has("sat") ? "convert_" + name + "_sat(" + value + ")" : value;
    const unsigned bits = step_.type()->bits;
    if (bits >= 32) return ir::scalar_name(type) + "_to_" + name + "(" + value + ")";
    const std::string for_nan = type->bits == 64 ? std::to_string(1 << (bits - 1)) : "0";
    return "isnan(" + value + ") ? " + for_nan + " : convert_" + name + "_sat(" + value + ")";
  }

  std::string direction() const {
    const std::string mode = step_->choice("rz rm rp");
    return mode == "rz" ? "rtz" : mode == "rm" ? "rtn" : mode == "rp" ? "rtp" : "rte";
  }

  std::string to_real(std::string value, const ir::Type* type) const {
    const bool is_wide = to_ == "f32" || to_ == "f64";
    const ir::Type* held = is_wide ? step_.type() : ir::float_type();
    if (type != held)
      value =
          (is_wide ? "convert_" + ir::scalar_name(held) + "_" + direction()
                   : "odd_float_of_" + ir::scalar_name(type->bits < 32 ? ir::int_type() : type)) +
          "(" + value + ")";
    if (to_ == "f32" && step_->has("ftz")) value = "flush_subnormal(" + value + ")";
    if (step_->has("sat")) value = "saturate_" + ir::scalar_name(held) + "(" + value + ")";
    if (step_->has("relu")) value = "rectified(" + value + ")";
    if (is_wide) return value;
    if (to_.starts_with('e')) return "float_to_" + to_.substr(0, 4) + "(" + value + ")";
    const std::string format = to_ == "tf32" ? to_ : to_format_;
    if (step_->has("satfinite")) value = "finite_" + format + "(" + value + ")";
    return "float_to_" + format + "_" + (step_->has("rna") ? "rta" : direction()) + "(" + value +
           ")";
  }

  const Step& step_;
  std::string to_, from_, to_format_, from_format_;
};

void convert_value(Step& step, const Row& row) {
  const Conversion conversion(step);
  std::string meaning;
  if (!is_pair(step->type(0))) {
    meaning = conversion.of("a");
  } else {
    const bool splits = is_pair(step->type(1));
    const std::string upper = splits ? "a >> " + std::to_string(step.type(1)->bits / 2) : "a";
    meaning = "(uint)" + conversion.of(upper) + " << " + std::to_string(step.type()->bits / 2) +
              " | " + conversion.of(splits ? "a" : "b");
  }
  Helper helper{
      .opcode = step->opcode, .result = step.type(), .since = row.since, .portable = meaning};
  for (std::size_t i = 1; i < step->operands.size(); ++i)
    helper.parameters.push_back({step.read(i, step.type(1))});
  step.write(call(std::move(helper)));
}

// Saturates two integers to a few bits each, and shifts them into c.
void pack(Step& step, const Row& row) {
  const unsigned bits = bits_of(step->type());
  const bool is_signed = step->type().starts_with('s');
  const int most = (1 << (bits - (is_signed ? 1 : 0))) - 1;
  const std::string range = std::to_string(is_signed ? -most - 1 : 0) + ", " + std::to_string(most);
  const std::string mask = std::to_string((1 << bits) - 1) + "u";
  Helper helper{.opcode = step->opcode, .result = ir::uint_type(), .since = row.since};
  for (std::size_t i = 1; i < step->operands.size(); ++i)
    helper.parameters.push_back({step.read(i, i < 3 ? ir::int_type() : ir::uint_type())});
  helper.portable = (bits < 16 ? "c << " + std::to_string(2 * bits) + " | " : "") + "(clamp(a, " +
                    range + ") & " + mask + ") << " + std::to_string(bits) + " | (clamp(b, " +
                    range + ") & " + mask + ")";
  step.write(call(std::move(helper)));
}

} // namespace

Rows conversion_rows() {
  const std::string integers = "u8 u16 u32 u64 s8 s16 s32 s64 ", reals = "f16 f32 f64 ";
  const std::string any = integers + reals, rounds = "rn rz rm rp rni rzi rmi rpi ftz sat";
  const std::string limits = "relu satfinite", bytes = "e4m3x2 e5m2x2";
  // clang-format off
  return {
    {"cvt", rounds, any + "," + any, "d a", "", kAnyNvidia, convert_value},
    {"cvt.rn|rz", limits, "f16 bf16, f32", "d a", "", 80, convert_value},
    {"cvt.rn|rz", limits, "f16x2 bf16x2, f32", "d a b", "", 80, convert_value},
    {"cvt", rounds, "bf16, bf16 " + any, "d a", "", 90, convert_value},
    {"cvt", rounds, any + ", bf16", "d a", "", 90, convert_value},
    {"cvt.rna", "satfinite", "tf32, f32", "d a", "", 80, convert_value},
    {"cvt.rn|rz", "relu", "tf32, f32", "d a", "", 90, convert_value},
    {"cvt.rn.satfinite", "relu", bytes + ", f32", "d a b", "", 89, convert_value},
    {"cvt.rn.satfinite", "relu", bytes + ", f16x2", "d a", "", 89, convert_value},
    {"cvt.rn", "relu", "f16x2," + bytes, "d a", "", 89, convert_value},
    {"cvt.pack.sat", "", "u16 s16, s32", "d a b", "", 72, pack},
    {"cvt.pack.sat", "", "u8 s8 u4 s4 u2 s2, s32, b32", "d a b c", "", 75, pack},
  };
  // clang-format on
}

} // namespace cuport::ptx
