// What CUDA C++ means where OpenCL C means something else, or nothing.

//@ TAG_BITS TAG_global TAG_local TAG_private TAG_constant
// A pointer whose address space is known only at run time is a ulong with one of these tags.
// They spare the sign, since an address that is cast to a signed integer is positive.
#define TAG_global 0UL
#define TAG_local (1UL << 61)
#define TAG_private (2UL << 61)
#define TAG_constant (3UL << 61)
#define TAG_BITS (3UL << 61)

//@ tag_$S
// A sum, since a pointer may stand just before an array that lies at address 0.
ulong tag_$S(ulong address) {
  ulong tagged = TAG_$S + address;
#ifdef __NV_CL_C_VERSION
  // Otherwise the variable's name ends up in loads from other spaces, which the assembler refuses.
  __asm__("mov.b64 %0, %0;" : "+l"(tagged));
#endif
  return tagged;
}

//@ tag_private
// Unless the address goes through memory, Intel's vectoriser gives all work-items the same one.
ulong tag_private(ulong address) {
  volatile ulong tagged = TAG_private + address;
  return tagged;
}

//@ thread_in_block
uint thread_in_block(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

//@ threads_in_block
uint threads_in_block(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

//@ warp_in_block
uint warp_in_block(void) { return thread_in_block() / 32; }

//@ lane_in_warp
uint lane_in_warp(void) {
#ifdef CUPORT_NVIDIA
  uint lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
#else
  return thread_in_block() % 32;
#endif
}

//@ shift_left_uint
// CUDA clamps the count of a shift, where OpenCL wraps it.
uint shift_left_uint(uint value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shl.b32 %0, %0, %1;" : "+r"(value) : "r"(count));
  return value;
#else
  return count < 32 ? value << count : 0;
#endif
}

//@ shift_right_uint
// CUDA clamps the count of a shift, where OpenCL wraps it.
uint shift_right_uint(uint value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shr.u32 %0, %0, %1;" : "+r"(value) : "r"(count));
  return value;
#else
  return count < 32 ? value >> count : 0;
#endif
}

//@ shift_right_int
// CUDA clamps the count of a shift, where OpenCL wraps it.
int shift_right_int(int value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shr.s32 %0, %0, %1;" : "+r"(value) : "r"(count));
  return value;
#else
  return value >> min(count, 31u);
#endif
}

//@ shift_left_ulong
// CUDA clamps the count of a shift, where OpenCL wraps it.
ulong shift_left_ulong(ulong value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shl.b64 %0, %0, %1;" : "+l"(value) : "r"(count));
  return value;
#else
  return count < 64 ? value << count : 0;
#endif
}

//@ shift_right_ulong
// CUDA clamps the count of a shift, where OpenCL wraps it.
ulong shift_right_ulong(ulong value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shr.u64 %0, %0, %1;" : "+l"(value) : "r"(count));
  return value;
#else
  return count < 64 ? value >> count : 0;
#endif
}

//@ shift_right_long
// CUDA clamps the count of a shift, where OpenCL wraps it.
long shift_right_long(long value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shr.s64 %0, %0, %1;" : "+l"(value) : "r"(count));
  return value;
#else
  return value >> min(count, 63u);
#endif
}

//@ float_to_int
// Saturates, as CUDA's conversions do.
int float_to_int(float value) {
#ifdef CUPORT_NVIDIA
  int result;
  __asm__("cvt.rzi.s32.f32 %0, %1;" : "=r"(result) : "f"(value));
  return result;
#else
  if (value >= 0x1p31f) return INT_MAX;
  return value > -0x1p31f ? (int)value : value == value ? INT_MIN : 0;
#endif
}

//@ float_to_uint
// Saturates, as CUDA's conversions do.
uint float_to_uint(float value) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__("cvt.rzi.u32.f32 %0, %1;" : "=r"(result) : "f"(value));
  return result;
#else
  if (value >= 0x1p32f) return UINT_MAX;
  return value > 0 ? (uint)value : 0;
#endif
}

//@ float_to_long
// Saturates, as CUDA's conversions do.
long float_to_long(float value) {
#ifdef CUPORT_NVIDIA
  long result;
  __asm__("cvt.rzi.s64.f32 %0, %1;" : "=l"(result) : "f"(value));
  return result;
#else
  if (value >= 0x1p63f) return LONG_MAX;
  return value > -0x1p63f ? (long)value : LONG_MIN;
#endif
}

//@ float_to_ulong
// Saturates, as CUDA's conversions do.
ulong float_to_ulong(float value) {
#ifdef CUPORT_NVIDIA
  ulong result;
  __asm__("cvt.rzi.u64.f32 %0, %1;" : "=l"(result) : "f"(value));
  return result;
#else
  if (value >= 0x1p64f) return ULONG_MAX;
  return value > 0 ? (ulong)value : value == value ? 0 : 1UL << 63;
#endif
}

//@ double_to_int
// Saturates, as CUDA's conversions do.
int double_to_int(double value) {
#ifdef CUPORT_NVIDIA
  int result;
  __asm__("cvt.rzi.s32.f64 %0, %1;" : "=r"(result) : "d"(value));
  return result;
#else
  if (value >= 0x1p31) return INT_MAX;
  return value > -0x1p31 ? (int)value : INT_MIN;
#endif
}

//@ double_to_uint
// Saturates, as CUDA's conversions do.
uint double_to_uint(double value) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__("cvt.rzi.u32.f64 %0, %1;" : "=r"(result) : "d"(value));
  return result;
#else
  if (value >= 0x1p32) return UINT_MAX;
  return value > 0 ? (uint)value : value == value ? 0 : 1u << 31;
#endif
}

//@ double_to_long
// Saturates, as CUDA's conversions do.
long double_to_long(double value) {
#ifdef CUPORT_NVIDIA
  long result;
  __asm__("cvt.rzi.s64.f64 %0, %1;" : "=l"(result) : "d"(value));
  return result;
#else
  if (value >= 0x1p63) return LONG_MAX;
  return value > -0x1p63 ? (long)value : LONG_MIN;
#endif
}

//@ double_to_ulong
// Saturates, as CUDA's conversions do.
ulong double_to_ulong(double value) {
#ifdef CUPORT_NVIDIA
  ulong result;
  __asm__("cvt.rzi.u64.f64 %0, %1;" : "=l"(result) : "d"(value));
  return result;
#else
  if (value >= 0x1p64) return ULONG_MAX;
  return value > 0 ? (ulong)value : value == value ? 0 : 1UL << 63;
#endif
}

//@ flush_subnormal
float flush_subnormal(float x) { return fabs(x) < FLT_MIN ? copysign(0.0f, x) : x; }

//@ ftz
// Build with -cl-denorms-are-zero for these GPUs alone. Elsewhere it would flush doubles too.
#if defined(CUPORT_NVIDIA) || defined(CUPORT_AMD)
#define ftz(x) (x)
#else
#define ftz(x) flush_subnormal(x)
#endif

//@ kernel_has_failed
// Whether any thread has failed an assert or trapped. To cost little, it looks in few rounds.
bool kernel_has_failed(__global const uchar* log, uint round_number) {
  const int failure = 2; // The word of the log's header.
  return round_number % 1024 == 0 && ((__global const volatile uint*)log)[failure] != 0;
}

//@ may_be_unset
// After a store to a place that it cannot tell, a compiler knows of no byte that it is unset.
// NVIDIA's takes an unset value for some number, as nvcc does.
void may_be_unset(void* variable) {
#ifndef __NV_CL_C_VERSION
  volatile int first = 0;
  ((char*)variable)[first] = 0;
#endif
}

//@ keep_shared
// Unless its address escapes, CPU drivers may optimise a __local variable as if it were private.
void keep_shared(volatile __local const void* variable) {
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_AMD)
  volatile ulong escaped = (ulong)variable;
#endif
}

//@ own_zero
// Intel's CPU runtime keeps one copy, for all work-items, of what they load from one address.
// A shift of the id would not do: that runtime takes it for a run of consecutive numbers.
int own_zero(void) {
#if defined(CUPORT_NVIDIA) || defined(CUPORT_AMD)
  return 0;
#else
  return get_local_id(0) >= get_local_size(0);
#endif
}

//@ external_functions
// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

//@ end_of_round
// PoCL mistakes a branch at the end of a loop with barriers for one that all work-items take.
// Its optimiser can bring that shape back, so it is off for the rest of the file.
#ifdef POCL_DEVICE_ADDRESS_BITS
#pragma clang optimize off
#endif
void end_of_round(void) {
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_AMD)
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
