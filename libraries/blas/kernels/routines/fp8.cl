// What comes before and after the product of halves that stands for one of 8-bit floats.

#define R_8F_E4M3 28
#define R_8F_E5M2 29

// As gemm/problem.h numbers them.
#define RELU 1
#define GELU 2

// Exact. E5M2 is the high byte of a half, and E4M3 has a bias that is less by 8.
INLINE uint half_bits_of(int type, uint byte) {
  if (type == R_8F_E5M2) return byte << 8;
  const uint size = byte & 0x7f;
  const uint subnormal = size == 0 ? 0 : (as_uint((float)size) >> 13) - ((127 - 15 + 9) << 10);
  return (byte & 0x80) << 8 | (size == 0x7f ? 0x7fff : size < 8 ? subnormal : (size + 64) << 7);
}

INLINE uint2 halves_of(int type, uint bytes) {
  return (uint2)(half_bits_of(type, bytes & 0xff) | half_bits_of(type, bytes >> 8 & 0xff) << 16,
                 half_bits_of(type, bytes >> 16 & 0xff) | half_bits_of(type, bytes >> 24) << 16);
}

// A row of the domain is an aligned run of eight elements.
__kernel void widen(const Domain domain, READ(bytes), WRITTEN(halves)) {
#define RUN(view) at(view, (Place){8 * place.row, place.column, place.batch}) / 8
  uint2 held[EACH];
  FOR_EACH_PLACE(domain, held[turn] = ((__global const uint2*)bytes)[RUN(in_bytes)])
  FOR_EACH_PLACE(domain, ((__global uint4*)halves)[RUN(in_halves)] =
                             (uint4)(halves_of(in_bytes.type, held[turn].x),
                                     halves_of(in_bytes.type, held[turn].y)))
}

// Rounds to the nearest, and a tie to even. What is too large becomes the largest finite number.
INLINE uchar byte_of(int type, float x) {
  if (isnan(x)) return 0x7f;
  const bool is_e4m3 = type == R_8F_E4M3;
  const int fraction_bits = is_e4m3 ? 3 : 2, bias = is_e4m3 ? 7 : 15, lost = 23 - fraction_bits;
  const float size = fmin(fabs(x), is_e4m3 ? 448.0f : 57344.0f);
  const uint bits = as_uint(size), subnormal = rint(size * (is_e4m3 ? 0x1p9f : 0x1p16f));
  const uint rounded = (bits + (1 << (lost - 1)) - 1 + (bits >> lost & 1)) >> lost;
  return (as_uint(x) >> 24 & 0x80) |
         (bits >> 23 <= 127 - bias ? subnormal : rounded - ((127 - bias) << fraction_bits));
}

#define GET_ANY(name, place) load_as(in_##name.type, name, at(in_##name, place))

// A term whose factor is zero is not read.
__kernel void finish(const Domain domain, SCALAR(alpha), SCALAR(scale_a), SCALAR(scale_b),
                     READ(sums), SCALAR(beta), SCALAR(scale_c), READ(c), int has_bias, READ(bias),
                     int activation, SCALAR(scale_d), WRITTEN(d), int has_amax, WRITTEN(amax)) {
  const float alpha = VALUE_OF(alpha), beta = VALUE_OF(beta), scale_d = VALUE_OF(scale_d);
  const float of_sums = alpha * VALUE_OF(scale_a) * VALUE_OF(scale_b);
  const float of_c = beta * VALUE_OF(scale_c);
  // All the loads come first, so that they are under way together.
  float values[EACH], largest = 0;
  FOR_EACH_PLACE(domain, values[turn] = alpha == 0 ? 0 : of_sums * GET(sums, place))
  if (beta != 0) FOR_EACH_PLACE(domain, values[turn] += of_c * GET_ANY(c, place))
  if (has_bias) FOR_EACH_PLACE(domain, values[turn] += GET_ANY(bias, place))
  FOR_EACH_PLACE(domain, {
    float x = values[turn];
    if (activation == RELU && x < 0) x = 0;
    if (activation == GELU) x *= GELU_GATE(x);
    largest = fmax(largest, fabs(x));
    if (in_d.type == R_8F_E4M3 || in_d.type == R_8F_E5M2)
      d[at(in_d, place)] = byte_of(in_d.type, scale_d * x);
    else
      store_as(in_d.type, d, at(in_d, place), x);
  })
  // The bits of floats that are not negative are in the same order as their values. Amax only
  // grows, so a stale look at it costs no more than an atomic that was not needed.
  __global int* const so_far = (__global int*)amax + in_amax.offset;
  if (has_amax && as_int(largest) > *so_far) atomic_max(so_far, as_int(largest));
}
