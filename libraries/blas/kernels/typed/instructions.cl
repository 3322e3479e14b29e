// The matrix instructions, each made to look alike. LANES work-items hold a block of 16 x 16 Sums,
// and in one step add to it the product of two Fragments: 16 lines by STEP_WORDS words of k.
//
//   line_of, word_in   Where in its 16 lines, and where along k, a lane's word `w` lies.
//   place_of           The row and the column of a lane's sum `e`.
//   multiply_pass      One of a step's PASSES. They depend on each other, so the caller puts the
//                      other blocks' work between them.
//
// An instruction only needs A and B to agree on the order of k. So on AMD's, a lane takes a run of
// k that one load brings, and each pass uses a piece of it.

// As typed/instruction.h numbers them. GENERATION tells the processors of each apart.
#define PLAIN 0
#define MMA 1
#define MFMA 2
#define WMMA 3

#if INSTRUCTION == MFMA
#define LANES 64
#define FRAGMENT_WORDS VECTOR_WORDS
#define STEP_WORDS (4 * VECTOR_WORDS)
#define PASSES (TYPE == FLOAT || (TYPE == INT8 && GENERATION < 940) ? 4 : 2)
#elif INSTRUCTION == WMMA
#define LANES 32
#define STEP_WORDS (TYPE == INT8 && GENERATION < 1200 ? 4 : 8)
#define FRAGMENT_WORDS (GENERATION < 1200 ? STEP_WORDS : 4)
#define PASSES (TYPE == INT8 && GENERATION >= 1200 ? 2 : 1)
#else
#define LANES 32
#define FRAGMENT_WORDS 4
#define STEP_WORDS (INSTRUCTION == MMA ? 8 : 1)
#define PASSES (INSTRUCTION == MMA ? 1 : PER_WORD)
#endif

#define SUMS (256 / LANES)
#if SUMS == 4
typedef Sum4 Block;
#define SPREAD_BLOCK vstore4
#else
typedef Sum8 Block;
#define SPREAD_BLOCK vstore8
#endif

typedef struct {
  Word at[FRAGMENT_WORDS];
} Fragment;

#if INSTRUCTION == PLAIN

// A lane has four rows and two columns. Only two words of B's fragment are used.
INLINE int line_of(uint lane, int w, bool is_b) {
  return is_b ? lane / 4 + w % 2 * 8 : lane % 4 + 4 * w;
}
INLINE int word_in(uint lane, int w, bool is_b) { return 0; }
INLINE int2 place_of(uint lane, int e) {
  return (int2)(line_of(lane, e % 4, false), line_of(lane, e / 4, true));
}

INLINE Block multiply_pass(Block sums, Fragment a, Fragment b, int pass) {
  const Sum4 rows = (Sum4)(value_of(a.at[0], pass), value_of(a.at[1], pass),
                           value_of(a.at[2], pass), value_of(a.at[3], pass));
  const Block columns = (Block)((Sum4)value_of(b.at[0], pass), (Sum4)value_of(b.at[1], pass));
  return PLUS(sums, (Block)(rows, rows) * columns, 8);
}

#elif INSTRUCTION == MMA

// B's fragment is two of mma.sync's, each in neighbouring registers.
INLINE int line_of(uint lane, int w, bool is_b) { return lane / 4 + (is_b ? w / 2 : w % 2) * 8; }
INLINE int word_in(uint lane, int w, bool is_b) { return lane % 4 + (is_b ? w % 2 : w / 2) * 4; }
INLINE int2 place_of(uint lane, int e) {
  return (int2)(lane / 4 + e / 2 % 2 * 8, lane % 4 * 2 + e % 2 + e / 4 * 8);
}

// Older processors make the largest shape out of smaller ones.
INLINE Sum4 multiply_half_block(Sum4 sums, Fragment a, Word b0, Word b1) {
  Sum c[4] = {sums.x, sums.y, sums.z, sums.w};
#if TYPE == HALF && GENERATION < 80
  mma_16x8x4(c, a.at[0], a.at[1], b0);
  mma_16x8x4(c, a.at[2], a.at[3], b1);
#elif (TYPE == INT8 && GENERATION < 80) || (TYPE == DOUBLE && GENERATION < 90)
  UNROLLED for (int w = 0; w < 4; ++w) mma_8x8x4(c + w % 2 * 2, a.at[w], w < 2 ? b0 : b1);
#else
  mma_16x8x8(c, a.at[0], a.at[1], a.at[2], a.at[3], b0, b1);
#endif
  return (Sum4)(c[0], c[1], c[2], c[3]);
}

INLINE Block multiply_pass(Block sums, Fragment a, Fragment b, int pass) {
  return (Block)(multiply_half_block(sums.lo, a, b.at[0], b.at[1]),
                 multiply_half_block(sums.hi, a, b.at[2], b.at[3]));
}

#else

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// On RDNA 3, both halves of a wave hold the whole fragment.
INLINE int line_of(uint lane, int w, bool is_b) { return lane % 16; }
INLINE int word_in(uint lane, int w, bool is_b) {
  return lane / 16 * FRAGMENT_WORDS % STEP_WORDS + w;
}
INLINE int2 place_of(uint lane, int e) {
  const bool are_rows_dealt = INSTRUCTION == MFMA ? TYPE == DOUBLE : GENERATION < 1200;
  return (int2)(are_rows_dealt ? e * (LANES / 16) + lane / 16 : lane / 16 * SUMS + e, lane % 16);
}

#define ONE_WORD(fragment) (fragment).at[pass]
#define TWO_WORDS(fragment) vload2(pass, (fragment).at)
#define FOUR_WORDS(fragment) vload4(0, (fragment).at)
#define EIGHT_WORDS(fragment) vload8(0, (fragment).at)
#define BY_MFMA(name, T, WORDS)                                                                    \
  __builtin_amdgcn_mfma_##name(as_##T(WORDS(a)), as_##T(WORDS(b)), sums, 0, 0, 0)
#define BY_WMMA(name, T, WORDS)                                                                    \
  __builtin_amdgcn_wmma_##name(as_##T(WORDS(a)), as_##T(WORDS(b)), sums)
#define BY_SIGNED_WMMA(name, T, WORDS)                                                             \
  __builtin_amdgcn_wmma_##name(true, as_##T(WORDS(a)), true, as_##T(WORDS(b)), sums, false)

INLINE Block multiply_pass(Block sums, Fragment a, Fragment b, int pass) {
#if INSTRUCTION == MFMA && TYPE == FLOAT
  return BY_MFMA(f32_16x16x4f32, float, ONE_WORD);
#elif INSTRUCTION == MFMA && TYPE == DOUBLE
  return BY_MFMA(f64_16x16x4f64, double, ONE_WORD);
#elif INSTRUCTION == MFMA && TYPE == HALF
  return BY_MFMA(f32_16x16x16f16, half4, TWO_WORDS);
#elif INSTRUCTION == MFMA && TYPE == BFLOAT16
  return BY_MFMA(f32_16x16x16bf16_1k, short4, TWO_WORDS);
#elif INSTRUCTION == MFMA && TYPE == TF32
  return BY_MFMA(f32_16x16x8_xf32, float2, TWO_WORDS);
#elif INSTRUCTION == MFMA && GENERATION < 940
  return BY_MFMA(i32_16x16x16i8, int, ONE_WORD);
#elif INSTRUCTION == MFMA
  return BY_MFMA(i32_16x16x32_i8, long, TWO_WORDS);
#elif GENERATION < 1200 && TYPE == HALF
  return BY_WMMA(f32_16x16x16_f16_w32, half16, EIGHT_WORDS);
#elif GENERATION < 1200 && TYPE == BFLOAT16
  return BY_WMMA(f32_16x16x16_bf16_w32, short16, EIGHT_WORDS);
#elif GENERATION < 1200
  return BY_SIGNED_WMMA(i32_16x16x16_iu8_w32, int4, FOUR_WORDS);
#elif TYPE == HALF
  return BY_WMMA(f32_16x16x16_f16_w32_gfx12, half8, FOUR_WORDS);
#elif TYPE == BFLOAT16
  return BY_WMMA(f32_16x16x16_bf16_w32_gfx12, short8, FOUR_WORDS);
#else
  return BY_SIGNED_WMMA(i32_16x16x16_iu8_w32_gfx12, int2, TWO_WORDS);
#endif
}

#endif

// The matrix units would cut a float's last bits off, which biases every sum toward zero.
INLINE uint rounded(uint word) {
#if TYPE == TF32 && INSTRUCTION == MMA
  return round_to_tf32(word);
#elif TYPE == TF32 && INSTRUCTION == MFMA
  return isnan(as_float(word)) ? 0x7fc00000u : (word + 0x1000u) & 0xffffe000u;
#else
  return word;
#endif
}
