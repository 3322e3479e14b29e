// What the vector comparisons test.
#include "tests/amd/gpu/operations.h"
#include "tests/amd/operations/arithmetic.h"

namespace gfx {
namespace {

// The classes are the two kinds of NaN, and then the numbers from minus infinity upwards.
template <class Real> bool in_class(Real value, u32 classes) {
  constexpr int kFraction = sizeof value == 2 ? 10 : sizeof value == 4 ? 23 : 52;
  constexpr u64 kLargest = (u64{1} << (8 * sizeof value - 1 - kFraction)) - 1;
  const u64 biased = bits(value) >> kFraction & kLargest;
  const u64 fraction = bits(value) & ((u64{1} << kFraction) - 1);
  if (biased == kLargest && fraction) return classes >> (fraction >> (kFraction - 1)) & 1;
  const int size = biased == kLargest ? 3 : biased ? 2 : fraction ? 1 : 0;
  return classes >> (has_sign(value) ? 5 - size : 6 + size) & 1;
}

} // namespace

void add_vector_comparisons(VectorTable table) {
  const auto of_reals = [&](const char* names, auto test) {
    table.tests<f16, f32, f64>(names, test);
  };
  const auto of_all = [&](const char* names, auto test) {
    table.tests<f16, f32, f64, u16, i16, u32, i32, u64, i64>(names, test);
  };
  of_all("v_cmp_lt", LANE(a < b));
  of_all("v_cmp_le", LANE(a <= b));
  of_all("v_cmp_gt", LANE(a > b));
  of_all("v_cmp_ge", LANE(a >= b));
  of_all("v_cmp_eq", LANE(a == b));
  of_all("v_cmp_lg v_cmp_ne", LANE(a < b || a > b));
  of_reals("v_cmp_o", LANE(a == a && b == b));
  of_reals("v_cmp_u", LANE(a != a || b != b));
  of_reals("v_cmp_nlt", LANE(!(a < b)));
  of_reals("v_cmp_nle", LANE(!(a <= b)));
  of_reals("v_cmp_ngt", LANE(!(a > b)));
  of_reals("v_cmp_nge", LANE(!(a >= b)));
  of_reals("v_cmp_neq", LANE(!(a == b)));
  of_reals("v_cmp_nlg", LANE(!(a < b || a > b)));
  table.add<u32, f16, u32>("v_cmp_class_f16", LANE(in_class(a, b)));
  table.add<u32, f32, u32>("v_cmp_class_f32", LANE(in_class(a, b)));
  table.add<u32, f64, u32>("v_cmp_class_f64", LANE(in_class(a, b)));
}

} // namespace gfx
