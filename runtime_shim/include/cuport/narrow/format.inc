// Everything that half and bfloat16 have in common. cuda_fp16.h and cuda_bf16.h include this file
// once each, with these macros defined:
//
//   CUPORT_NAME           the format's word in function names: half
//   CUPORT_REAL           the type: __half
//   CUPORT_OTHER_REAL     the other format's type
//   CUPORT_FRACTION_BITS  10
//   CUPORT_PTX_TYPE       "f16"
//   CUPORT_CONVERSIONS, CUPORT_OPERATORS, CUPORT_PAIR_OPERATORS
//                         defined unless the program has turned that part off

#include <cuport/narrow/rounding.h>
#include <vector_functions.h>

#define CUPORT_JOIN_NOW(a, b, c, d, e) a##b##c##d##e
#define CUPORT_JOIN(a, b, c, d, e) CUPORT_JOIN_NOW(a, b, c, d, e)
// CUPORT_NAMED(__float2, _rn) is __float2half_rn, and CUPORT_NAMED_TWICE(__, 2, 2) is __half2half2.
#define CUPORT_NAMED(before, after) CUPORT_JOIN(before, CUPORT_NAME, after, , )
#define CUPORT_NAMED_TWICE(before, between, after)                                                 \
  CUPORT_JOIN(before, CUPORT_NAME, between, CUPORT_NAME, after)
#define CUPORT_PAIR CUPORT_JOIN(CUPORT_REAL, 2, , , )
#define CUPORT_RAW CUPORT_JOIN(CUPORT_REAL, _raw, , , )
#define CUPORT_PAIR_RAW CUPORT_JOIN(CUPORT_REAL, 2_raw, , , )
#define CUPORT_QUOTE_NOW(text) #text
#define CUPORT_QUOTE(text) CUPORT_QUOTE_NOW(text)
#define CUPORT_SPELLING(before, after) before CUPORT_QUOTE(CUPORT_NAME) after
#define CUPORT_BOTH_SIDES __host__ __device__ inline

// Returns the `result` of one instruction, on NVIDIA's cards of that architecture or later.
#ifdef __CUDA_ARCH__
#define CUPORT_ON_NVIDIA(architecture, T, convert, ...)                                            \
  if (__cuport_is_nvidia_since(architecture)) {                                                    \
    T result;                                                                                      \
    asm(__VA_ARGS__);                                                                              \
    return convert(result);                                                                        \
  }
#else
#define CUPORT_ON_NVIDIA(...)
#endif

// The primitives of types.inc.
#define CUPORT_WIDEN(real) __cuport::CUPORT_NAMED(, _to_float)((real).__x)
#define CUPORT_FROM_BITS(bits) CUPORT_REAL(CUPORT_RAW{(unsigned short)(bits)})
#define CUPORT_NARROW(value) CUPORT_FROM_BITS(__cuport::CUPORT_NAMED(float_to_, )(value))
#define CUPORT_PACK(pair) __cuport::pack_pair(pair)
#define CUPORT_UNPACK(word) __cuport::CUPORT_NAMED(unpack_, _pair)(word)

#include <cuport/narrow/types.inc>

#include <cuport/narrow/arithmetic.inc>
#include <cuport/narrow/conversions.inc>
#ifdef __CUDACC__
#include <cuport/narrow/device_only.inc>
#endif

#undef CUPORT_UNPACK
#undef CUPORT_PACK
#undef CUPORT_NARROW
#undef CUPORT_FROM_BITS
#undef CUPORT_WIDEN
#undef CUPORT_ON_NVIDIA
#undef CUPORT_BOTH_SIDES
#undef CUPORT_SPELLING
#undef CUPORT_QUOTE
#undef CUPORT_QUOTE_NOW
#undef CUPORT_PAIR_RAW
#undef CUPORT_RAW
#undef CUPORT_PAIR
#undef CUPORT_NAMED_TWICE
#undef CUPORT_NAMED
#undef CUPORT_JOIN
#undef CUPORT_JOIN_NOW

#undef CUPORT_NAME
#undef CUPORT_REAL
#undef CUPORT_OTHER_REAL
#undef CUPORT_FRACTION_BITS
#undef CUPORT_PTX_TYPE
#undef CUPORT_CONVERSIONS
#undef CUPORT_OPERATORS
#undef CUPORT_PAIR_OPERATORS
