// Nothing but matrix instructions, on operands that stay in registers: the most that they can do.

// With room for only one wave, AMD's compiler keeps sums of doubles in a second file of registers,
// and copies them there and back in each step.
#if INSTRUCTION == MFMA
#define RESIDENT __attribute__((amdgpu_waves_per_eu(2)))
#else
#define RESIDENT
#endif

// Each step adds products of ones to the sums, and `ones` is a word of them. The sums start as 0, 1,
// 2 and so on, so that no two instructions are alike. Each work-item writes the mean of its sums.
__kernel RESIDENT __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
repeat_products(int steps, ulong ones, __global float* means, long offset) {
  Fragment factors;
  UNROLLED for (int w = 0; w < FRAGMENT_WORDS; ++w) factors.at[w] = (Word)ones;
#if SUMS == 4
  const Block first = (Block)(0, 1, 2, 3);
#else
  const Block first = (Block)(0, 1, 2, 3, 4, 5, 6, 7);
#endif
  Block blocks[BLOCKS];
  UNROLLED for (int i = 0; i < BLOCKS; ++i) blocks[i] = first + (Sum)(i * SUMS);
  for (int step = 0; step < steps; ++step) {
    UNROLLED for (int pass = 0; pass < PASSES; ++pass) {
      UNROLLED for (int i = 0; i < BLOCKS; ++i)
        blocks[i] = multiply_pass(blocks[i], factors, factors, pass);
    }
  }
  Sum sums[BLOCKS * SUMS], total = 0;
  UNROLLED for (int i = 0; i < BLOCKS; ++i) SPREAD_BLOCK(blocks[i], i, sums);
  UNROLLED for (int i = 0; i < BLOCKS * SUMS; ++i) total += sums[i];
  means[offset + get_global_id(0)] = (float)total * (1.0f / (BLOCKS * SUMS));
}
