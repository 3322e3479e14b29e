// Barriers, warp operations, clocks and the ends of threads. See library.cuh.
#pragma once

CUPORT_BODY unsigned __cuport_lane() { return cuport_reference_self()->rank % 32; }
CUPORT_BODY unsigned char* __cuport_log() { return cuport_reference_self()->block->log; }
CUPORT_BODY bool __cuport_is_nvidia_since(int) { return false; }
CUPORT_BODY void __cuport_exit() { cuport_reference_exit(cuport_reference_self()); }
CUPORT_BODY void __cuport_yield() { cuport_reference_yield(cuport_reference_self()); }
CUPORT_BODY void __nanosleep(unsigned) { __threadfence_block(); }
CUPORT_BODY long long clock64() { return cuport_reference_clock(cuport_reference_self()); }
CUPORT_BODY long clock() { return clock64(); }

CUPORT_BODY int __syncthreads_count(int predicate) {
  return cuport_reference_barrier(nullptr, predicate, cuport_reference_self());
}
// __syncthreads is built into Clang, so compile/ptx/replace.cpp gives it its meaning.

CUPORT_BODY unsigned __activemask() {
  return cuport_reference_converge(0, cuport_reference_self());
}

#define CUPORT_EXCHANGE(kind, value, from)                                                         \
  cuport_reference_exchange(nullptr, cuport_abi::Exchange::kind, mask, value, from,                \
                            cuport_reference_self())
CUPORT_BODY void __syncwarp(unsigned mask) { CUPORT_EXCHANGE(Nothing, 0, 0); }
CUPORT_BODY unsigned __ballot_sync(unsigned mask, int predicate) {
  return CUPORT_EXCHANGE(Ballot, predicate, 0);
}
CUPORT_BODY unsigned __match_any_sync(unsigned mask, unsigned value) {
  return CUPORT_EXCHANGE(Match, value, 0);
}

// `first` and `last` bound the lane's group of `width`. The hardware sees five bits of `operand`. A
// lane whose source is not `allowed` keeps its own value.
#define CUPORT_SHUFFLE_FROM(name, Operand, source, allowed)                                        \
  CUPORT_BODY unsigned name(unsigned mask, unsigned value, Operand operand, int width) {           \
    const int lane = __cuport_lane(), step = operand & 31, group_bits = (32 - width) & 31;         \
    const int first = lane & group_bits, last = first | (31 & ~group_bits), from = source;         \
    return CUPORT_EXCHANGE(Shuffle, value, (allowed) ? from : lane);                               \
  }
CUPORT_SHUFFLE_FROM(__shfl_sync, int, first | (step & ~group_bits), from <= last)
CUPORT_SHUFFLE_FROM(__shfl_up_sync, unsigned, lane - step, from >= first)
CUPORT_SHUFFLE_FROM(__shfl_down_sync, unsigned, lane + step, from <= last)
CUPORT_SHUFFLE_FROM(__shfl_xor_sync, int, lane ^ step, from <= last)
#undef CUPORT_SHUFFLE_FROM
#undef CUPORT_EXCHANGE
