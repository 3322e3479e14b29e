// cuda::barrier: NVIDIA's mbarrier where there is one, and otherwise a counter.
//
// The counter's first word holds the arrivals that are still to come, under a top bit that flips
// with each phase. Its second word holds the arrivals that the next phase expects.

//@ BARRIER_IS_NATIVE_$S
#define BARRIER_IS_NATIVE_$S 0

//@ BARRIER_IS_NATIVE_local
#define BARRIER_IS_NATIVE_local (CUPORT_NVIDIA >= 80)

//@ barrier_init_$S
void barrier_init_$S(__$S ulong* state, uint expected) {
#if BARRIER_IS_NATIVE_$S
  __asm__ volatile("mbarrier.init.shared.b64 [%0], %1;" ::"l"((ulong)state), "r"(expected)
                   : "memory");
#else
  volatile __$S uint* words = (volatile __$S uint*)state;
  words[0] = words[1] = expected;
#endif
}

//@ barrier_arrive_$S
// Returns a token for the present phase.
ulong barrier_arrive_$S(__$S ulong* state, uint count) {
#if BARRIER_IS_NATIVE_$S
  ulong token;
  if (count > 1) {
    __asm__ volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], %2;"
                     : "=l"(token)
                     : "l"((ulong)state), "r"(count - 1)
                     : "memory");
  }
  __asm__ volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                   : "=l"(token)
                   : "l"((ulong)state)
                   : "memory");
  return token;
#else
  volatile __$S uint* words = (volatile __$S uint*)state;
  fence_block();
  const uint before = atomic_sub(words, count);
  if ((before & INT_MAX) == count) atomic_add(words, 0x80000000 | atomic_add(words + 1, 0));
  return before >> 31;
#endif
}

//@ barrier_drop_$S
void barrier_drop_$S(__$S ulong* state) {
#if BARRIER_IS_NATIVE_$S
  __asm__ volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"l"((ulong)state) : "memory");
#else
  atomic_dec((volatile __$S uint*)state + 1);
  barrier_arrive_$S(state, 1);
#endif
}

//@ BARRIER_TEST_NATIVE
#define BARRIER_TEST_NATIVE(form, kind, phase)                                                     \
  int passed;                                                                                      \
  __asm__ volatile("{ .reg .pred p; mbarrier.test_wait" form ".shared.b64 p, [%1], %2;"            \
                   "selp.b32 %0, 1, 0, p; }"                                                       \
                   : "=r"(passed)                                                                  \
                   : "l"((ulong)state), kind(phase)                                                \
                   : "memory");                                                                    \
  return passed

//@ barrier_passed_parity_$S
int barrier_passed_parity_$S(__$S ulong* state, int parity) {
#if BARRIER_IS_NATIVE_$S
  BARRIER_TEST_NATIVE(".parity", "r", parity);
#else
  const int passed = *(volatile __$S uint*)state >> 31 != parity;
  fence_block();
  return passed;
#endif
}

//@ barrier_passed_$S
int barrier_passed_$S(__$S ulong* state, ulong token) {
#if BARRIER_IS_NATIVE_$S
  BARRIER_TEST_NATIVE("", "l", token);
#else
  return barrier_passed_parity_$S(state, token);
#endif
}
