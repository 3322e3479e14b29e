// CUDA's fast intrinsics (__expf and its kin).
//
// OpenCL promises nothing about the accuracy of its native_ functions. On NVIDIA's and AMD's GPUs
// they are the hardware's approximations, as in CUDA. Other devices get the full functions.

//@ APPROXIMATE
#if defined(CUPORT_NVIDIA) || defined(CUPORT_AMD)
#define APPROXIMATE(function) native_##function
#else
#define APPROXIMATE(function) function
#endif

//@ fast_cos
float fast_cos(float x) { return APPROXIMATE(cos)(x); }

//@ fast_sin
float fast_sin(float x) { return APPROXIMATE(sin)(x); }

//@ fast_sincos_$S
float fast_sincos_$S(float x, __$S float* cosine) {
  *cosine = fast_cos(x);
  return fast_sin(x);
}

//@ fast_tan
float fast_tan(float x) { return APPROXIMATE(tan)(x); }

//@ fast_exp
float fast_exp(float x) { return APPROXIMATE(exp)(x); }

//@ fast_exp10
float fast_exp10(float x) { return APPROXIMATE(exp10)(x); }

//@ fast_log
float fast_log(float x) { return APPROXIMATE(log)(x); }

//@ fast_log2
float fast_log2(float x) { return APPROXIMATE(log2)(x); }

//@ fast_log10
float fast_log10(float x) { return APPROXIMATE(log10)(x); }

//@ fast_pow
// As in CUDA, a negative base gives NaN.
float fast_pow(float x, float y) { return APPROXIMATE(exp2)(y * APPROXIMATE(log2)(x)); }

//@ fast_tanh
float fast_tanh(float x) {
#if CUPORT_NVIDIA >= 75
  __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return tanh(x);
#endif
}

//@ fast_divide
float fast_divide(float x, float y) {
#ifdef CUPORT_NVIDIA
  return native_divide(x, y);
#else
  // CUDA multiplies by a reciprocal that is zero for the largest divisors.
  return fabs(y) > 0x1p126f ? x * copysign(0.0f, y) : x / y;
#endif
}

//@ saturate_float
// NaN becomes 0.
float saturate_float(float x) {
#ifdef CUPORT_NVIDIA
  __asm__("cvt.sat.f32.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return x > 0 ? fmin(x, 1.0f) : 0.0f;
#endif
}
