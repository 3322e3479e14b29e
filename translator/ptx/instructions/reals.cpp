// Floating-point arithmetic. `compute` sees to .ftz, .sat and .relu, and to the 16-bit formats.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {

Rows real_rows() {
  const std::string reals = "f32 f64", halves = "f16 f16x2", bfloats = "bf16 bf16x2";
  const std::string narrow = halves + " " + bfloats, plain = "ftz sat";
  // clang-format off
  Rows rows = {
    // Without a direction of rounding, a product and a sum may fuse.
    {"add", plain, reals, "T T T", "a + b"},
    {"sub", plain, reals, "T T T", "a - b"},
    {"mul", plain, reals, "T T T", "a * b"},
    {"add.rn", plain, reals, "T T T", "add_${T}_rn(a, b)"},
    {"sub.rn", plain, reals, "T T T", "add_${T}_rn(a, -b)"},
    {"mul.rn", plain, reals, "T T T", "mul_${T}_rn(a, b)"},
    {"fma|mad.rn", plain, reals, "T T T T", "fma(a, b, c)"},
    {"div.rn", "ftz", reals, "T T T", "div_${T}_rn(a, b)"},
    {"rcp.rn", "ftz", reals, "T T", "div_${T}_rn(1, a)"},
    {"sqrt.rn", "ftz", reals, "T T", "sqrt_${T}_rn(a)"},
    {"add.rz|rm|rp", plain, reals, "T T T", "add_${T}(${ROUND}, a, b)"},
    {"sub.rz|rm|rp", plain, reals, "T T T", "add_${T}(${ROUND}, a, -b)"},
    {"mul.rz|rm|rp", plain, reals, "T T T", "mul_${T}(${ROUND}, a, b)"},
    {"fma|mad.rz|rm|rp", plain, reals, "T T T T", "fma_${T}(${ROUND}, a, b, c)"},
    {"div.rz|rm|rp", "ftz", reals, "T T T", "div_${T}(${ROUND}, a, b)"},
    {"rcp.rz|rm|rp", "ftz", reals, "T T", "div_${T}(${ROUND}, 1, a)"},
    {"sqrt.rz|rm|rp", "ftz", reals, "T T", "sqrt_${T}(${ROUND}, a)"},
    {"abs", "ftz", reals, "T T", "fabs(a)"},
    {"neg", "ftz", reals, "T T", "-a"},
    {"copysign", "", reals, "T T T", "copysign(b, a)"},
    {"min", "ftz", reals, "T T T", "ordered_min_${T}(a, b)"},
    {"max", "ftz", reals, "T T T", "ordered_max_${T}(a, b)"},
    {"testp.finite", "", reals, "pred T", "isfinite(a)"},
    {"testp.infinite", "", reals, "pred T", "isinf(a)"},
    {"testp.number", "", reals, "pred T", "!isnan(a)"},
    {"testp.notanumber", "", reals, "pred T", "isnan(a)"},
    {"testp.normal", "", reals, "pred T", "isnormal(a) || a == 0"},
    {"testp.subnormal", "", reals, "pred T", "isfinite(a) && !isnormal(a) && a != 0"},

    {"div.approx", "ftz", "f32", "T T T", "fast_divide(a, b)"},
    {"div.full", "ftz", "f32", "T T T", "a / b"},
    {"rcp.approx", "ftz", reals, "T T", "1 / a"},
    {"sqrt.approx", "ftz", "f32", "T T", "sqrt(a)"},
    {"rsqrt.approx", "ftz", reals, "T T", "rsqrt(a)"},
    {"sin.approx", "ftz", "f32", "T T", "fast_sin(a)"},
    {"cos.approx", "ftz", "f32", "T T", "fast_cos(a)"},
    {"lg2.approx", "ftz", "f32", "T T", "log2(a)"},
    {"ex2.approx", "ftz", "f32", "T T", "exp2(a)"},
    {"tanh.approx", "", "f32 " + halves, "T T", "tanh(a)", 75},
    {"ex2.approx", "", halves, "T T", "exp2(a)", 75},
    {"tanh.approx", "", bfloats, "T T", "tanh(a)", 90},
    {"ex2.approx.ftz", "", bfloats, "T T", "exp2(a)", 90},

    {"fma.rn", plain, halves, "T T T T", "fma_to_odd(a, b, c)", 53},
    {"fma.rn", "ftz relu", narrow, "T T T T", "fma_to_odd(a, b, c)", 80},
    {"neg", "ftz", halves, "T T", "-a", 53},
    {"abs", "ftz", halves, "T T", "fabs(a)", 53},
    {"neg", "", bfloats, "T T", "-a", 80},
    {"abs", "", bfloats, "T T", "fabs(a)", 80},
  };
  // clang-format on
  for (const auto& [name, sign] : {std::pair{"add", "+"}, {"sub", "-"}, {"mul", "*"}}) {
    const std::string meaning = std::string("a ") + sign + " b";
    rows.push_back({name, "rn " + plain, halves, "T T T", meaning, 53});
    rows.push_back({name, "rn", bfloats, "T T T", meaning, 90});
  }
  for (const std::string name : {"min", "max"}) {
    const std::string extreme = "ordered_" + name + "_float", types = "f32 " + narrow;
    const std::string signless = "with_xored_signs(" + extreme + "(fabs(a), fabs(b)), a, b)";
    const std::string keeps_nan = "isunordered(a, b) ? NAN : ";
    rows.push_back({name, "ftz", narrow, "T T T", extreme + "(a, b)", 80});
    rows.push_back({name + ".NaN", "ftz", types, "T T T", keeps_nan + extreme + "(a, b)", 80});
    rows.push_back({name + ".xorsign.abs", "ftz", types, "T T T", signless, 86});
    rows.push_back({name + ".NaN.xorsign.abs", "ftz", types, "T T T", keeps_nan + signless, 86});
  }
  return rows;
}

} // namespace cuport::ptx
