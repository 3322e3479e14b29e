// Copies from global to local memory that bypass the registers: NVIDIA's cp.async, which needs
// compute capability 8.0.
#if ASYNC

// The 32-bit address by which PTX knows a place in local memory.
static inline uint local_address(__local const void* place) { return (uint)(size_t)place; }

#define START_COPY(cache, bytes)                                                                   \
  __asm__ volatile("{ .reg .pred go, zero; setp.ne.b32 go, %2, 0; setp.eq.b32 zero, %3, 0;"        \
                   "  @go cp.async." cache ".shared.global.L2::128B [%0], [%1], " bytes            \
                   ", zero; }"                                                                     \
                   :                                                                               \
                   : "r"(to), "l"(from), "r"((int)wanted), "r"((int)valid))

// If `wanted`, starts to copy `count` (1 or 4) floats. Where `valid` is false it stores zeros.
static inline void start_copy(uint to, __global const void* from, int count, bool wanted,
                              bool valid) {
  if (count == 4)
    START_COPY("cg", "16");
  else
    START_COPY("ca", "4");
}

// Makes a group of the copies started since the last group.
static inline void commit_copies(void) { __asm__ volatile("cp.async.commit_group;"); }

// Waits until at most `pending` of this work-item's groups are unfinished.
#define WAIT_FOR_COPIES(pending)                                                                   \
  __asm__ volatile("cp.async.wait_group %0;" : : "n"(pending) : "memory")
#endif
