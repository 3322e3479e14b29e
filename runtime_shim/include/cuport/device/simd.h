// Intrinsics on the two 16-bit or four 8-bit lanes of a word, and the fused minima and maxima.
#pragma once

#include <cuport/device/builtin.h>
#include <cuport/device/min_max.h>

#define CUPORT_LANES1(name, expression)                                                            \
  CUPORT_BUILTIN(pure, "as_uint(" expression ")") unsigned name(unsigned);
#define CUPORT_LANES2(name, expression)                                                            \
  CUPORT_BUILTIN(pure, "as_uint(" expression ")") unsigned name(unsigned, unsigned);
#define CUPORT_LANE_CALL(name, function, T)                                                        \
  CUPORT_LANES2(name, function "(as_" T "($0), as_" T "($1))")
#define CUPORT_LANE_OPERATOR(name, op, T) CUPORT_LANES2(name, "as_" T "($0) " op " as_" T "($1)")
// __vcmp sets a lane to all ones, as OpenCL's comparisons do, and __vset sets it to 1.
#define CUPORT_LANE_COMPARISON(name, op, T)                                                        \
  CUPORT_LANE_OPERATOR(__vcmp##name, op, T)                                                        \
  CUPORT_LANES2(__vset##name, "-(as_" T "($0) " op " as_" T "($1))")

// What has a signed form (`sign` is s) and an unsigned one (u).
#define CUPORT_HALVES_WITH_SIGN(sign, T)                                                           \
  CUPORT_LANE_CALL(__vabsdiff##sign##2, "abs_diff", T)                                             \
  CUPORT_LANE_CALL(__vadd##sign##s2, "add_sat", T)                                                 \
  CUPORT_LANE_CALL(__vsub##sign##s2, "sub_sat", T)                                                 \
  CUPORT_LANE_CALL(__vmax##sign##2, "max", T)                                                      \
  CUPORT_LANE_CALL(__vmin##sign##2, "min", T)                                                      \
  CUPORT_LANES2(__vsad##sign##2, "sum_of_lanes2(abs_diff(as_" T "($0), as_" T "($1)))")            \
  CUPORT_LANE_COMPARISON(ge##sign##2, ">=", T)                                                     \
  CUPORT_LANE_COMPARISON(gt##sign##2, ">", T)                                                      \
  CUPORT_LANE_COMPARISON(le##sign##2, "<=", T)                                                     \
  CUPORT_LANE_COMPARISON(lt##sign##2, "<", T)

CUPORT_HALVES_WITH_SIGN(s, "short2")
CUPORT_HALVES_WITH_SIGN(u, "ushort2")
CUPORT_LANE_OPERATOR(__vadd2, "+", "ushort2")
CUPORT_LANE_OPERATOR(__vsub2, "-", "ushort2")
CUPORT_LANE_COMPARISON(eq2, "==", "ushort2")
CUPORT_LANE_COMPARISON(ne2, "!=", "ushort2")
CUPORT_LANE_CALL(__vavgs2, "signed_average2", "short2")
CUPORT_LANE_CALL(__vavgu2, "rhadd", "ushort2")
CUPORT_LANE_CALL(__vhaddu2, "hadd", "ushort2")
CUPORT_LANES1(__vabs2, "abs_diff(as_short2($0), (short2)0)")
CUPORT_LANES1(__vabsss2, "convert_short2_sat(abs_diff(as_short2($0), (short2)0))")
CUPORT_LANES1(__vneg2, "-as_ushort2($0)")
CUPORT_LANES1(__vnegss2, "sub_sat((short2)0, as_short2($0))")

#define CUPORT_BYTES1(name, spelling) CUPORT_BUILTIN(pure, spelling) unsigned name(unsigned);
#define CUPORT_BYTES2(name, spelling)                                                              \
  CUPORT_BUILTIN(pure, spelling) unsigned name(unsigned, unsigned);
// `signs` has each lane's answer in its top bit.
#define CUPORT_BYTE_COMPARISON(name, signs)                                                        \
  CUPORT_BYTES2(__vcmp##name, "spread_signs(" signs ")")                                           \
  CUPORT_BYTES2(__vset##name, "signs_as_ones(" signs ")")

#define CUPORT_BYTES_WITH_SIGN(sign)                                                               \
  CUPORT_BYTES2(__vabsdiff##sign##4, "abs_diff_" #sign "bytes")                                    \
  CUPORT_BYTES2(__vadd##sign##s4, "add_sat_" #sign "bytes")                                        \
  CUPORT_BYTES2(__vsub##sign##s4, "sub_sat_" #sign "bytes")                                        \
  CUPORT_BYTES2(__vmax##sign##4, "max_" #sign "bytes")                                             \
  CUPORT_BYTES2(__vmin##sign##4, "min_" #sign "bytes")                                             \
  CUPORT_BYTES2(__vsad##sign##4, "sad_" #sign "bytes")                                             \
  CUPORT_BYTE_COMPARISON(ge##sign##4, #sign "bytes_at_least($0, $1)")                              \
  CUPORT_BYTE_COMPARISON(gt##sign##4, "~" #sign "bytes_at_least($1, $0)")                          \
  CUPORT_BYTE_COMPARISON(le##sign##4, #sign "bytes_at_least($1, $0)")                              \
  CUPORT_BYTE_COMPARISON(lt##sign##4, "~" #sign "bytes_at_least($0, $1)")

CUPORT_BYTES_WITH_SIGN(s)
CUPORT_BYTES_WITH_SIGN(u)
CUPORT_BYTES2(__vadd4, "add_bytes")
CUPORT_BYTES2(__vsub4, "subtract_bytes")
CUPORT_BYTE_COMPARISON(eq4, "~bytes_differ($0, $1)")
CUPORT_BYTE_COMPARISON(ne4, "bytes_differ($0, $1)")
CUPORT_BYTES2(__vavgs4, "average_sbytes")
CUPORT_BYTES2(__vavgu4, "rhadd_ubytes")
CUPORT_BYTES2(__vhaddu4, "hadd_ubytes")
CUPORT_BYTES1(__vabs4, "abs_diff_sbytes($0, 0)")
CUPORT_BYTES1(__vabsss4, "abs_sat_sbytes")
CUPORT_BYTES1(__vneg4, "subtract_bytes(0, $0)")
CUPORT_BYTES1(__vnegss4, "sub_sat_sbytes(0, $0)")

CUPORT_BUILTIN(pure, "($0 + $1)") unsigned __cuport_wrapping_add(unsigned, unsigned);
inline unsigned __cuport_wrapping_add(unsigned a, unsigned b) { return a + b; }

// Host code has the fused functions too, but not the intrinsics that they are made of.
#ifdef __CUDA_ARCH__
#define CUPORT_PAIRWISE(name, function, T)                                                         \
  __host__ __device__ inline unsigned __cuport_##name(unsigned a, unsigned b) {                    \
    return __v##name(a, b);                                                                        \
  }
#else
#define CUPORT_PAIRWISE(name, function, T)                                                         \
  __host__ __device__ inline unsigned __cuport_##name(unsigned a, unsigned b) {                    \
    return (unsigned)function((T)(a >> 16), (T)(b >> 16)) << 16 |                                  \
           (unsigned short)function((T)a, (T)b);                                                   \
  }
#endif

CUPORT_PAIRWISE(add2, __cuport_wrapping_add, unsigned short)
CUPORT_PAIRWISE(maxs2, max, short)
CUPORT_PAIRWISE(mins2, min, short)
CUPORT_PAIRWISE(maxu2, max, unsigned short)
CUPORT_PAIRWISE(minu2, min, unsigned short)

// `pick` is the plain minimum or maximum, and `add` the sum, of the lanes that `type` names.
#define CUPORT_FUSED(extreme, type, T, pick, add)                                                  \
  __host__ __device__ inline T __vi##extreme##3_##type(T a, T b, T c) {                            \
    return pick(pick(a, b), c);                                                                    \
  }                                                                                                \
  __host__ __device__ inline T __viadd##extreme##_##type(T a, T b, T c) {                          \
    return pick((T)add(a, b), c);                                                                  \
  }

#define CUPORT_FUSED_SIGNED(extreme, type, T, pick, add, larger)                                   \
  CUPORT_FUSED(extreme, type, T, pick, add)                                                        \
  __host__ __device__ inline T __vi##extreme##_##type##_relu(T a, T b) {                           \
    return larger(pick(a, b), 0);                                                                  \
  }                                                                                                \
  __host__ __device__ inline T __vi##extreme##3_##type##_relu(T a, T b, T c) {                     \
    return larger(__vi##extreme##3_##type(a, b, c), 0);                                            \
  }                                                                                                \
  __host__ __device__ inline T __viadd##extreme##_##type##_relu(T a, T b, T c) {                   \
    return larger(__viadd##extreme##_##type(a, b, c), 0);                                          \
  }

// These also tell whether the first operand was picked.
#define CUPORT_PICKING(extreme, sign, T)                                                           \
  __host__ __device__ inline T __vib##extreme##_##sign##32(T a, T b, bool* first) {                \
    *first = extreme(a, b) == a;                                                                   \
    return extreme(a, b);                                                                          \
  }                                                                                                \
  __host__ __device__ inline unsigned __vib##extreme##_##sign##16x2(unsigned a, unsigned b,        \
                                                                    bool* high, bool* low) {       \
    const unsigned picked = __cuport_##extreme##sign##2(a, b);                                     \
    *high = (picked ^ a) >> 16 == 0;                                                               \
    *low = (picked ^ a) << 16 == 0;                                                                \
    return picked;                                                                                 \
  }

#define CUPORT_EXTREMES(extreme)                                                                   \
  CUPORT_FUSED_SIGNED(extreme, s32, int, extreme, __cuport_wrapping_add, max)                      \
  CUPORT_FUSED_SIGNED(extreme, s16x2, unsigned, __cuport_##extreme##s2, __cuport_add2,             \
                      __cuport_maxs2)                                                              \
  CUPORT_FUSED(extreme, u32, unsigned, extreme, __cuport_wrapping_add)                             \
  CUPORT_FUSED(extreme, u16x2, unsigned, __cuport_##extreme##u2, __cuport_add2)                    \
  CUPORT_PICKING(extreme, s, int)                                                                  \
  CUPORT_PICKING(extreme, u, unsigned)

CUPORT_EXTREMES(min)
CUPORT_EXTREMES(max)

#undef CUPORT_EXTREMES
#undef CUPORT_PICKING
#undef CUPORT_FUSED_SIGNED
#undef CUPORT_FUSED
#undef CUPORT_PAIRWISE
#undef CUPORT_BYTES_WITH_SIGN
#undef CUPORT_BYTE_COMPARISON
#undef CUPORT_BYTES2
#undef CUPORT_BYTES1
#undef CUPORT_HALVES_WITH_SIGN
#undef CUPORT_LANE_COMPARISON
#undef CUPORT_LANE_OPERATOR
#undef CUPORT_LANE_CALL
#undef CUPORT_LANES2
#undef CUPORT_LANES1
