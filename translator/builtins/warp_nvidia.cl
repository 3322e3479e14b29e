// Warp operations on NVIDIA's devices: the same instructions that nvcc emits.

//@ ptx_exit
void ptx_exit(void) { __asm__ volatile("exit;" ::: "memory"); }

//@ ptx_barrier_count
int ptx_barrier_count(int predicate) {
  __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; bar.red.popc.u32 %0, 0, p; }"
                   : "+r"(predicate)::"memory");
  return predicate;
}

//@ ptx_sync_warp
void ptx_sync_warp(uint mask) { __asm__ volatile("bar.warp.sync %0;" ::"r"(mask) : "memory"); }

//@ ptx_active_mask
uint ptx_active_mask(void) {
  uint mask;
  __asm__ volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

//@ ptx_ballot
// A voter that its own mask leaves out, as in a scan over the earlier lanes, traps on recent cards.
uint ptx_ballot(uint mask, int predicate) {
  uint votes, own, voters = mask;
  __asm__("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
  if (mask != ~0u && !(mask & own)) voters = ptx_active_mask();
  __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                   : "=r"(votes)
                   : "r"(predicate), "r"(voters));
  return votes & mask;
}

//@ ptx_match_any
uint ptx_match_any(uint mask, uint value) {
  uint equal = 0;
#if CUPORT_NVIDIA >= 70
  __asm__ volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(equal) : "r"(value), "r"(mask));
#else
  mask = ptx_ballot(mask, 1);
  for (uint lane = 0; lane < 32; ++lane)
    if (mask >> lane & 1) equal |= (uint)(ptx_shuffle(mask, value, lane, 32) == value) << lane;
#endif
  return equal;
}

//@ ptx_${name}
//| name         | mode | last_lane
//| shuffle      | idx  | 31
//| shuffle_up   | up   | 0
//| shuffle_down | down | 31
//| shuffle_xor  | bfly | 31
uint ptx_${name}(uint mask, uint value, uint lane, int width) {
  uint result;
  __asm__ volatile("shfl.sync.${mode}.b32 %0, %1, %2, %3, %4;"
                   : "=r"(result)
                   : "r"(value), "r"(lane), "r"((32 - width) << 8 | ${last_lane}), "r"(mask));
  return result;
}
