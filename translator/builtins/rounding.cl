// Arithmetic that rounds in a named direction and is never fused (__fmul_rn, __dadd_rd, ...).
//
// OpenCL C rounds to nearest only. The portable code rounds to nearest, finds the exact sign of the
// error, and steps to the neighbouring value when the direction calls for it.

//@ ${name}_${T}_rn
//| name | op | T      | ptx | reg
//| add  | +  | float  | f32 | f
//| mul  | *  | float  | f32 | f
//| add  | +  | double | f64 | d
//| mul  | *  | double | f64 | d
${T} ${name}_${T}_rn(${T} a, ${T} b) {
#ifdef CUPORT_NVIDIA
  __asm__("${name}.rn.${ptx} %0, %0, %1;" : "+${reg}"(a) : "${reg}"(b));
  return a;
#else
#pragma OPENCL FP_CONTRACT OFF
  return a ${op} b;
#endif
}

//@ significand_of
// The 24 bits of a finite number that is not zero, and the power of two that scales them.
ulong significand_of(float x, int* exponent) {
  const float fraction = frexp(fabs(x), exponent);
  *exponent -= 24;
  return (ulong)(fraction * 0x1p24f);
}

//@ quotient_in_integers
// For a device without doubles, whose own division may be less exact.
float quotient_in_integers(float a, float b) {
  if (!isfinite(a) || !isfinite(b) || a == 0 || b == 0) return a / b;
  int a_exponent, b_exponent;
  const ulong above = significand_of(a, &a_exponent) << 32, below = significand_of(b, &b_exponent);
  const ulong bits = above / below | (above % below != 0);
  // A subnormal result keeps fewer bits.
  const int exponent = a_exponent - 32 - b_exponent;
  const int dropped = clamp(-149 - exponent, 40 - (int)clz(bits), 40);
  const ulong kept = (bits + (1UL << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  return copysign(ldexp((float)kept, exponent + dropped), signbit(b) ? -a : a);
}

//@ root_in_integers
// Finds 26 bits or more that fall just short of the root, or of its reciprocal. Neither can lie
// halfway between two floats, so those bits round as it does.
float root_in_integers(float x, bool reciprocal) {
  if (!isfinite(x) || x <= 0) return reciprocal ? rsqrt(x) : sqrt(x);
  int exponent;
  ulong square = significand_of(x, &exponent);
  const int shift = 2 - (exponent & 1);
  square <<= shift;
  exponent = (exponent - shift) / 2;
  ulong bits = 0;
  for (ulong bit = 1 << 27; bit != 0; bit >>= 1) {
    const ulong trial = (bits | bit) * (bits | bit);
    if (reciprocal ? mul_hi(trial, square) < 1 << 14 : trial < square << 28) bits |= bit;
  }
  return ldexp((float)(uint)(bits | 1), reciprocal ? -39 - exponent : exponent - 14);
}

//@ div_float_rn
// Correctly rounded whatever -prec-div says.
float div_float_rn(float a, float b) {
#ifdef CUPORT_NVIDIA
  __asm__("div.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#elif defined(cl_khr_fp64)
  return (float)((double)a / b);
#else
  return quotient_in_integers(a, b);
#endif
}

//@ sqrt_float_rn
// Correctly rounded whatever -prec-sqrt says.
float sqrt_float_rn(float x) {
#ifdef CUPORT_NVIDIA
  __asm__("sqrt.rn.f32 %0, %0;" : "+f"(x));
  return x;
#elif defined(cl_khr_fp64)
  return (float)sqrt((double)x);
#else
  return root_in_integers(x, false);
#endif
}

//@ rsqrt_float_rn
float rsqrt_float_rn(float x) {
#ifdef cl_khr_fp64
  return (float)(1 / sqrt((double)x));
#else
  return root_in_integers(x, true);
#endif
}

//@ Direction ROUND_TO_ZERO ROUND_UP ROUND_DOWN
typedef enum { ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Direction;

//@ DIRECTED_PTX
// One instruction, with the direction between `head` and `tail`. The result replaces `a`.
#define DIRECTED_PTX(direction, head, tail, kind, a, b, c)                                         \
  if (direction == ROUND_UP)                                                                       \
    __asm__(head ".rp" tail : "+" kind(a) : kind(b), kind(c));                                     \
  else if (direction == ROUND_DOWN)                                                                \
    __asm__(head ".rm" tail : "+" kind(a) : kind(b), kind(c));                                     \
  else                                                                                             \
    __asm__(head ".rz" tail : "+" kind(a) : kind(b), kind(c))

//@ exact_sum_${T}
//| T
//| float
//| double
// The rounded sum, and what the rounding lost.
${T}2 exact_sum_${T}(${T} a, ${T} b) {
  const ${T} sum = a + b, from_b = sum - a;
  return (${T}2)(sum, (a - (sum - from_b)) + (b - from_b));
}

//@ error_sign_${T}
//| T      | above | below
//| float  | 52    | 70
//| double | 110   | 300
// Has the sign of a * b + c - rounded, computed exactly. The operands are finite, and `rounded` is
// either zero or a rounding of a * b + c.
${T} error_sign_${T}(${T} a, ${T} b, ${T} c, ${T} rounded) {
  if (isinf(rounded)) return -rounded;
  if (a == 0 || b == 0) return c - rounded;
  // Scale the product to about 1, where nothing overflows or underflows.
  int a_exponent, b_exponent, c_exponent;
  a = frexp(a, &a_exponent);
  b = frexp(b, &b_exponent);
  const ${T} c_fraction = frexp(c, &c_exponent);
  const int scale = a_exponent + b_exponent;
  if (c != 0 && c_exponent - scale > ${above}) return c != rounded ? c - rounded : a * b;
  c = ldexp(c_fraction, max(c_exponent - scale, -${below}));
  // Shewchuk's expansion: parts that do not overlap, so that the largest gives the sign.
  const ${T} product = mul_${T}_rn(a, b);
  ${T} parts[4] = {fma(a, b, -product), product, c, -ldexp(rounded, -scale)};
  for (int last = 2; last < 4; ++last) {
    for (int i = 0; i < last; ++i) {
      const ${T}2 sum = exact_sum_${T}(parts[last], parts[i]);
      parts[last] = sum.x;
      parts[i] = sum.y;
    }
  }
  for (int i = 3; i > 0; --i) {
    if (parts[i] != 0) return parts[i];
  }
  return parts[0];
}

//@ directed_target_${T}
//| T
//| float
//| double
// The value to step towards from `nearest`, given the sign of the exact result minus `nearest`.
${T} directed_target_${T}(Direction direction, ${T} nearest, ${T} error) {
  const bool up = direction == ROUND_UP || (direction == ROUND_TO_ZERO && nearest < 0);
  const bool down = direction == ROUND_DOWN || (direction == ROUND_TO_ZERO && nearest > 0);
  if (up && error > 0) return INFINITY;
  if (down && error < 0) return -INFINITY;
  return nearest;
}

//@ fma_target_${T}
//| T
//| float
//| double
${T} fma_target_${T}(Direction direction, ${T} nearest, ${T} a, ${T} b, ${T} c) {
  if (!isfinite(a) || !isfinite(b) || !isfinite(c)) return nearest;
  const ${T} error = error_sign_${T}(a, b, c, nearest);
  // Terms that cancel exactly give -0 when rounding down.
  if (direction == ROUND_DOWN && nearest == 0 && error == 0) return -fma(-a, b, -c);
  return directed_target_${T}(direction, nearest, error);
}

//@ quotient_target_${T}
//| T
//| float
//| double
${T} quotient_target_${T}(Direction direction, ${T} nearest, ${T} a, ${T} b) {
  if (!isfinite(a) || !isfinite(b) || b == 0) return nearest;
  if (isinf(nearest)) return directed_target_${T}(direction, nearest, -nearest);
  const ${T} remainder_sign = error_sign_${T}(-nearest, b, a, 0);
  return directed_target_${T}(direction, nearest, b < 0 ? -remainder_sign : remainder_sign);
}

//@ root_target_${T}
//| T
//| float
//| double
${T} root_target_${T}(Direction direction, ${T} nearest, ${T} x) {
  if (!isfinite(nearest)) return nearest;
  return directed_target_${T}(direction, nearest, error_sign_${T}(-nearest, nearest, x, 0));
}

//@ STEP_TOWARDS
// Takes the target's sign when both are zero, which not every driver's nextafter does.
#define STEP_TOWARDS(from, target) ((from) == (target) ? (target) : nextafter(from, target))

//@ fma_${T}
//| T      | ptx | reg
//| float  | f32 | f
//| double | f64 | d
${T} fma_${T}(Direction direction, ${T} a, ${T} b, ${T} c) {
#ifdef CUPORT_NVIDIA
  DIRECTED_PTX(direction, "fma", ".${ptx} %0, %0, %1, %2;", "${reg}", a, b, c);
  return a;
#else
  const ${T} nearest = fma(a, b, c), target = fma_target_${T}(direction, nearest, a, b, c);
  return STEP_TOWARDS(nearest, target);
#endif
}

//@ add_float
float add_float(Direction direction, float a, float b) { return fma_float(direction, a, 1, b); }

//@ add_double
double add_double(Direction direction, double a, double b) {
  return fma_double(direction, a, 1, b);
}

//@ mul_${T}
//| T      | zero
//| float  | 0.0f
//| double | 0.0
// Adds the zero that leaves the sign of a zero product alone.
${T} mul_${T}(Direction direction, ${T} a, ${T} b) {
  return fma_${T}(direction, a, b, direction == ROUND_DOWN ? ${zero} : -${zero});
}

//@ div_${T}
//| T      | ptx | reg | nearest
//| float  | f32 | f   | div_float_rn(a, b)
//| double | f64 | d   | a / b
${T} div_${T}(Direction direction, ${T} a, ${T} b) {
#ifdef CUPORT_NVIDIA
  DIRECTED_PTX(direction, "div", ".${ptx} %0, %0, %1;", "${reg}", a, b, b);
  return a;
#else
  const ${T} nearest = ${nearest}, target = quotient_target_${T}(direction, nearest, a, b);
  return STEP_TOWARDS(nearest, target);
#endif
}

//@ sqrt_${T}
//| T      | ptx | reg | nearest
//| float  | f32 | f   | sqrt_float_rn(x)
//| double | f64 | d   | sqrt(x)
${T} sqrt_${T}(Direction direction, ${T} x) {
#ifdef CUPORT_NVIDIA
  DIRECTED_PTX(direction, "sqrt", ".${ptx} %0, %0;", "${reg}", x, x, x);
  return x;
#else
  const ${T} nearest = ${nearest}, target = root_target_${T}(direction, nearest, x);
  return STEP_TOWARDS(nearest, target);
#endif
}

//@ div_double_rn
double div_double_rn(double a, double b) { return a / b; }

//@ sqrt_double_rn
double sqrt_double_rn(double x) { return sqrt(x); }
