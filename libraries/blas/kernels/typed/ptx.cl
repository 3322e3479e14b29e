// NVIDIA's matrix instructions, each as a function of one lane's registers.
#if INSTRUCTION == 1

// The four 8 x 8 matrices of 16-bit elements whose rows the warp's lanes point to.
#define LOAD_MATRICES(modifier)                                                                    \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0, %1, %2, %3}, [%4];"  \
                   : "=r"(x), "=r"(y), "=r"(z), "=r"(w)                                            \
                   : "r"((uint)(size_t)row)                                                        \
                   : "memory")

INLINE uint4 load_matrices(__local const Vector* row, bool transposed) {
  uint x, y, z, w;
  if (transposed)
    LOAD_MATRICES(".trans");
  else
    LOAD_MATRICES("");
  return (uint4)(x, y, z, w);
}

INLINE uint round_to_tf32(uint bits) {
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(as_float(bits)));
  return bits;
}

// The instructions, by their rows, their columns and the words that they take along k.
#if TYPE == DOUBLE
#define MMA_16X8X8 "m16n8k8.row.col.f64.f64.f64.f64"
#define MMA_8X8X4 "m8n8k4.row.col.f64.f64.f64.f64"
#define SUM(value) "+d"(value)
#define WORD(bits) "d"(as_double(bits))
#elif TYPE == INT8
#define MMA_16X8X8 "m16n8k32.row.col.s32.s8.s8.s32"
#define MMA_8X8X4 "m8n8k16.row.col.s32.s8.s8.s32"
#define SUM(value) "+r"(value)
#define WORD(bits) "r"(bits)
#else
#if TYPE == HALF
#define MMA_16X8X8 "m16n8k16.row.col.f32.f16.f16.f32"
#define MMA_16X8X4 "m16n8k8.row.col.f32.f16.f16.f32"
#elif TYPE == BFLOAT16
#define MMA_16X8X8 "m16n8k16.row.col.f32.bf16.bf16.f32"
#else
#define MMA_16X8X8 "m16n8k8.row.col.f32.tf32.tf32.f32"
#endif
#define SUM(value) "+f"(value)
#define WORD(bits) "r"(bits)
#endif

// Without `volatile` the compiler moves products across the barrier whose wait they are to hide.
INLINE void mma_16x8x8(Sum c[4], Word a0, Word a1, Word a2, Word a3, Word b0, Word b1) {
  __asm__ volatile("mma.sync.aligned." MMA_16X8X8
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : SUM(c[0]), SUM(c[1]), SUM(c[2]), SUM(c[3])
                   : WORD(a0), WORD(a1), WORD(a2), WORD(a3), WORD(b0), WORD(b1));
}

#ifdef MMA_16X8X4
INLINE void mma_16x8x4(Sum c[4], Word a0, Word a1, Word b) {
  __asm__("mma.sync.aligned." MMA_16X8X4 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
          : SUM(c[0]), SUM(c[1]), SUM(c[2]), SUM(c[3])
          : WORD(a0), WORD(a1), WORD(b));
}
#endif

#ifdef MMA_8X8X4
INLINE void mma_8x8x4(Sum c[2], Word a, Word b) {
  __asm__("mma.sync.aligned." MMA_8X8X4 " {%0, %1}, {%2}, {%3}, {%0, %1};"
          : SUM(c[0]), SUM(c[1])
          : WORD(a), WORD(b));
}
#endif

#endif
