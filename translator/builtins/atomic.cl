// The atomic operations that OpenCL C 1.2 lacks, and memory fences.

//@ atom_add atom_xchg atom_cmpxchg
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

//@ atom_min atom_max atom_and atom_or atom_xor
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

//@ PTX_SPACE_global
#define PTX_SPACE_global "global"

//@ PTX_SPACE_local
#define PTX_SPACE_local "shared"

//@ atomic_add_float_$S
float atomic_add_float_$S(volatile __$S float* address, float value) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("atom." PTX_SPACE_$S ".add.f32 %0, [%1], %0;"
                   : "+f"(value)
                   : "l"((ulong)address)
                   : "memory");
  return value;
#else
  uint expected, seen = as_uint(*address);
  do {
    expected = seen;
    seen = atomic_cmpxchg((volatile __$S uint*)address, expected,
                          as_uint(add_float_rn(as_float(expected), value)));
  } while (seen != expected);
  return as_float(seen);
#endif
}

//@ atomic_add_double_$S
double atomic_add_double_$S(volatile __$S double* address, double value) {
#if CUPORT_NVIDIA >= 60
  __asm__ volatile("atom." PTX_SPACE_$S ".add.f64 %0, [%1], %0;"
                   : "+d"(value)
                   : "l"((ulong)address)
                   : "memory");
  return value;
#else
  ulong expected, seen = as_ulong(*address);
  do {
    expected = seen;
    seen = atom_cmpxchg((volatile __$S ulong*)address, expected,
                        as_ulong(add_double_rn(as_double(expected), value)));
  } while (seen != expected);
  return as_double(seen);
#endif
}

//@ atomic_inc_wrap_$S
// Counts up to `limit`, then starts again from zero.
uint atomic_inc_wrap_$S(volatile __$S uint* address, uint limit) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("atom." PTX_SPACE_$S ".inc.u32 %0, [%1], %0;"
                   : "+r"(limit)
                   : "l"((ulong)address)
                   : "memory");
  return limit;
#else
  uint expected, seen = *address;
  do {
    expected = seen;
    seen = atomic_cmpxchg(address, expected, expected >= limit ? 0 : expected + 1);
  } while (seen != expected);
  return seen;
#endif
}

//@ atomic_dec_wrap_$S
// Counts down to zero, then starts again from `limit`.
uint atomic_dec_wrap_$S(volatile __$S uint* address, uint limit) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("atom." PTX_SPACE_$S ".dec.u32 %0, [%1], %0;"
                   : "+r"(limit)
                   : "l"((ulong)address)
                   : "memory");
  return limit;
#else
  uint expected, seen = *address;
  do {
    expected = seen;
    seen = atomic_cmpxchg(address, expected,
                          expected == 0 || expected > limit ? limit : expected - 1);
  } while (seen != expected);
  return seen;
#endif
}

//@ atomic_cmpxchg_ushort_$S
// Swaps the 32-bit word that holds the value.
ushort atomic_cmpxchg_ushort_$S(volatile __$S ushort* address, ushort compare, ushort value) {
  const uint place = (size_t)address / 2 % 2, shift = 16 * place;
  volatile __$S uint* word = (volatile __$S uint*)(address - place);
  uint seen = *word;
  while ((ushort)(seen >> shift) == compare) {
    const uint expected = seen;
    seen = atomic_cmpxchg(word, expected, expected ^ (uint)(compare ^ value) << shift);
    if (seen == expected) break;
  }
  return seen >> shift;
}

//@ fence_block
void fence_block(void) { mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

//@ fence_device
// OpenCL C 1.2's own fence need not order anything between work-groups.
void fence_device(void) {
#if defined(CUPORT_NVIDIA)
  __asm__ volatile("membar.gl;" ::: "memory");
#elif defined(__AMDGCN__)
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
#elif defined(__clang__)
  __sync_synchronize();
#else
  fence_block();
#endif
}

//@ fence_system
void fence_system(void) {
#if defined(CUPORT_NVIDIA)
  __asm__ volatile("membar.sys;" ::: "memory");
#elif defined(__AMDGCN__)
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
#else
  fence_device();
#endif
}
