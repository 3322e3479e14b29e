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
  return __nvvm_read_ptx_sreg_laneid();
#else
  return thread_in_block() % 32;
#endif
}

//@ product_${T}
//| T
//| float
//| double
// Written as a call, so that NVIDIA's compiler fuses the same product of a sum as nvcc does.
${T} product_${T}(${T} a, ${T} b) { return a * b; }

//@ shift_${way}_${T}
//| way   | T     | instruction | reg | portable
//| left  | uint  | shl.b32     | r   | count < 32 ? value << count : 0
//| right | uint  | shr.u32     | r   | count < 32 ? value >> count : 0
//| right | int   | shr.s32     | r   | value >> min(count, 31u)
//| left  | ulong | shl.b64     | l   | count < 64 ? value << count : 0
//| right | ulong | shr.u64     | l   | count < 64 ? value >> count : 0
//| right | long  | shr.s64     | l   | value >> min(count, 63u)
// CUDA clamps the count of a shift, where OpenCL wraps it.
${T} shift_${way}_${T}(${T} value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("${instruction} %0, %0, %1;" : "+${reg}"(value) : "r"(count));
  return value;
#else
  return ${portable};
#endif
}

//@ power_of_two_${T}
//| T     | bits
//| uint  | 32
//| ulong | 64
// Often a loop's bound, and NVIDIA's compiler unrolls no loop whose bound comes from assembly text.
${T} power_of_two_${T}(uint exponent) { return exponent < ${bits} ? (${T})1 << exponent : 0; }

//@ quotient_${T} remainder_${T} as_dividend_${T}
//| T     | bits
//| int   | 32
//| uint  | 32
//| long  | 64
//| ulong | 64
// AMD's compiler divides in too few bits if it sees that the operands start with many ones.
${T} as_dividend_${T}(${T} value, ${T} divisor) {
#ifdef __AMDGCN__
  const ulong both = value | divisor;
  const bool is_safe =
      __builtin_constant_p(divisor) ? ${bits} == 32 || both <= UINT_MAX : both <= INT_MAX;
  // The address of an instruction is even, which the compiler does not know.
  if (!__builtin_constant_p(is_safe) || !is_safe)
    value ^= (${T})__builtin_amdgcn_s_getpc() << (${bits} - 1);
#endif
  return value;
}
${T} quotient_${T}(${T} a, ${T} b) { return as_dividend_${T}(a, b) / b; }
${T} remainder_${T}(${T} a, ${T} b) { return as_dividend_${T}(a, b) % b; }

//@ ${From}_to_${To}
//| From   | To    | ptx     | in | out | low      | high    | max       | otherwise
//| float  | int   | s32.f32 | f  | r   | -0x1p31f | 0x1p31f | INT_MAX   | value == value ? INT_MIN : 0
//| float  | uint  | u32.f32 | f  | r   | 0        | 0x1p32f | UINT_MAX  | 0
//| float  | long  | s64.f32 | f  | l   | -0x1p63f | 0x1p63f | LONG_MAX  | LONG_MIN
//| float  | ulong | u64.f32 | f  | l   | 0        | 0x1p64f | ULONG_MAX | value == value ? 0 : 1UL << 63
//| double | int   | s32.f64 | d  | r   | -0x1p31  | 0x1p31  | INT_MAX   | INT_MIN
//| double | uint  | u32.f64 | d  | r   | 0        | 0x1p32  | UINT_MAX  | value == value ? 0 : 1u << 31
//| double | long  | s64.f64 | d  | l   | -0x1p63  | 0x1p63  | LONG_MAX  | LONG_MIN
//| double | ulong | u64.f64 | d  | l   | 0        | 0x1p64  | ULONG_MAX | value == value ? 0 : 1UL << 63
// Saturates, as CUDA's conversions do.
${To} ${From}_to_${To}(${From} value) {
#ifdef CUPORT_NVIDIA
  ${To} result;
  __asm__("cvt.rzi.${ptx} %0, %1;" : "=${out}"(result) : "${in}"(value));
  return result;
#else
#ifdef __AMDGCN__
  // The instructions for 32 bits saturate, and give 0 for NaN. The operand is hidden from the
  // compiler, to which one that is out of range is undefined.
  if (sizeof(${To}) == 4 && !__builtin_constant_p(value)) {
    __asm__("" : "+v"(value));
    return sizeof(${From}) == 4 || value == value ? (${To})value : 1u << 31;
  }
#endif
  if (value >= ${high}) return ${max};
  return value > ${low} ? (${To})value : ${otherwise};
#endif
}

//@ float_to_${To}_${way}
//| To   | way | whole
//| int  | rte | rint
//| int  | rtz | +
//| int  | rtp | ceil
//| int  | rtn | floor
//| uint | rte | rint
//| uint | rtz | +
//| uint | rtp | ceil
//| uint | rtn | floor
${To} float_to_${To}_${way}(float value) {
#ifdef __AMDGCN__
  return float_to_${To}(${whole}(value));
#else
  return convert_${To}_sat_${way}(value);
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

//@ clear_unset
// NVIDIA's compiler needs no value here, and keeps two structs in memory if both are cleared and
// one is then assigned to the other.
#ifdef __NV_CL_C_VERSION
#define clear_unset(variable) ((void)0)
#else
#define clear_unset(variable) ((void)(*(variable) = (__typeof__(*(variable))){0}))
#endif

//@ keep_private
void keep_private(const volatile void* variable) { volatile ulong escaped = (ulong)variable; }

//@ kept_address
// PoCL does not see that work-items may change a variable through a stored pointer, and shares it.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define kept_address(address) (keep_private(address), address)
#else
#define kept_address(address) (address)
#endif

//@ repeated_address
// Intel's CPU runtime loses track of a __local variable that one call names twice.
#define repeated_address(address) ((address) + own_zero())

//@ cuda_noinline
// Other drivers inline all that they can, and are least tested on real calls.
#ifdef CUPORT_NVIDIA
#define cuda_noinline __attribute__((noinline))
#else
#define cuda_noinline
#endif

//@ keep_shared
// Unless its address escapes, CPU drivers may optimise a __local variable as if it were private.
void keep_shared(volatile __local const void* variable) {
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_AMD)
  volatile ulong escaped = (ulong)variable;
#endif
}

//@ shared_with_other_threads
// Unless a restrict pointer escapes, a compiler may assume that barriers leave its memory alone.
void shared_with_other_threads(volatile __global const void* memory) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("" : : "l"(memory));
#elif defined(__AMDGCN__)
  __asm__ volatile("" : : "v"(memory));
#else
  volatile ulong escaped = (ulong)memory;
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
