// The atomic operations that OpenCL C 1.2 lacks, and memory fences.

//@ atom_add atom_xchg atom_cmpxchg
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

//@ atom_min atom_max atom_and atom_or atom_xor
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

//@ PTX_SPACE_global
#define PTX_SPACE_global "global"

//@ PTX_SPACE_local
#define PTX_SPACE_local "shared"

//@ AMD_ADDS_global AMD_ADDS_local
// Whether an instruction for floating-point atomics in global memory may be used. In memory that
// the host shares it would do nothing, so the runtime says when a launch reaches none.
#define AMD_ADDS_local(builtin) 0
#if defined(__AMDGCN__) && defined(CUPORT_COARSE_MEMORY)
#define AMD_ADDS_global(builtin) __has_builtin(builtin)
#else
#define AMD_ADDS_global(builtin) 0
#endif

//@ AMD_HAS
#ifdef __AMDGCN__
#define AMD_HAS(builtin) __has_builtin(builtin)
#else
#define AMD_HAS(builtin) 0
#endif

//@ atomic_add_${T}_$S
//| T      | Bits  | swap           | ptx | reg | if_native
//| float  | uint  | atomic_cmpxchg | f32 | f   | ifdef CUPORT_NVIDIA
//| double | ulong | atom_cmpxchg   | f64 | d   | if CUPORT_NVIDIA >= 60
${T} atomic_add_${T}_$S(volatile __$S ${T}* address, ${T} value) {
#${if_native}
  __asm__ volatile("atom." PTX_SPACE_$S ".add.${ptx} %0, [%1], %0;"
                   : "+${reg}"(value)
                   : "l"((ulong)address)
                   : "memory");
  return value;
#elif AMD_ADDS_$S(__builtin_amdgcn_global_atomic_fadd_${ptx})
  return __builtin_amdgcn_global_atomic_fadd_${ptx}((__$S ${T}*)address, value);
#elif AMD_HAS(__scoped_atomic_fetch_add)
  return __scoped_atomic_fetch_add((__$S ${T}*)address, value, __ATOMIC_RELAXED,
                                   __MEMORY_SCOPE_DEVICE);
#else
  ${Bits} expected, seen = as_${Bits}(*address);
  do {
    expected = seen;
    seen = ${swap}((volatile __$S ${Bits}*)address, expected,
                          as_${Bits}(add_${T}_rn(as_${T}(expected), value)));
  } while (seen != expected);
  return as_${T}(seen);
#endif
}

//@ atomic_${step}_wrap_$S
//| step | towards       | from    | next
//| inc  | up to `limit` | zero    | expected >= limit ? 0 : expected + 1
//| dec  | down to zero  | `limit` | expected == 0 || expected > limit ? limit : expected - 1
// Counts ${towards}, then starts again from ${from}.
uint atomic_${step}_wrap_$S(volatile __$S uint* address, uint limit) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("atom." PTX_SPACE_$S ".${step}.u32 %0, [%1], %0;"
                   : "+r"(limit)
                   : "l"((ulong)address)
                   : "memory");
  return limit;
#elif AMD_HAS(__builtin_amdgcn_atomic_${step}32)
  return __builtin_amdgcn_atomic_${step}32(address, limit, __ATOMIC_RELAXED, "agent");
#else
  uint expected, seen = *address;
  do {
    expected = seen;
    seen = atomic_cmpxchg(address, expected,
                          ${next});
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

//@ system_scope_$S
#define system_scope_$S(name) name

//@ system_scope_global
// Names the form of an atomic that is also atomic towards the host. On a CPU the plain one is.
#if CUPORT_NVIDIA >= 60 || defined(__AMDGCN__)
#define system_scope_global(name) system_##name
#define SYSTEM_FUNCTION(name, T) \
  static T __attribute__((overloadable)) name(volatile __global T* address, T value)
#define SYSTEM_COMPARING(name, T) \
  static T __attribute__((overloadable)) name(volatile __global T* address, T compare, T value)
#ifdef CUPORT_NVIDIA
#define SYSTEM_SWAP(name, T, type, reg)                                                   \
  SYSTEM_COMPARING(name, T) {                                                             \
    __asm__ volatile("atom.sys.global.cas." type " %0, [%1], %2, %0;"                     \
                     : "+" reg(value) : "l"((ulong)address), reg(compare) : "memory");    \
    return value;                                                                         \
  }
#define SYSTEM_UPDATE(name, T, Bits, instruction, reg, result)                            \
  SYSTEM_FUNCTION(name, T) {                                                              \
    __asm__ volatile("atom.sys.global." instruction " %0, [%1], %0;"                      \
                     : "+" reg(value) : "l"((ulong)address) : "memory");                  \
    return value;                                                                         \
  }
#else
#define SYSTEM_SWAP(name, T, type, reg) \
  SYSTEM_COMPARING(name, T) { return __sync_val_compare_and_swap(address, compare, value); }
#define SYSTEM_UPDATE(name, T, Bits, instruction, reg, result)                            \
  SYSTEM_FUNCTION(name, T) {                                                              \
    for (;;) {                                                                            \
      const T old = *address;                                                             \
      if (__sync_bool_compare_and_swap((volatile __global Bits*)address, as_##Bits(old),  \
                                       as_##Bits((T)(result))))                           \
        return old;                                                                       \
    }                                                                                     \
  }
#endif
#define SYSTEM_INTEGER(prefix, T, Bits, sign, size, reg)                                  \
  SYSTEM_SWAP(prefix##cmpxchg, T, "b" size, reg)                                          \
  SYSTEM_UPDATE(prefix##xchg, T, Bits, "exch.b" size, reg, value)                         \
  SYSTEM_UPDATE(prefix##add, T, Bits, "add.u" size, reg, (Bits)old + value)               \
  SYSTEM_UPDATE(prefix##min, T, Bits, "min." sign size, reg, min(old, value))             \
  SYSTEM_UPDATE(prefix##max, T, Bits, "max." sign size, reg, max(old, value))             \
  SYSTEM_UPDATE(prefix##and, T, Bits, "and.b" size, reg, old & value)                     \
  SYSTEM_UPDATE(prefix##or, T, Bits, "or.b" size, reg, old | value)                       \
  SYSTEM_UPDATE(prefix##xor, T, Bits, "xor.b" size, reg, old ^ value)                     \
  SYSTEM_FUNCTION(prefix##sub, T) { return prefix##add(address, (T)-(Bits)value); }
SYSTEM_INTEGER(system_atomic_, int, uint, "s", "32", "r")
SYSTEM_INTEGER(system_atomic_, uint, uint, "u", "32", "r")
SYSTEM_INTEGER(system_atom_, long, ulong, "s", "64", "l")
SYSTEM_INTEGER(system_atom_, ulong, ulong, "u", "64", "l")
SYSTEM_UPDATE(system_atomic_xchg, float, uint, "exch.b32", "f", value)
SYSTEM_UPDATE(system_atomic_add_float_global, float, uint, "add.f32", "f", old + value)
SYSTEM_UPDATE(system_atomic_add_double_global, double, ulong, "add.f64", "d", old + value)
SYSTEM_UPDATE(system_atomic_inc_wrap_global, uint, uint, "inc.u32", "r", old >= value ? 0 : old + 1)
SYSTEM_UPDATE(system_atomic_dec_wrap_global, uint, uint, "dec.u32", "r",
              old == 0 || old > value ? value : old - 1)
#if CUPORT_NVIDIA >= 70 || defined(__AMDGCN__)
SYSTEM_SWAP(system_atomic_cmpxchg_ushort_global, ushort, "b16", "h")
#endif
#else
#define system_scope_global(name) name
#endif

//@ note_wait
// Counts the rounds of a loop that only waits. On a CPU, cuport's runtime passes the address of a
// board as the global offset, and stops the program if all running blocks stay on it for good.
uint note_wait(uint spins, uint line, bool awaits_own_store) {
#ifdef CUPORT_WATCHED
  if (++spins % 64 != 0) return spins;
  volatile __global uint* board = (volatile __global uint*)get_global_offset(2);
  if (spins == 64) board[0] = 1;
  board[1] = line;
  board[2] = awaits_own_store;
  const uint block = 1 + get_group_id(0) +
                     get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
  for (uint probe = 0; probe < 1024; ++probe) {
    const uint held = atomic_cmpxchg(board + 3 + (block + probe) % 1024, 0, block);
    if (held == 0 || held == block) break;
  }
  return 64;
#else
  return spins;
#endif
}

//@ note_progress
// Tells the same board that a block is not stalled, although some of its threads may be waiting.
void note_progress(void) {
#ifdef CUPORT_WATCHED
  volatile __global uint* board = (volatile __global uint*)get_global_offset(2);
  if (board[0] == 0) board[0] = 1;
#endif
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
