// The C-like form of a barrier in shared memory, at which threads arrive first and wait later.
#pragma once

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

__host__ __device__ inline uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }

#define CUPORT_AT(barrier) "r"((uint32_t)__cvta_generic_to_shared(barrier))

__device__ inline void __mbarrier_init(__mbarrier_t* barrier, uint32_t expected) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;"
               :
               : CUPORT_AT(barrier), "r"(expected)
               : "memory");
}
__device__ inline void __mbarrier_inval(__mbarrier_t* barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" : : CUPORT_AT(barrier) : "memory");
}

// Each returns a token for the present phase.
#define CUPORT_ARRIVAL(name, instruction)                                                          \
  __device__ inline __mbarrier_token_t name(__mbarrier_t* barrier) {                               \
    __mbarrier_token_t token;                                                                      \
    asm volatile(instruction ".shared.b64 %0, [%1];"                                               \
                 : "=l"(token)                                                                     \
                 : CUPORT_AT(barrier)                                                              \
                 : "memory");                                                                      \
    return token;                                                                                  \
  }
CUPORT_ARRIVAL(__mbarrier_arrive, "mbarrier.arrive")
CUPORT_ARRIVAL(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")

// Each says whether that phase has ended. A timed wait may give up at once.
#define CUPORT_PHASE_TEST(suffix, modifier, Phase, operand)                                        \
  __device__ inline bool __mbarrier_test_wait##suffix(__mbarrier_t* barrier, Phase phase) {        \
    uint32_t has_ended;                                                                            \
    asm volatile("{ .reg .pred p; mbarrier.test_wait" modifier ".shared.b64 p, [%1], %2;"          \
                 "selp.b32 %0, 1, 0, p; }"                                                         \
                 : "=r"(has_ended)                                                                 \
                 : CUPORT_AT(barrier), operand                                                     \
                 : "memory");                                                                      \
    return has_ended;                                                                              \
  }                                                                                                \
  __device__ inline bool __mbarrier_try_wait##suffix(__mbarrier_t* barrier, Phase phase,           \
                                                     uint32_t /*nanoseconds*/) {                   \
    return __mbarrier_test_wait##suffix(barrier, phase);                                           \
  }
CUPORT_PHASE_TEST(, "", __mbarrier_token_t, "l"(phase))
CUPORT_PHASE_TEST(_parity, ".parity", bool, "r"((uint32_t)phase))

#undef CUPORT_PHASE_TEST
#undef CUPORT_ARRIVAL
#undef CUPORT_AT
