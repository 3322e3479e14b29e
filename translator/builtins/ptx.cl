// What the meanings of PTX's instructions are made of. translator/ptx/instructions/ has the rows.

//@ NVIDIA_SINCE
#define NVIDIA_SINCE(architecture) (CUPORT_NVIDIA >= architecture)

//@ PTX_INLINE
#ifdef CUPORT_NVIDIA
#define PTX_INLINE __attribute__((always_inline))
#else
#define PTX_INLINE
#endif

//@ shared_address
// The tagged pointer that has these low bits and lies near `anchor`, which is in shared memory too.
ulong shared_address(uint low_bits, ulong anchor) {
#if defined(CUPORT_NVIDIA) || defined(CUPORT_AMD)
  return TAG_local + low_bits;
#else
  return TAG_local + anchor + (int)(low_bits - (uint)anchor);
#endif
}

//@ generic_address_$S
ulong generic_address_$S(__$S uchar* pointer) { return (ulong)pointer; }

//@ generic_address_${space}
//| space    | ptx
//| local    | shared
//| private  | local
//| constant | const
// What an instruction that names no space takes for this pointer, on NVIDIA's devices.
ulong generic_address_${space}(__${space} uchar* pointer) {
  ulong address = (ulong)pointer;
#ifdef CUPORT_NVIDIA
  __asm__("cvta.${ptx}.u64 %0, %0;" : "+l"(address));
#endif
  return address;
}

//@ add_with_carry_${T}
//| T
//| uint
//| ulong
// The sum, and what it carries out.
${T}2 add_with_carry_${T}(${T} a, ${T} b, uint carry) {
  const ${T} sum = a + b;
  return (${T}2)(sum + carry, (sum < a) | (sum + carry < sum));
}

//@ product24_int
long product24_int(int a, int b) {
  return (long)((int)((uint)a << 8) >> 8) * ((int)((uint)b << 8) >> 8);
}

//@ product24_uint
ulong product24_uint(uint a, uint b) { return (ulong)(a & 0xFFFFFF) * (b & 0xFFFFFF); }

//@ truth_table
// Bit 4a + 2b + c of the table is the result for those three bits.
uint truth_table(uint a, uint b, uint c, uint table) {
  uint result = 0;
#pragma unroll
  for (uint i = 0; i < 8; ++i)
    if (table >> i & 1) result |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
  return result;
}

//@ extract_field_${T}
//| T     | Bits  | width
//| uint  | uint  | 32u
//| int   | uint  | 32u
//| ulong | ulong | 64u
//| long  | ulong | 64u
// Beyond the top of the value stand zeros, or copies of its sign.
${T} extract_field_${T}(${T} value, uint start, uint length) {
  if (length == 0) return 0;
  const ${T} rest = start < ${width} ? value >> start : value >> (${width} - 1) >> 1;
  const uint unused = ${width} - min(length, ${width});
  return (${T})((${Bits})rest << unused) >> unused;
}

//@ insert_field_${T}
//| T     | width
//| uint  | 32
//| ulong | 64
${T} insert_field_${T}(${T} field, ${T} into, uint start, uint length) {
  if (start >= ${width}) return into;
  const ${T} mask = (length < ${width} ? ~(~(${T})0 << length) : ~(${T})0) << start;
  return (into & ~mask) | (field << start & mask);
}

//@ permute_with_signs
// A nibble whose top bit is set asks for the sign of its byte, eight times.
uint permute_with_signs(uint low, uint high, uint selector) {
  const uint bytes = permute_bytes(low, high, selector);
  const uint signed_bytes = (selector >> 3 & 1) | (selector << 1 & 0x100) |
                            (selector << 5 & 0x10000) | (selector << 9 & 0x1000000);
  return (bytes & ~(signed_bytes * 255)) | (bytes >> 7 & signed_bytes) * 255;
}

//@ ordered_${name}_${T}
//| name | T      | takes_a
//| min  | float  | signbit(a)
//| max  | float  | signbit(b)
//| min  | double | signbit(a)
//| max  | double | signbit(b)
// -0 counts as less than +0.
${T} ordered_${name}_${T}(${T} a, ${T} b) {
  if (a == b) return ${takes_a} ? a : b;
  return isnan(a) ? b : isnan(b) ? a : f${name}(a, b);
}

//@ with_xored_signs
float with_xored_signs(float magnitude, float a, float b) {
  return copysign(magnitude, as_float(as_uint(a) ^ as_uint(b)));
}

//@ rectified
float rectified(float x) { return x <= 0 ? 0.0f : x; }

//@ saturate_double
double saturate_double(double x) { return x > 0 ? fmin(x, 1.0) : 0.0; }

//@ flush_double
double flush_double(double x) { return fabs(x) < DBL_MIN ? copysign(0.0, x) : x; }

//@ flush_${format}
//| format   | exponent
//| half     | 0x7C00
//| bfloat16 | 0x7F80
ushort flush_${format}(ushort bits) { return bits & ${exponent} ? bits : bits & 0x8000; }

//@ float_to_flushed_${format}
//| format   | least
//| half     | 0x400
//| bfloat16 | 0x80
// Twice the value rounds as if exponents had no lower limit.
ushort float_to_flushed_${format}(float x) {
  const ushort twice = float_to_${format}(2 * x);
  return (twice & 0x7FFF) < 2 * ${least} ? twice & 0x8000 : float_to_${format}(x);
}

//@ odd_float_of_${T}
//| T
//| int
//| uint
//| long
//| ulong
//| double
// An inexact result gets an odd last bit, so that rounding it again to fewer bits does no harm.
float odd_float_of_${T}(${T} x) {
  return as_float(as_uint(convert_float_rtz(x)) | (convert_float_rtp(x) != convert_float_rtn(x)));
}

//@ float_to_half_${mode}
//| mode
//| rte
//| rtz
//| rtp
//| rtn
ushort float_to_half_${mode}(float x) {
  ushort bits = 0x7FFF;
  if (!isnan(x)) vstore_half_${mode}(x, 0, (half*)&bits);
  return bits;
}

//@ float_to_${format}_${mode}
//| format   | mode | T      | lost | shift | raise
//| bfloat16 | rte  | ushort | 16   | 16    | 0x7FFF + (bits >> 16 & 1)
//| bfloat16 | rtz  | ushort | 16   | 16    | 0
//| bfloat16 | rtp  | ushort | 16   | 16    | (x > 0 ? 0xFFFF : 0)
//| bfloat16 | rtn  | ushort | 16   | 16    | (x < 0 ? 0xFFFF : 0)
//| tf32     | rte  | uint   | 13   | 0     | 0xFFF + (bits >> 13 & 1)
//| tf32     | rtz  | uint   | 13   | 0     | 0
//| tf32     | rta  | uint   | 13   | 0     | 0x1000
${T} float_to_${format}_${mode}(float x) {
  const uint bits = as_uint(x);
  return (isnan(x) ? 0x7FFFFFFF : bits + ${raise}) >> ${lost} << ${lost} >> ${shift};
}

//@ finite_${format}
//| format   | largest
//| half     | 65504.0f
//| bfloat16 | 0x1.FEp127f
//| tf32     | 0x1.FFCp127f
float finite_${format}(float x) { return fabs(x) > ${largest} ? copysign(${largest}, x) : x; }

//@ float_to_${format}
//| format | fraction | bias | largest
//| e4m3   | 3        | 7    | 448.0f
//| e5m2   | 2        | 15   | 57344.0f
// To the nearest finite value.
uchar float_to_${format}(float x) {
  if (isnan(x)) return 0x7F;
  const float magnitude = fmin(fabs(x), ${largest});
  const int exponent = max((int)(as_uint(magnitude) >> 23) - 127, 1 - ${bias});
  const int steps = (int)rint(ldexp(magnitude, ${fraction} - exponent));
  return (as_uint(x) >> 24 & 0x80) | (((exponent + ${bias} - 1) << ${fraction}) + steps);
}

//@ e4m3_to_float
float e4m3_to_float(uchar bits) {
  if ((bits & 0x7F) == 0x7F) return NAN;
  return half_to_float((bits & 0x80) << 8 | (bits & 0x7F) << 7) * 256;
}

//@ e5m2_to_float
float e5m2_to_float(uchar bits) { return half_to_float(bits << 8); }

//@ shuffle_source_${mode}
//| mode | source                              | in_range
//| up   | lane - step                         | source >= last
//| down | lane + step                         | source <= last
//| bfly | lane ^ step                         | source <= last
//| idx  | (lane & segment) + (step & ~segment) | source <= last
// The lane to read, and whether that is the one that was asked for.
uint2 shuffle_source_${mode}(int lane, uint operand, uint bounds) {
  const int step = operand % 32, segment = bounds >> 8 & 31;
  const int last = (lane & segment) | (bounds % 32 & ~segment), source = ${source};
  return ${in_range} ? (uint2)(source, 1) : (uint2)(lane, 0);
}

//@ clear_named_barriers
void clear_named_barriers(__local uint* counters) {
  for (uint i = thread_in_block(); i < 16; i += threads_in_block()) counters[i] = 0;
}

//@ named_barrier_arrive
// The counter holds the arrivals in its low half, and the phase above them. Returns that phase.
// As in the hardware, a warp counts as 32 threads, and a count of 0 stands for the whole block.
uint named_barrier_arrive(volatile __local uint* counter, uint expected) {
  if (expected == 0) expected = (threads_in_block() + 31) / 32 * 32;
  const bool is_last = thread_in_block() == threads_in_block() - 1;
  const uint weight = is_last ? 32 - lane_in_warp() : 1;
  fence_block();
  uint before, seen = *counter;
  do {
    before = seen;
    const bool completes = (before & 0xFFFF) + weight >= expected;
    seen = atomic_cmpxchg(counter, before, completes ? (before | 0xFFFF) + 1 : before + weight);
  } while (seen != before);
  return before >> 16;
}

//@ named_barrier_is_in
bool named_barrier_is_in(volatile __local uint* counter, uint phase) {
  const bool is_in = *counter >> 16 == phase;
  fence_block();
  return is_in;
}

//@ mbarrier_expecting
// From the top, an mbarrier holds one bit of phase, 20 of expected arrivals, 20 of pending arrivals
// and 23 of pending bytes.
ulong mbarrier_expecting(ulong arrivals) { return arrivals << 43 | arrivals << 23; }

//@ mbarrier_update_$S
// Returns the state that it found.
ulong mbarrier_update_$S(volatile __$S ulong* state, uint arrivals, uint leaving, int bytes) {
  fence_block();
  ulong before, seen = *state;
  do {
    before = seen;
    const ulong phase = before & 1UL << 63, expected = (before >> 43 & 0xFFFFF) - leaving;
    const ulong pending = (((before >> 23) - arrivals) & 0xFFFFF) << 23 | ((before + bytes) & 0x7FFFFF);
    const ulong next = pending == 0 ? (phase ^ 1UL << 63) | mbarrier_expecting(expected)
                                    : phase | expected << 43 | pending;
    seen = atom_cmpxchg(state, before, next);
  } while (seen != before);
  return before;
}

//@ mbarrier_phase_$S
uint mbarrier_phase_$S(volatile __$S ulong* state) {
  const uint phase = *state >> 63;
  fence_block();
  return phase;
}

//@ load_leading_bytes_${T}_$S
//| T
//| uint
//| uint2
//| uint4
// The other bytes are zero, and are not read.
${T} load_leading_bytes_${T}_$S(__$S const ${T}* address, uint count) {
  typedef ${T} __attribute__((may_alias)) Bits;
  if (count >= sizeof(${T})) return *(__$S const Bits*)address;
  ${T} value = 0;
  for (uint i = 0; i < count; ++i) ((uchar*)&value)[i] = ((__$S const uchar*)address)[i];
  return value;
}

//@ matrix_dot_${ptx}_${ptx}
//| ptx  | format
//| f16  | half
//| bf16 | bfloat16
float matrix_dot_${ptx}_${ptx}(uint a, uint b, float sum) {
  sum += ${format}_to_float(a) * ${format}_to_float(b);
  return sum + ${format}_to_float(a >> 16) * ${format}_to_float(b >> 16);
}

//@ matrix_dot_tf32_tf32
// The low bits of a float are ignored, not rounded.
float matrix_dot_tf32_tf32(uint a, uint b, float sum) {
  return sum + as_float(a & 0xFFFFE000) * as_float(b & 0xFFFFE000);
}

//@ matrix_dot_f64_f64
double matrix_dot_f64_f64(double a, double b, double sum) { return fma(a, b, sum); }

//@ matrix_dot_${A}_${B}
//| A    | B
//| e4m3 | e4m3
//| e4m3 | e5m2
//| e5m2 | e4m3
//| e5m2 | e5m2
float matrix_dot_${A}_${B}(uint a, uint b, float sum) {
  for (int i = 0; i < 32; i += 8) sum += ${A}_to_float(a >> i) * ${B}_to_float(b >> i);
  return sum;
}

//@ matrix_dot_${A}${bits}_${B}${bits}
//| A | B | bits | Left | Right
//| s | s | 8    | int  | int
//| s | u | 8    | int  | uint
//| u | s | 8    | uint | int
//| u | u | 8    | uint | uint
//| s | s | 4    | int  | int
//| s | u | 4    | int  | uint
//| u | s | 4    | uint | int
//| u | u | 4    | uint | uint
long matrix_dot_${A}${bits}_${B}${bits}(uint a, uint b, long sum) {
  int total = 0;
  for (int i = 0; i < 32; i += ${bits})
    total += (int)extract_field_${Left}(a, i, ${bits}) * (int)extract_field_${Right}(b, i, ${bits});
  return sum + total;
}

//@ matrix_dot_${name}
//| name | op
//| and  | &
//| xor  | ^
long matrix_dot_${name}(uint a, uint b, long sum) { return sum + popcount(a ${op} b); }
