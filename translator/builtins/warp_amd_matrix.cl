// PTX's matrix products on AMD's matrix units: the MFMA of CDNA, and the WMMA of RDNA 3.
//
// Lane 4g + t of a warp has a quarter of row g of A, and the same quarter of column g of B. Each
// wave_product multiplies those 8 rows by the 8 columns, and gives the lane columns 2t and 2t + 1 of
// row g. AMD's instructions deal out 16 x 16 elements in other ways, so the operands change lanes
// before and after. B is their first factor, which leaves a row's results in one lane.

//@ MATRIX_UNITS
// One bit for each kind, as in translator/ptx/matrix_units.h. The runtime turns them off if they fail
// its self-check.
#if defined(CUPORT_NO_MATRIX_UNITS)
#define MATRIX_UNITS 0
#elif defined(__gfx90a__)
#define MATRIX_UNITS 1
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
#define MATRIX_UNITS 2
#elif defined(__GFX11__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define MATRIX_UNITS 4
#else
#define MATRIX_UNITS 0
#endif

//@ can_use_matrix_units
// They read and write every lane, even those of a warp that has gone another way.
bool can_use_matrix_units(uint kinds) {
  return (MATRIX_UNITS & kinds) != 0 &&
         popcount(__builtin_amdgcn_read_exec()) == __builtin_amdgcn_wavefrontsize();
}

//@ pair_from_lane
uint2 pair_from_lane(uint2 value, uint lane) {
  return (uint2)(__builtin_amdgcn_ds_bpermute(4 * lane, value.x),
                 __builtin_amdgcn_ds_bpermute(4 * lane, value.y));
}

//@ mfma_rows
// Lane 16t + 8w + g takes quarter t of row g of warp w.
uint2 mfma_rows(uint2 a) { return pair_from_lane(a, wave_lane() % 16 * 4 + wave_lane() / 16); }

//@ mfma_columns
// Lane 16q + i takes quarter q of column 2t + c of warp w, where i is 4t + 2w + c, or with doubles
// t + 4 (2w + c). That column's results then come to the t'th sixteen lanes, as element 2w + c.
uint2 mfma_columns(uint2 b, bool are_doubles) {
  const uint i = wave_lane() % 16;
  const uint t = are_doubles ? i % 4 : i / 4, element = are_doubles ? i / 4 : i % 4;
  return pair_from_lane(b, element / 2 * 32 + (2 * t + element % 2) * 4 + wave_lane() / 16);
}

//@ mfma_results
// Drops the products of one warp's rows with the other's columns, and undoes mfma_rows.
uint2 mfma_results(uint4 d) {
  const uint lane = wave_lane();
  return pair_from_lane(lane & 8 ? d.hi : d.lo, lane % 4 * 16 + lane / 4);
}

//@ mfma_floats
#if MATRIX_UNITS & 3
float4 mfma_floats(float row, float column, float4 sum) {
  return __builtin_amdgcn_mfma_f32_16x16x4f32(column, row, sum, 0, 0, 0);
}
#endif

//@ wmma_line
// A lane has the whole of a line, and lanes 16 apart have the same one.
uint8 wmma_line(uint2 quarter, uint line) {
  return (uint8)(pair_from_lane(quarter, 4 * line), pair_from_lane(quarter, 4 * line + 1),
                 pair_from_lane(quarter, 4 * line + 2), pair_from_lane(quarter, 4 * line + 3));
}

//@ wmma_rows
uint8 wmma_rows(uint2 a) { return wmma_line(a, wave_lane() % 8); }

//@ wmma_columns
// Result i of a row comes to the half i % 2 of the wavefront, as its element i / 2.
uint8 wmma_columns(uint2 b) { return wmma_line(b, wave_lane() % 2 * 4 + wave_lane() / 2 % 4); }

//@ wmma_results
// Lane 8t + g has columns 2t and 2t + 1 of row g.
uint2 wmma_results(uint8 d) {
  const uint lane = wave_lane();
  return pair_from_lane(lane & 8 ? d.s23 : d.s01, lane % 4 * 8 + lane / 4);
}

//@ wave_has_subnormal_half
bool wave_has_subnormal_half(uint4 pairs) {
  enum { not_equal = 33 };
  const uint4 magnitudes = pairs & 0x7FFF7FFF;
  const uint4 found = (magnitudes + 0x7FFF7FFF) & ~(magnitudes + 0x7C007C00) & 0x80008000;
  return __builtin_amdgcn_uicmp(found.x | found.y | found.z | found.w, 0, not_equal) != 0;
}

//@ wave_product_${ptx}
//| ptx  | format   | Held  | suffix  | needs_floats
//| f16  | half     | half  | f16     | wave_has_subnormal_half((uint4)(a, b))
//| bf16 | bfloat16 | short | bf16_1k | true
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
float2 wave_product_${ptx}(uint2 a, uint2 b) {
#if MATRIX_UNITS & 3
  const uint2 rows = mfma_rows(a), columns = mfma_columns(b, false);
  float4 d = 0;
  // On gfx90a the instructions for 16 bits take subnormal numbers for zero.
  if (MATRIX_UNITS == 1 && ${needs_floats}) {
#pragma unroll
    for (int k = 0; k < 4; ++k)
      d = mfma_floats(${format}_to_float(as_ulong(rows) >> 16 * k),
                      ${format}_to_float(as_ulong(columns) >> 16 * k), d);
  } else {
    d = __builtin_amdgcn_mfma_f32_16x16x16${suffix}(as_${Held}4(columns), as_${Held}4(rows), d,
                                                  0, 0, 0);
  }
  return as_float2(mfma_results(as_uint4(d)));
#elif MATRIX_UNITS & 4
  return as_float2(wmma_results(as_uint8(__builtin_amdgcn_wmma_f32_16x16x16_${ptx}_w32(
      as_${Held}16(wmma_columns(b)), as_${Held}16(wmma_rows(a)), (float8)0))));
#else
  return 0;
#endif
}

//@ wave_product_tf32
float2 wave_product_tf32(uint2 a, uint2 b) {
#if MATRIX_UNITS & 3
  const float2 rows = as_float2(mfma_rows(a & 0xFFFFE000));
  const float2 columns = as_float2(mfma_columns(b & 0xFFFFE000, false));
  return as_float2(
      mfma_results(as_uint4(mfma_floats(rows.y, columns.y, mfma_floats(rows.x, columns.x, 0)))));
#else
  return 0;
#endif
}

//@ wave_product_f64
double2 wave_product_f64(double2 a, double2 b) {
#if MATRIX_UNITS & 3
  double4 d = 0;
#pragma unroll
  for (int k = 0; k < 2; ++k)
    d = __builtin_amdgcn_mfma_f64_16x16x4f64(as_double(mfma_columns(as_uint2(k ? b.y : b.x), true)),
                                             as_double(mfma_rows(as_uint2(k ? a.y : a.x))), d,
                                             0, 0, 0);
  const uint2 low = mfma_results(as_uint8(d).even), high = mfma_results(as_uint8(d).odd);
  return as_double2((uint4)(low.x, high.x, low.y, high.y));
#else
  return 0;
#endif
}

//@ wave_product_s8
int2 wave_product_s8(uint2 a, uint2 b) {
#if MATRIX_UNITS & 3
  const uint2 rows = mfma_rows(a), columns = mfma_columns(b, false);
  int4 d = 0;
#if MATRIX_UNITS == 1
  d = __builtin_amdgcn_mfma_i32_16x16x16i8(columns.x, rows.x, d, 0, 0, 0);
  d = __builtin_amdgcn_mfma_i32_16x16x16i8(columns.y, rows.y, d, 0, 0, 0);
#else
  d = __builtin_amdgcn_mfma_i32_16x16x32_i8(as_long(columns), as_long(rows), d, 0, 0, 0);
#endif
  return as_int2(mfma_results(as_uint4(d)));
#elif MATRIX_UNITS & 4
  const int8 rows = as_int8(wmma_rows(a)), columns = as_int8(wmma_columns(b));
  int8 d = 0;
  d = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, columns.even, true, rows.even, d, false);
  d = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, columns.odd, true, rows.odd, d, false);
  return as_int2(wmma_results(as_uint8(d)));
#else
  return 0;
#endif
}
