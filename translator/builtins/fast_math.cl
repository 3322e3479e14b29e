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

//@ fast_${function}
//| function
//| cos
//| sin
//| exp
//| exp10
//| log
//| log2
//| log10
float fast_${function}(float x) { return APPROXIMATE(${function})(x); }

//@ fast_tan
float fast_tan(float x) {
#ifdef CUPORT_AMD
  // Its native_tan scales the argument twice.
  return native_sin(x) * native_recip(native_cos(x));
#else
  return APPROXIMATE(tan)(x);
#endif
}

//@ fast_sincos_$S
float fast_sincos_$S(float x, __$S float* cosine) {
  *cosine = fast_cos(x);
  return fast_sin(x);
}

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
#elif defined(__AMDGCN__)
  // The instruction takes a subnormal divisor for zero, and flushes as CUDA's does for the largest.
  const float scale = fabs(y) < FLT_MIN ? 0x1p24f : 1.0f;
  return x * scale * __builtin_amdgcn_rcpf(y * scale);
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
