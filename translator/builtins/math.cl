// The functions of CUDA's math library that OpenCL C lacks, or defines otherwise.
//
// The Bessel functions are neither inlined nor unrolled: that costs NVIDIA's compiler many seconds.

//@ cuda_ilogbf
// OpenCL leaves the results for zero and NaN to the device.
int cuda_ilogbf(float x) { return x == 0 || isnan(x) ? INT_MIN : ilogb(x); }

//@ cuda_ilogb
// OpenCL leaves the results for zero and NaN to the device.
int cuda_ilogb(double x) { return x == 0 || isnan(x) ? INT_MIN : ilogb(x); }

//@ cuda_erfcx
double cuda_erfcx(double x) {
  if (x < -27) return INFINITY;
  if (x < 25) {
    const double square = mul_double_rn(x, x);
    return exp(square) * erfc(x) * (1 + fma(x, x, -square));
  }
  const double step = -0.5 / x / x;
  double series = 1;
  for (int k = 15; k > 0; k -= 2) series = 1 + k * step * series;
  return series * (M_2_SQRTPI / 2) / x;
}

//@ cuda_normcdff
float cuda_normcdff(float x) {
  const float t = mul_float_rn(x, -M_SQRT1_2_F), result = 0.5f * erfc(t);
  if (!(t > 1 && t < 11)) return result;
  // In the tail, the rounding of t would be magnified many times.
  const float lost = fma(x, -M_SQRT1_2_F, -t) - x * 1.21016175e-8f;
  return fma(-2 * t * lost, result, result);
}

//@ cuda_normcdf
double cuda_normcdf(double x) {
  const double t = mul_double_rn(x, -M_SQRT1_2), result = 0.5 * erfc(t);
  if (!(t > 1 && t < 28)) return result;
  // In the tail, the rounding of t would be magnified many times.
  const double lost = fma(x, -M_SQRT1_2, -t) + x * 4.8336466567264567e-17;
  return fma(-2 * t * lost, result, result);
}

//@ erfinv_ratio
// erfinv(x) / x, given w = -log(1 - x * x) below 16: M. Giles's single-precision polynomials.
float erfinv_ratio(float w) {
  const float centre[9] = {2.81022636e-08f,  3.43273939e-07f, -3.5233877e-06f,
                           -4.39150654e-06f, 0.00021858087f,  -0.00125372503f,
                           -0.00417768164f,  0.246640727f,    1.50140941f};
  const float tail[9] = {-0.000200214257f, 0.000100950558f, 0.00134934322f,
                         -0.00367342844f,  0.00573950773f,  -0.0076224613f,
                         0.00943887047f,   1.00167406f,     2.83297682f};
  float ratio = 0;
  if (w < 5) {
    for (int i = 0; i < 9; ++i) ratio = fma(ratio, w - 2.5f, centre[i]);
  } else {
    for (int i = 0; i < 9; ++i) ratio = fma(ratio, sqrt(w) - 3, tail[i]);
  }
  return ratio;
}

//@ cuda_erfinvf
float cuda_erfinvf(float x) {
  return fabs(x) == 1 ? x * INFINITY : x * erfinv_ratio(-log(fma(x, -x, 1.0f)));
}

//@ cuda_erfcinvf
float cuda_erfcinvf(float y) {
  const float w = -log(y * (2 - y));
  if (!(w > 15)) return (1 - y) * erfinv_ratio(w);
  if (isinf(w)) return (1 - y) * INFINITY;
  // Solve the asymptotic series of erfc for x by repeated substitution.
  const float depth = -log(fmin(y, 2 - y));
  float square = depth;
  for (int i = 0; i < 5; ++i) {
    const float s = -0.5f / square;
    const float series = 1 + s * (1 + 3 * s * (1 + 5 * s * (1 + 7 * s)));
    square = depth + log(series * rsqrt(M_PI_F * square));
  }
  return copysign(sqrt(square), 1 - y);
}

//@ refine_erfinv
// One step of Halley's method from x, where erf(x) is `excess` too large.
double refine_erfinv(double x, double excess) {
  const double step = excess / (M_2_SQRTPI * exp(-x * x));
  return x - step / (1 + x * step);
}

//@ cuda_erfcinv
double cuda_erfcinv(double y) {
  const double side = y > 1 ? -1 : 1, tail = y > 1 ? 2 - y : y;
  if (!(tail > 0)) return tail == 0 ? side * INFINITY : NAN;
  if (tail > 1e-6) {
    const double x = (1 - tail) * erfinv_ratio(-log((float)(tail * (2 - tail))));
    return side * refine_erfinv(x, tail > 0.5 ? erf(x) - (1 - tail) : tail - erfc(x));
  }
  // Newton's method on log(erfc(x)), which cannot underflow.
  const double depth = -log(tail);
  double x = sqrt(depth - 0.5 * log(M_PI * depth));
  for (int i = 0; i < 3; ++i) {
    const double scaled = cuda_erfcx(x);
    x += (log(scaled) + fma(-x, x, depth)) * scaled / M_2_SQRTPI;
  }
  return side * x;
}

//@ cuda_erfinv
double cuda_erfinv(double y) {
  if (fabs(y) > 0.5) return copysign(cuda_erfcinv(1 - fabs(y)), y);
  const double x = y * erfinv_ratio(-log((float)(1 - y * y)));
  return y == 0 ? y : refine_erfinv(x, erf(x) - y);
}

//@ cuda_normcdfinvf
float cuda_normcdfinvf(float p) { return -M_SQRT2_F * cuda_erfcinvf(2 * p) + 0.0f; }

//@ cuda_normcdfinv
double cuda_normcdfinv(double p) { return -M_SQRT2 * cuda_erfcinv(2 * p) + 0.0; }

//@ hankel_terms
// The terms of Hankel's expansion for x of 25 and more, summed apart by their index modulo 4.
double4 hankel_terms(int order, double x) {
  double sums[4] = {1, 0, 0, 0}, term = 1;
#pragma unroll 1
  for (int k = 1; k < 24; ++k) {
    term *= (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    sums[k % 4] += term;
  }
  return (double4)(sums[0], sums[1], sums[2], sums[3]);
}

//@ bessel_far
// J and Y of order 0 or 1, for x of 25 and more.
__attribute__((noinline)) double2 bessel_far(int order, double x) {
  if (isinf(x)) return (double2)(0, 0);
  const double4 terms = hankel_terms(order, x);
  const double p = terms.s0 - terms.s2, q = terms.s1 - terms.s3;
  const double sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  const double cosine = order == 0 ? sum : difference, sine = order == 0 ? difference : -sum;
  return (double2)(p * cosine - q * sine, p * sine + q * cosine) * (M_2_SQRTPI / 2 / sqrt(x));
}

//@ bessel_upwards
// The recurrence from orders 0 and 1. It is stable for Y, and for J while the order is below x.
double bessel_upwards(int order, double x, double lower, double upper) {
  if (order == 0) return lower;
#pragma unroll 1
  for (int k = 1; k < order && !isinf(upper); ++k) {
    const double next = 2.0 * k / x * upper - lower;
    lower = upper;
    upper = next;
  }
  return upper;
}

//@ cuda_jn
__attribute__((noinline)) double cuda_jn(int order, double x) {
  if (order < 0 || isnan(x)) return NAN;
  const double side = signbit(x) && order % 2 ? -1 : 1;
  x = fabs(x);
  if (x >= 25 && order < x)
    return side * bessel_upwards(order, x, bessel_far(0, x).x, bessel_far(1, x).x);
  // Miller's recurrence, on the ratios of neighbouring orders so that nothing overflows.
  double ratio = 0, sum = 0, product = 1;
#pragma unroll 1
  for (long k = (long)fmax((double)order, x) + 40 + (long)sqrt(40.0 * order); k > 0; --k) {
    ratio = x / (2 * k - x * ratio);
    sum = ratio * (sum + (k % 2 ? 0 : 2));
    if (k <= order) product *= ratio;
  }
  return side * product / (1 + sum);
}

//@ cuda_yn
__attribute__((noinline)) double cuda_yn(int order, double x) {
  if (order < 0 || !(x >= 0)) return NAN;
  if (x == 0) return -INFINITY;
  if (x >= 25) return bessel_upwards(order, x, bessel_far(0, x).y, bessel_far(1, x).y);
  // Neumann's series for Y0, and its derivative for Y1.
  const double logarithm = log(x) - M_LN2 + 0.57721566490153286;
  double odd = cuda_jn(1, x);
  double lower = logarithm * cuda_jn(0, x), upper = logarithm * odd - cuda_jn(0, x) / x;
#pragma unroll 1
  for (int k = 1; k < 12 + x; ++k) {
    const double weight = (k % 2 ? -1.0 : 1.0) / k, next_odd = cuda_jn(2 * k + 1, x);
    lower -= 2 * weight * cuda_jn(2 * k, x);
    upper += weight * (odd - next_odd);
    odd = next_odd;
  }
  return bessel_upwards(order, x, M_2_PI * lower, M_2_PI * upper);
}

//@ modified_bessel
// I of order 0 or 1, for x that is not negative.
__attribute__((noinline)) double modified_bessel(int order, double x) {
  if (x > 720) return INFINITY;
  if (x >= 25) {
    const double4 terms = hankel_terms(order, x);
    const double root = exp(x / 2);
    return root * ((terms.s0 - terms.s1 + terms.s2 - terms.s3) / sqrt(2 * M_PI * x)) * root;
  }
  double series = 1;
#pragma unroll 1
  for (int k = 48; k > 0; --k) series = 1 + series * (x / (2 * k)) * (x / (2 * (k + order)));
  return order == 0 ? series : series * x / 2;
}

//@ cuda_cyl_bessel_i0
double cuda_cyl_bessel_i0(double x) { return modified_bessel(0, fabs(x)); }

//@ cuda_cyl_bessel_i1
double cuda_cyl_bessel_i1(double x) { return copysign(modified_bessel(1, fabs(x)), x); }
