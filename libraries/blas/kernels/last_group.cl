// Finds which of some work-groups is the last to finish, so that it can read what the others
// stored. No group waits for another.
#if COUNTS

// OpenCL 1.2 promises no order between work-groups. A CPU's caches are coherent, and give it.
INLINE void fence_device(void) {
#if PTX
  __asm__ volatile("fence.acq_rel.gpu;" : : : "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

// The whole work-group calls it, after its stores. The counter is zero before the first of the
// `count` groups does, and again after the last.
INLINE bool is_last_of(int count, __global int* counter, __local int* flag) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    fence_device();
    *flag = atomic_inc(counter) == count - 1;
    if (*flag) {
      *counter = 0;
      fence_device();
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *flag;
}
#endif
