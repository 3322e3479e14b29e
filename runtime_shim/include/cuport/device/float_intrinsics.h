// Fast approximations, and arithmetic that rounds in a named direction and is never fused.
#pragma once

#include <cuport/device/builtin.h>
#include <host_defines.h>

CUPORT_BUILTIN(pure, "fast_cos") float __cosf(float);
CUPORT_BUILTIN(pure, "fast_exp") float __expf(float);
CUPORT_BUILTIN(pure, "fast_exp10") float __exp10f(float);
CUPORT_BUILTIN(pure, "fast_log") float __logf(float);
CUPORT_BUILTIN(pure, "fast_log10") float __log10f(float);
CUPORT_BUILTIN(pure, "fast_log2") float __log2f(float);
CUPORT_BUILTIN(pure, "fast_pow") float __powf(float, float);
CUPORT_BUILTIN(pure, "fast_sin") float __sinf(float);
CUPORT_BUILTIN(pure, "fast_tan") float __tanf(float);
CUPORT_BUILTIN(pure, "fast_tanh") float __tanhf(float);
CUPORT_BUILTIN(pure, "fast_divide") float __fdividef(float, float);
CUPORT_BUILTIN(pure, "saturate_float") float __saturatef(float);
CUPORT_BUILTIN(pure, "rsqrt_float_rn") float __frsqrt_rn(float);

__device__ inline void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

// One operation in the four directions. `nearest` spells the first, and `directed` names the
// function that computes the others.
#define CUPORT_ROUNDED(T, name, parameters, nearest, directed, operands)                           \
  CUPORT_BUILTIN(pure, nearest) T name##_rn parameters;                                            \
  CUPORT_BUILTIN(pure, directed "(ROUND_TO_ZERO, " operands ")") T name##_rz parameters;           \
  CUPORT_BUILTIN(pure, directed "(ROUND_UP, " operands ")") T name##_ru parameters;                \
  CUPORT_BUILTIN(pure, directed "(ROUND_DOWN, " operands ")") T name##_rd parameters;

#define CUPORT_ROUNDED_ARITHMETIC(T, prefix, fma_name)                                             \
  CUPORT_ROUNDED(T, prefix##add, (T, T), "add_" #T "_rn", "add_" #T, "$0, $1")                     \
  CUPORT_ROUNDED(T, prefix##sub, (T, T), "add_" #T "_rn($0, -($1))", "add_" #T, "$0, -($1)")       \
  CUPORT_ROUNDED(T, prefix##mul, (T, T), "mul_" #T "_rn", "mul_" #T, "$0, $1")                     \
  CUPORT_ROUNDED(T, prefix##div, (T, T), "div_" #T "_rn", "div_" #T, "$0, $1")                     \
  CUPORT_ROUNDED(T, prefix##rcp, (T), "div_" #T "_rn(1, $0)", "div_" #T, "1, $0")                  \
  CUPORT_ROUNDED(T, prefix##sqrt, (T), "sqrt_" #T "_rn", "sqrt_" #T, "$0")                         \
  CUPORT_ROUNDED(T, fma_name, (T, T, T), "fma", "fma_" #T, "$0, $1, $2")

CUPORT_ROUNDED_ARITHMETIC(float, __f, __fmaf)
CUPORT_ROUNDED_ARITHMETIC(double, __d, __fma)
CUPORT_ROUNDED(float, __fmaf_ieee, (float, float, float), "fma", "fma_float", "$0, $1, $2")

#undef CUPORT_ROUNDED_ARITHMETIC
#undef CUPORT_ROUNDED
