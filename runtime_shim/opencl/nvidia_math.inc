R"opencl(
// The math functions that NVIDIA's OpenCL library computes much more slowly than CUDA's does.
//
// Each keeps within the error that CUDA documents. It computes the usual arguments itself, and
// calls the driver's function for the rest. The polynomials are minimax fits by Remez's method.
// A product is written fma(a, b, 0) where it must be rounded, and not fused with a later sum.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CUPORT_OVERLOAD static __attribute__((overloadable))
#define CUPORT_SELDOM static __attribute__((overloadable, noinline, const))

// The driver's fma is assembly text, through which its compiler cannot fold constants.
#ifdef __NV_CL_C_VERSION
CUPORT_OVERLOAD float __cuport_fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
CUPORT_OVERLOAD double __cuport_fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
#define fma __cuport_fma
#endif

// Adding one of these rounds to a whole number, which the sum's low bits then hold.
#define CUPORT_WHOLE 0x1.8p52
#define CUPORT_WHOLE_F 0x1.8p23f

static double __cuport_reciprocal(double x) {
  double guess;
#ifdef __NV_CL_C_VERSION
  __asm__("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
#else
  guess = as_double(as_ulong(1 / x) >> 32 << 32);
#endif
  const double error = fma(-x, guess, 1.0);
  return fma(fma(error, error, error), guess, guess);
}

// For normal numbers whose reciprocals are normal.
static float __cuport_reciprocalf(float x) {
#ifdef __NV_CL_C_VERSION
  __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / x;
#endif
}

// The sine or cosine of r, for r up to half a right angle.
static double __cuport_wave(double r, bool is_cosine) {
  const double s = r * r;
  double sum = is_cosine ? -1.1359648139783847e-11 : 1.5896796094539874e-10;
  sum = fma(sum, s, is_cosine ? 2.0875723280125173e-09 : -2.505075812246982e-08);
  sum = fma(sum, s, is_cosine ? -2.75573143523879e-07 : 2.7557313691958818e-06);
  sum = fma(sum, s, is_cosine ? 2.4801587289482398e-05 : -0.00019841269829807894);
  sum = fma(sum, s, is_cosine ? -0.0013888888888874125 : 0.008333333333322413);
  sum = fma(sum, s, is_cosine ? 0.0416666666666666 : -0.16666666666666632);
  sum = fma(sum, s, is_cosine ? -0.5 : 0.0);
  return fma(sum, is_cosine ? s : r, is_cosine ? 1.0 : r);
}

// The sine of r plus `quarters` right angles. Where doubles are fast, it costs less to work out both
// polynomials than to choose coefficients, and a sine and a cosine of one angle then share them.
static double __cuport_turned_wave(double r, int quarters) {
#if CUPORT_NVIDIA % 10 == 0 && CUPORT_NVIDIA >= 60 && CUPORT_NVIDIA <= 100
  const double sine = __cuport_wave(r, false), cosine = __cuport_wave(r, true);
  const double wave = quarters & 1 ? cosine : sine;
#else
  const double wave = __cuport_wave(r, quarters & 1);
#endif
  return as_double(as_int2(wave) ^ (int2)(0, (uint)(quarters & 2) << 30));
}

static double __cuport_less_right_angles(double x, int* quarters) {
  const double biased = fma(x, M_2_PI, CUPORT_WHOLE), whole = biased - CUPORT_WHOLE;
  *quarters = as_int2(biased).x;
  const double r = fma(whole, -0x1.1a62633145c07p-54, fma(whole, -0x1.921fb54442d18p+0, x));
  return fma(whole, 0x1.f1976b7ed8fbcp-110, r);
}

CUPORT_SELDOM double2 __cuport_driver_sincos(double x) {
  double cosine;
  const double sine = sincos(x, &cosine);
  return (double2)(sine, cosine);
}

#define CUPORT_IS_SMALL_ANGLE(x) ((as_int2(x).y & INT_MAX) < 0x41D00000) // Below 2^30.

CUPORT_OVERLOAD double __cuport_sin(double x) {
  int quarters;
  const double r = __cuport_less_right_angles(x, &quarters);
  const double sine = __cuport_turned_wave(r, quarters);
  if (!CUPORT_IS_SMALL_ANGLE(x)) return __cuport_driver_sincos(x).x;
  return x == 0 ? x : sine;
}

CUPORT_OVERLOAD double __cuport_cos(double x) {
  int quarters;
  const double r = __cuport_less_right_angles(x, &quarters);
  const double cosine = __cuport_turned_wave(r, quarters + 1);
  return CUPORT_IS_SMALL_ANGLE(x) ? cosine : __cuport_driver_sincos(x).y;
}

static double2 __cuport_sine_and_cosine(double x) {
  if (!CUPORT_IS_SMALL_ANGLE(x)) return __cuport_driver_sincos(x);
  int quarters;
  const double r = __cuport_less_right_angles(x, &quarters);
  const double sine = x == 0 ? x : __cuport_wave(r, false), cosine = __cuport_wave(r, true);
  const double2 turned = quarters & 1 ? (double2)(cosine, -sine) : (double2)(sine, cosine);
  return quarters & 2 ? -turned : turned;
}

// The logarithm of a positive normal number, as a sum of two. It is the series in v, where the
// significand is (2 + v) / (2 - v).
static double2 __cuport_wide_log(double x) {
  const int power = (as_int2(x).y - 0x3FE6A09F) >> 20;
  const double m = as_double(as_int2(x) - (int2)(0, power * 0x100000)), less = m - 1;
  const double inverse = __cuport_reciprocal(fma(m, 0.5, 0.5)), v = fma(less, inverse, 0.0);
  const double v_low = fma(-0.5 * v, less, less - v) * inverse;
  const double s = fma(v, v, 0.0), cube = fma(s, v, 0.0);
  const double cube_low = fma(fma(v, v, -s), v, fma(3 * s, v_low, fma(s, v, -cube)));
  double sum = fma(1.006814864641712e-06, s, 4.045653409799406e-06);
  sum = fma(fma(fma(sum, s, 1.8782663820146493e-05), s, 8.877824388976729e-05), s,
            0.00043402778359627546);
  sum = fma(fma(sum, s, 0.0022321428570389414), s, 0.012500000000000705);
  const double factor = fma(sum, s, 1.0 / 12);
  const double factor_low = fma(sum, s, 1.0 / 12 - factor) + 4.625929269271485e-18;
  const double high = fma(cube, factor, v);
  const double low =
      fma(cube, factor, v - high) + fma(cube_low, factor, fma(cube, factor_low, v_low));
  // The first part of log(2) is short, so its multiples are exact.
  const double octaves = power * 0x1.62e42fefa38p-1, total = octaves + high;
  return (double2)(total, fma((double)power, 0x1.ef35793c7673p-45, octaves - total + high + low));
}

CUPORT_SELDOM double __cuport_driver_pow(double x, double y) { return pow(x, y); }

CUPORT_OVERLOAD double __cuport_pow(double x, double y) {
  const double2 log = __cuport_wide_log(fabs(x));
  if (y == 2) return fma(x, x, 0.0);
  const double t = fma(y, log.x, 0.0), t_low = fma(y, log.y, fma(y, log.x, -t));
  const double biased = fma(t, M_LOG2E, CUPORT_WHOLE), whole = biased - CUPORT_WHOLE;
  const double r = fma(whole, -M_LN2, t) + fma(whole, -0x1.abc9e3b39803fp-56, t_low);
  double sum = fma(2.5000746467707144e-08, r, 2.762992021630905e-07);
  sum = fma(fma(fma(sum, r, 2.755758277710029e-06), r, 2.4801494103378426e-05), r,
            0.0001984126951272964);
  sum = fma(fma(fma(sum, r, 0.0013888888942553887), r, 0.008333333333490263), r,
            0.04166666666653482);
  sum = fma(fma(fma(fma(sum, r, 0.16666666666666421), r, 0.500000000000001), r, 1.0), r, 1.0);
  const uint high = as_uint2(x).y;
  if (!(fabs(t) < 700) || (high & INT_MAX) - 0x100000 >= 0x7FE00000)
    return x == 0 && y > 0 && high == 0 ? 0 : __cuport_driver_pow(x, y);
  const double size = as_double(as_int2(sum) + (int2)(0, as_int2(biased).x * 0x100000));
  if (high <= INT_MAX) return size;
  return y != rint(y) ? NAN : 0.5 * y != rint(0.5 * y) ? -size : size;
}

CUPORT_SELDOM float __cuport_driver_pow(float x, float y) { return pow(x, y); }

// As for doubles, but with powers of two.
CUPORT_OVERLOAD float __cuport_pow(float x, float y) {
  const int bits = as_int(x) & INT_MAX, power = (bits - 0x3F3504F3) >> 23;
  const float m = as_float(bits - power * 0x800000), less = m - 1;
  const float inverse = __cuport_reciprocalf(fma(m, 0.5f, 0.5f)), v = fma(less, inverse, 0.0f);
  const float v_low = fma(-0.5f * v, less, less - v) * inverse, s = v * v;
  const float tail =
      fma(fma(fma(fma(0.000664497202f, s, 0.00321645429f), s, 0.0180338398f), s, 0.120224588f), s,
          0.0f);
  const float high = fma(v, M_LOG2E_F, (float)power);
  float low = fma(v, 1.92596303e-08f, fma(v, M_LOG2E_F, power - high));
  low = fma(tail, v, fma(fma(tail, 3.0f, M_LOG2E_F), v_low, low));
  const float log = high + low, log_low = high - log + low;
  if (y == 2) return fma(x, x, 0.0f);
  const float biased = fma(y, log, CUPORT_WHOLE_F), whole = biased - CUPORT_WHOLE_F;
  const float r = fma(y, log_low, fma(y, log, -whole));
  float sum = fma(fma(fma(0.000153554851f, r, 0.00133989099f), r, 0.0096184304f), r, 0.0555033274f);
  sum = fma(fma(fma(sum, r, 0.240226477f), r, 0.693147182f), r, 1.0f);
  if (!(fabs(whole) < 126) || (uint)(bits - 0x800000) >= 0x7F000000)
    return as_int(x) == 0 && y > 0 ? 0 : __cuport_driver_pow(x, y);
  const float size = as_float(as_uint(sum) + (as_uint(biased) << 23));
  if (x > 0) return size;
  return y != rint(y) ? NAN : 0.5f * y != rint(0.5f * y) ? -size : size;
}

// The angle whose tangent is t, at most 1, or else its complement.
static float __cuport_acute_angle(float t, bool is_complement) {
  const float s = t * t;
  float sum = fma(fma(fma(0.00292068766f, s, -0.0163678955f), s, 0.0432117842f), s, -0.0755220503f);
  sum = fma(fma(fma(fma(sum, s, 0.106659986f), s, -0.142110527f), s, 0.199937731f), s,
            -0.333331525f);
  const float angle = fma(sum * s, t, t);
  // These factors give a right angle more exactly than one float does.
  return is_complement ? fma(0x1.801f32p-1f, 0x1.0bff5ep+1f, -angle) : angle;
}

CUPORT_OVERLOAD float __cuport_atan(float x) {
  const float size = fabs(x);
  return copysign(__cuport_acute_angle(size > 1 ? __cuport_reciprocalf(size) : size, size > 1), x);
}

CUPORT_SELDOM float __cuport_driver_atan2(float y, float x) { return atan2(y, x); }

CUPORT_OVERLOAD float __cuport_atan2(float y, float x) {
  const float most = fmax(fabs(x), fabs(y)), least = fmin(fabs(x), fabs(y));
  const float both = fabs(x) + fabs(y);
  if (both == 0) return copysign(signbit(x) ? M_PI_F : 0.0f, y);
  if (!(both > 0x1p-60f && both < 0x1p120f)) return __cuport_driver_atan2(y, x);
  const float inverse = __cuport_reciprocalf(most), guess = least * inverse;
  const float t = fma(fma(-guess, most, least), inverse, guess);
  const float angle = __cuport_acute_angle(t, fabs(y) > fabs(x));
  return copysign(x < 0 ? M_PI_F - angle : angle, y);
}

// (1 + 2a) exp(a^2) erfc(a) is nearly a polynomial in (a - 2) / (a + 2): Shepherd and Laframboise.
CUPORT_OVERLOAD float __cuport_erfc(float x) {
  const float a = fabs(x) > 10.1f ? 10.1f : fabs(x), inverse = __cuport_reciprocalf(a + 2);
  const float guess = fma(-4.0f, inverse, 1.0f);
  const float t = fma(fma(-guess, a, fma(guess + 1, -2.0f, a)), inverse, guess);
  float sum = fma(fma(fma(-0.000400577381f, t, -0.00122992811f), t, 0.00131352292f), t,
                  0.00863168109f);
  sum = fma(fma(fma(sum, t, -0.00805987511f), t, -0.0542043f), t, 0.164055347f);
  sum = fma(fma(fma(sum, t, -0.16603142f), t, -0.0927639827f), t, 0.276978403f);
  const float share = __cuport_reciprocalf(fma(a, 2.0f, 1.0f)), rough = fma(sum, share, share);
  const float scaled = fma(fma(-2 * a, rough, 1 - rough) + sum, share, rough);
  const float square = fma(a, a, 0.0f), bell = exp(-square);
  const float tail = fma(scaled, bell, scaled * bell * fma(-a, a, square));
  return x < 0 ? 2 - tail : tail;
}

// Likewise, in (a - 4) / (a + 4).
CUPORT_OVERLOAD double __cuport_erfc(double x) {
  const double terms[] = {
      -8.827824139476265e-09, -9.229782964906567e-09, 1.018155763923159e-07,
      5.829586025103651e-08,  -8.190803148450041e-07, 3.104608870181641e-07,
      5.707283228489271e-06,  -1.12323425606321e-05,  -2.4398917153665706e-05,
      0.00015062573837285406, -0.00019925657847632148, -0.0007577743135517262,
      0.005031969925454691,   -0.01619773389628393,   0.03716751554600587,
      -0.0663303658271374,    0.09373283499772478,    -0.10103906603559304,
      0.06809705425471074,    0.015379652102606434,   -0.13962111684056264,
      0.23299511862555256};
  const double a = fabs(x) > 27.3 ? 27.3 : fabs(x), inverse = __cuport_reciprocal(a + 4);
  const double guess = fma(-8.0, inverse, 1.0);
  const double t = fma(fma(-guess, a, fma(guess + 1, -4.0, a)), inverse, guess);
  double sum = terms[0];
#pragma unroll
  for (int i = 1; i < 22; ++i) sum = fma(sum, t, terms[i]);
  const double share = __cuport_reciprocal(fma(a, 2.0, 1.0)), rough = fma(sum, share, share);
  const double scaled = fma(fma(-2 * a, rough, 1 - rough) + sum, share, rough);
  const double square = fma(a, a, 0.0), bell = exp(-square);
  const double tail = fma(scaled, bell, scaled * bell * fma(-a, a, square));
  return x < 0 ? 2 - tail : tail;
}

CUPORT_SELDOM double __cuport_driver_hypot(double x, double y) { return hypot(x, y); }

CUPORT_OVERLOAD double __cuport_hypot(double x, double y) {
  const double square = fma(x, x, y * y);
  if ((square > 0x1p-900 && square < 0x1p900) || (x == 0 && y == 0)) return sqrt(square);
  return __cuport_driver_hypot(x, y);
}

// All other types go to the driver.
#define CUPORT_VECTORS(each, ours, name, T)                                                        \
  each(ours, name, T##2) each(ours, name, T##3) each(ours, name, T##4) each(ours, name, T##8)      \
      each(ours, name, T##16)
#define CUPORT_BOTH_VECTORS(each, ours, name)                                                      \
  CUPORT_VECTORS(each, ours, name, float) CUPORT_VECTORS(each, ours, name, double)
#define CUPORT_FORWARD(each, name, scalar)                                                         \
  CUPORT_BOTH_VECTORS(each, __cuport_##name, name) each(__cuport_##name, name, scalar)
#define CUPORT_UNARY(ours, name, T) CUPORT_OVERLOAD T ours(T x) { return name(x); }
#define CUPORT_BINARY(ours, name, T) CUPORT_OVERLOAD T ours(T x, T y) { return name(x, y); }
#define CUPORT_TWO_RESULTS(ours, name, T) CUPORT_OVERLOAD T ours(T x, T* y) { return name(x, y); }
CUPORT_FORWARD(CUPORT_UNARY, sin, float)
CUPORT_FORWARD(CUPORT_UNARY, cos, float)
CUPORT_FORWARD(CUPORT_UNARY, atan, double)
CUPORT_FORWARD(CUPORT_BINARY, atan2, double)
CUPORT_FORWARD(CUPORT_BINARY, hypot, float)
CUPORT_FORWARD(CUPORT_TWO_RESULTS, sincos, float)
CUPORT_BOTH_VECTORS(CUPORT_UNARY, __cuport_erfc, erfc)
CUPORT_BOTH_VECTORS(CUPORT_BINARY, __cuport_pow, pow)

CUPORT_OVERLOAD double __cuport_sincos(double x, double* cosine) {
  const double2 both = __cuport_sine_and_cosine(x);
  *cosine = both.y;
  return both.x;
}

// The driver works out a call with constant arguments, but only if the kernel itself makes it.
// A comparison in `enable_if` holds for constants alone.
#ifdef __NV_CL_C_VERSION
#undef fma
#define CUPORT_DIRECT(symbol, when)                                                                \
  __asm__(symbol) __attribute__((overloadable, const, enable_if(when, "")))
float __cuport_sin(float x) CUPORT_DIRECT("_Z3sinf", 1);
float __cuport_cos(float x) CUPORT_DIRECT("_Z3cosf", 1);
double __cuport_atan(double x) CUPORT_DIRECT("_Z4atand", 1);
double __cuport_atan2(double y, double x) CUPORT_DIRECT("_Z5atan2dd", 1);
float __cuport_atan2(float y, float x) CUPORT_DIRECT("_Z5atan2ff", y == y && x == x);
float __cuport_pow(float x, float y) CUPORT_DIRECT("_Z3powff", x == x && y == y);
double __cuport_pow(double x, double y) CUPORT_DIRECT("_Z3powdd", x == x && y == y);
#endif
#undef sin
#undef cos
#undef sincos
#undef pow
#undef atan
#undef atan2
#undef erfc
#undef hypot
#define sin(x) __cuport_sin(x)
#define cos(x) __cuport_cos(x)
#define sincos(x, cosine)                                                                          \
  ({                                                                                               \
    __typeof__((x) + 0) __cuport_cosine, __cuport_sine = __cuport_sincos(x, &__cuport_cosine);     \
    *(cosine) = __cuport_cosine;                                                                   \
    __cuport_sine;                                                                                 \
  })
#define pow(x, y) __cuport_pow(x, y)
#define atan(x) __cuport_atan(x)
#define atan2(y, x) __cuport_atan2(y, x)
#define erfc(x) __cuport_erfc(x)
#define hypot(x, y) __cuport_hypot(x, y)
#line 1
)opencl"
