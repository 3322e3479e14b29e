// Copies from global to local memory that bypass the registers: NVIDIA's cp.async, which needs
// compute capability 8.0.
#if ASYNC

// The 32-bit address by which PTX knows a place in local memory.
static inline uint local_address(__local const void* place) { return (uint)(size_t)place; }

// Starts to copy `count` (1 or 4) floats. Where `valid` is false it reads nothing and stores zeros.
static inline void start_copy(uint to, __global const void* from, int count, bool valid) {
  if (count == 4)
    __asm__ volatile("{ .reg .pred skip; setp.eq.b32 skip, %2, 0;"
                 "  cp.async.cg.shared.global.L2::128B [%0], [%1], 16, skip; }" ::"r"(to),
                 "l"(from), "r"((int)valid));
  else
    __asm__ volatile("{ .reg .pred skip; setp.eq.b32 skip, %2, 0;"
                 "  cp.async.ca.shared.global.L2::128B [%0], [%1], 4, skip; }" ::"r"(to),
                 "l"(from), "r"((int)valid));
}

// Makes a group of the copies started since the last group.
static inline void commit_copies(void) { __asm__ volatile("cp.async.commit_group;"); }

// Waits until at most `pending` of this work-item's groups are unfinished.
#define WAIT_FOR_COPIES(pending) __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")
#endif
