// What CUDA offers for a 16-bit format in device code only: fused multiply-add, math functions,
// shuffles and atomics. See format.inc.

namespace __cuport {

CUPORT_BUILTIN(pure, CUPORT_SPELLING("", "_fma"))
unsigned short CUPORT_NAMED(, _fma)(unsigned short, unsigned short, unsigned short);
CUPORT_BUILTIN(pure, CUPORT_SPELLING("", "_pair_fma"))
unsigned CUPORT_NAMED(, _pair_fma)(unsigned, unsigned, unsigned);
CUPORT_BUILTIN(atomic add_real, CUPORT_SPELLING("atomic_add_", "_$S"))
unsigned short CUPORT_NAMED(atomic_add_, )(unsigned short*, unsigned short);
CUPORT_BUILTIN(atomic add_real, CUPORT_SPELLING("atomic_add_", "_pair_$S"))
unsigned CUPORT_NAMED(atomic_add_, _pair)(unsigned*, unsigned);

// On NVIDIA's cards these use the approximations that CUDA's functions do.
#if CUPORT_FRACTION_BITS == 10 // No half is a subnormal float.
#define CUPORT_APPROXIMATE(name) #name ".approx.ftz.f32 %0, %1;"
#else
#define CUPORT_APPROXIMATE(name) #name ".approx.f32 %0, %1;"
#endif
__device__ inline float CUPORT_NAMED(, _root)(float x) {
  CUPORT_ON_NVIDIA(70, float, , CUPORT_APPROXIMATE(sqrt) : "=f"(result) : "f"(x))
  return sqrtf(x);
}
__device__ inline float CUPORT_NAMED(, _reciprocal)(float x) {
  CUPORT_ON_NVIDIA(70, float, , CUPORT_APPROXIMATE(rcp) : "=f"(result) : "f"(x))
  return CUPORT_NAMED(, _quotient)(1, x);
}
#undef CUPORT_APPROXIMATE

} // namespace __cuport

__device__ inline CUPORT_REAL __hfma(CUPORT_REAL a, CUPORT_REAL b, CUPORT_REAL c) {
  return CUPORT_FROM_BITS(__cuport::CUPORT_NAMED(, _fma)(a.__x, b.__x, c.__x));
}
__device__ inline CUPORT_PAIR __hfma2(CUPORT_PAIR a, CUPORT_PAIR b, CUPORT_PAIR c) {
  return CUPORT_UNPACK(
      __cuport::CUPORT_NAMED(, _pair_fma)(CUPORT_PACK(a), CUPORT_PACK(b), CUPORT_PACK(c)));
}

// `clamped` is an expression of the float x.
#define CUPORT_CLAMPED_FMA(suffix, clamped)                                                        \
  __device__ inline CUPORT_REAL __hfma##suffix(CUPORT_REAL a, CUPORT_REAL b, CUPORT_REAL c) {      \
    const float x = CUPORT_WIDEN(__hfma(a, b, c));                                                 \
    return CUPORT_NARROW(clamped);                                                                 \
  }                                                                                                \
  __device__ inline CUPORT_PAIR __hfma2##suffix(CUPORT_PAIR a, CUPORT_PAIR b, CUPORT_PAIR c) {     \
    return CUPORT_PAIR(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y));              \
  }
CUPORT_CLAMPED_FMA(_sat, __saturatef(x))
CUPORT_CLAMPED_FMA(_relu, x <= 0 ? 0.0f : x)
#undef CUPORT_CLAMPED_FMA

// a * b + c, with each pair as one complex number.
__device__ inline CUPORT_PAIR __hcmadd(CUPORT_PAIR a, CUPORT_PAIR b, CUPORT_PAIR c) {
  return CUPORT_PAIR(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
                     __hfma(a.x, b.y, __hfma(a.y, b.x, c.y)));
}

#define CUPORT_MATH(name, function)                                                                \
  __device__ inline CUPORT_REAL h##name(CUPORT_REAL a) {                                           \
    return CUPORT_NARROW(function(CUPORT_WIDEN(a)));                                               \
  }                                                                                                \
  __device__ inline CUPORT_PAIR h2##name(CUPORT_PAIR a) {                                          \
    return CUPORT_PAIR(h##name(a.x), h##name(a.y));                                                \
  }
// clang-format off
CUPORT_MATH(ceil, ceilf)
CUPORT_MATH(cos, cosf)
CUPORT_MATH(exp, __expf)
CUPORT_MATH(exp10, __exp10f)
CUPORT_MATH(exp2, exp2f)
CUPORT_MATH(floor, floorf)
CUPORT_MATH(log, logf)
CUPORT_MATH(log10, log10f)
CUPORT_MATH(log2, log2f)
CUPORT_MATH(rcp, __cuport::CUPORT_NAMED(, _reciprocal))
CUPORT_MATH(rint, rintf)
CUPORT_MATH(rsqrt, rsqrtf)
CUPORT_MATH(sin, sinf)
CUPORT_MATH(sqrt, __cuport::CUPORT_NAMED(, _root))
CUPORT_MATH(tanh, tanhf)
CUPORT_MATH(tanh_approx, __tanhf)
CUPORT_MATH(trunc, truncf)
// clang-format on
#undef CUPORT_MATH

#define CUPORT_SHUFFLE(name, Lane)                                                                 \
  __device__ inline CUPORT_REAL name##_sync(unsigned mask, CUPORT_REAL a, Lane lane,               \
                                            int width = 32) {                                      \
    return CUPORT_FROM_BITS(name##_sync(mask, (unsigned)a.__x, lane, width));                      \
  }                                                                                                \
  __device__ inline CUPORT_PAIR name##_sync(unsigned mask, CUPORT_PAIR a, Lane lane,               \
                                            int width = 32) {                                      \
    return CUPORT_UNPACK(name##_sync(mask, CUPORT_PACK(a), lane, width));                          \
  }
CUPORT_SHUFFLE(__shfl, int)
CUPORT_SHUFFLE(__shfl_up, unsigned)
CUPORT_SHUFFLE(__shfl_down, unsigned)
CUPORT_SHUFFLE(__shfl_xor, int)
#undef CUPORT_SHUFFLE

__device__ inline CUPORT_REAL atomicAdd(CUPORT_REAL* address, CUPORT_REAL a) {
  return CUPORT_FROM_BITS(__cuport::CUPORT_NAMED(atomic_add_, )(&address->__x, a.__x));
}
__device__ inline CUPORT_PAIR atomicAdd(CUPORT_PAIR* address, CUPORT_PAIR a) {
  return CUPORT_UNPACK(
      __cuport::CUPORT_NAMED(atomic_add_, _pair)((unsigned*)address, CUPORT_PACK(a)));
}
