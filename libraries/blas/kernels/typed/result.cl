// What the typed kernels are told of a product, and how they turn a sum into an element of D:
//
//   D = activation(alpha * sum + beta * C + bias)
//
// The types of C, D and the bias are arguments and not build options, so that one build serves all.

// Steps count elements of the matrix's own type.
typedef struct {
  long offset, row_step, column_step, batch_step;
} Steps;

// As gemm/problem.h numbers them.
#define RELU 1
#define GELU 2
#define GELU_SLOPE 3 // Multiplies by the slope of GELU at the auxiliary matrix's element.

typedef struct {
  long a_offset, b_offset, a_stride, b_stride, lda, ldb;
  Steps c, d, bias, auxiliary;
  long parts_offset; // In Sums.
  // The bits of a Real, or of an int where D holds those. One whose type is not negative is
  // a place in the buffer of the same name.
  ulong alpha, beta;
  int m, n, k, batch;
  int tiles_m, tiles_n;
  int parts, part_k; // With several parts, each leaves its sums for the kernel `finish`.
  int output_type, bias_type, alpha_type, beta_type;
  int has_bias, keeps_input, activation; // The activation's input is kept in the auxiliary matrix.
  int is_wide_d;                         // Four rows from a multiple of four are an aligned vector.
} Product;

typedef struct {
  __global const void *c, *bias, *alpha, *beta;
  __global void *d, *auxiliary;
  __global Sum* parts;
} Memory;

// Every kernel's last parameters. Those that a product does not use are D again.
#define MEMORY_PARAMETERS                                                                          \
  __global const uchar *c, __global uchar *d, __global const uchar *bias,                          \
      __global uchar *auxiliary, __global Sum *parts, __global const uchar *alpha,                 \
      __global const uchar *beta
#define MEMORY {c, bias, alpha, beta, d, auxiliary, parts}

typedef struct {
  int batch, row, column;
} Place;

INLINE long index_of(Steps steps, Place place) {
  return steps.offset + place.batch * steps.batch_step + place.row * steps.row_step +
         place.column * steps.column_step;
}

#if TYPE == DOUBLE
typedef double4 Real4;
#define AS_REAL as_double
#define TO_REAL4(sums) (sums)

INLINE Real load_real(__global const void* matrix, int type, long at) {
  return ((__global const double*)matrix)[at];
}
#else
typedef float4 Real4;
#define AS_REAL(bits) as_float((uint)(bits))
#define TO_REAL4 convert_float4

INLINE Real load_real(__global const void* matrix, int type, long at) {
  if (type == HALF) return vload_half(at, (__global const half*)matrix);
  if (type == BFLOAT16) return as_float((uint)((__global const ushort*)matrix)[at] << 16);
  if (type == INT8) return ((__global const char*)matrix)[at];
  return ((__global const float*)matrix)[at];
}

INLINE ushort4 narrowed(float4 values, int type) {
#ifdef CUPORT_SM_90A
#define NARROW_PAIRS(to)                                                                           \
  __asm__("cvt.rn." to ".f32 %0, %3, %2; cvt.rn." to ".f32 %1, %5, %4;"                            \
          : "=&r"(first), "=r"(second)                                                             \
          : "f"(values.x), "f"(values.y), "f"(values.z), "f"(values.w))
  uint first, second;
  if (type == HALF)
    NARROW_PAIRS("f16x2");
  else
    NARROW_PAIRS("bf16x2");
  return as_ushort4((uint2)(first, second));
#else
  if (type == HALF) {
    ushort4 halves;
    vstore_half4_rte(values, 0, (half*)&halves);
    return halves;
  }
  const uint4 bits = as_uint4(values), rounded = bits + 0x7fffu + (bits >> 16 & 1u);
  return convert_ushort4(select(rounded >> 16, (uint4)0x7fffu, isnan(values)));
#endif
}
#endif

// The four rows that a work-item finishes are this far apart.
#ifndef ROW_GAP
#define ROW_GAP 1
#endif

// Rows past `count` repeat the last, so that nothing outside the matrix is read.
#define FOUR_ROWS(load, at, step, count)                                                           \
  (load(at), load(at + min(1, count - 1) * step), load(at + min(2, count - 1) * step),             \
   load(at + (count - 1) * step))

INLINE Real4 load_four(__global const void* matrix, int type, Steps steps, Place place, int count) {
  const long at = index_of(steps, place);
#define LOAD_REAL(index) load_real(matrix, type, index)
  return (Real4)FOUR_ROWS(LOAD_REAL, at, ROW_GAP * steps.row_step, count);
}

#define STORE_ROWS(T, matrix, at, step, count, is_wide, given)                                     \
  do {                                                                                             \
    __global T* const first = (__global T*)(matrix) + (at);                                        \
    const T##4 four = given;                                                                       \
    if ((is_wide) && (count) == 4) {                                                               \
      *(__global T##4 *)first = four;                                                              \
    } else {                                                                                       \
      first[0] = four.x;                                                                           \
      if ((count) > 1) first[step] = four.y;                                                       \
      if ((count) > 2) first[2 * (step)] = four.z;                                                 \
      if ((count) > 3) first[3 * (step)] = four.w;                                                 \
    }                                                                                              \
  } while (false)

INLINE void store_four(__global void* matrix, int type, Steps steps, Place place, int count,
                       bool is_wide, Real4 values) {
  const long at = index_of(steps, place), step = ROW_GAP * steps.row_step;
#if TYPE == DOUBLE
  STORE_ROWS(double, matrix, at, step, count, is_wide, values);
#else
  if (type == FLOAT)
    STORE_ROWS(float, matrix, at, step, count, is_wide, values);
  else if (TYPE == INT8)
    STORE_ROWS(char, matrix, at, step, count, is_wide, convert_char4_sat_rte(values));
  else
    STORE_ROWS(ushort, matrix, at, step, count, is_wide, narrowed(values, type));
#endif
}

INLINE Real4 activated(const Product p, Memory memory, Place place, int count, Real4 values) {
  if (p.activation == RELU) return select(values, (Real4)0, values < 0);
  if (TYPE == INT8) return values;
  const bool is_slope = p.activation == GELU_SLOPE;
  if (p.keeps_input)
    store_four(memory.auxiliary, p.output_type, p.auxiliary, place, count, false, values);
  const Real4 x =
      is_slope ? load_four(memory.auxiliary, p.output_type, p.auxiliary, place, count) : values;
  const Real4 gate = GELU_GATE(x);
  if (!is_slope) return x * gate;
  return values * (gate + x * gate * (1 - gate) * (GELU_LINEAR + 3 * GELU_CUBIC * x * x));
}

INLINE Real scale_of(__global const void* memory, int type, ulong given) {
  return type < 0 ? AS_REAL(given) : load_real(memory, type, given);
}

INLINE uint integer_scale_of(__global const void* memory, int type, ulong given) {
  return type < 0 ? given : ((__global const uint*)memory)[given];
}

// A term whose factor is zero is left out.
INLINE bool reads_c(const Product p, Memory memory) {
  if (TYPE == INT8 && p.output_type == INT32)
    return integer_scale_of(memory.beta, p.beta_type, p.beta) != 0;
  return scale_of(memory.beta, p.beta_type, p.beta) != 0;
}

// Integers of 32 bits come as the bits of floats.
INLINE Real4 load_c(const Product p, Memory memory, Place place, int count) {
  return load_four(memory.c, p.output_type, p.c, place, count);
}

// Finishes `count` rows, one to four, from `place` down. `c` is from load_c, if C is read at all.
INLINE void finish_with(const Product p, Memory memory, Place place, int count, Sum4 sums,
                        Real4 c) {
#if TYPE == INT8
  if (p.output_type == INT32) {
    const uint4 values = integer_scale_of(memory.alpha, p.alpha_type, p.alpha) * as_uint4(sums) +
                         integer_scale_of(memory.beta, p.beta_type, p.beta) * as_uint4(c);
    store_four(memory.d, FLOAT, p.d, place, count, p.is_wide_d, as_float4(values));
    return;
  }
#endif
  const Real alpha = scale_of(memory.alpha, p.alpha_type, p.alpha);
  const Real beta = scale_of(memory.beta, p.beta_type, p.beta);
  Real4 values = 0;
  if (alpha != 0 && p.parts != 0) values = alpha * TO_REAL4(sums);
  if (beta != 0) values += beta * c;
  if (p.has_bias) values += load_four(memory.bias, p.bias_type, p.bias, place, count);
  if (p.activation != 0) values = activated(p, memory, place, count, values);
  store_four(memory.d, p.output_type, p.d, place, count, p.is_wide_d, values);
}

INLINE void finish_four(const Product p, Memory memory, Place place, int count, Sum4 sums) {
  Real4 c = 0;
  if (reads_c(p, memory)) c = load_c(p, memory, place, count);
  finish_with(p, memory, place, count, sums, c);
}

// Each part's sums are a batch of matrices by columns, whose rows are padded to a multiple of four.
INLINE __global Sum* part_at(const Product p, Memory memory, int part, Place place) {
  const long column = ((long)part * p.batch + place.batch) * p.n + place.column;
  return memory.parts + p.parts_offset + column * ((p.m + 3L) / 4 * 4) + place.row;
}

// Takes the sums over one part of k, for up to `most` rows from `place` down.
INLINE void deliver(const Product p, Memory memory, int part, Place place, int most, Sum4 sums) {
  const int count = min(most, p.m - place.row);
  if (count <= 0 || place.column >= p.n) return;
  if (p.parts == 1)
    finish_four(p, memory, place, count, sums);
  else
    STORE_ROWS(Sum, part_at(p, memory, part, place), 0, 1, count, true, sums);
}

// A work-group's share of the product.
typedef struct {
  Place corner;
  int part, k_begin, k;
} Task;

// Tiles are numbered in bands of this many columns, so that groups which run together share
// operands.
#ifndef BAND
#define BAND 8
#endif

// Tasks are numbered by tile, then through the batch, and then by part.
INLINE Task task_at(const Product p, uint index, int tile_m, int tile_n) {
  const uint tiles_m = p.tiles_m, tiles = tiles_m * p.tiles_n;
  const uint tile = index % tiles, batch = index / tiles % p.batch, part = index / tiles / p.batch;
  const uint band = tile / (BAND * tiles_m), in_band = tile % (BAND * tiles_m);
  const uint width = min((uint)BAND, p.tiles_n - BAND * band);
  const int k_begin = part * p.part_k;
  const Task task = {{batch, in_band / width * tile_m, (BAND * band + in_band % width) * tile_n},
                     part,
                     k_begin,
                     min(p.k - k_begin, p.part_k)};
  return task;
}

INLINE Task task_of(const Product p, int tile_m, int tile_n) {
  return task_at(p, get_group_id(0), tile_m, tile_n);
}
