// The element types of the typed GEMM kernels. TYPE is that of A and B.
//
// Operands travel as bits, in Vectors of 16 bytes. A Word is 32 bits of neighbouring elements, or
// one double. Products are added up as Sums, and scaled as Reals.

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define LARGER(x, y) ((x) > (y) ? (x) : (y))

// As gemm/types.h numbers them.
#define FLOAT 0
#define DOUBLE 1
#define HALF 2
#define BFLOAT16 3
#define TF32 4
#define INT8 5
#define INT32 6

typedef uint4 Vector;

#if TYPE == DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ELEMENT_BYTES 8
#define WORD_BYTES 8
typedef ulong Element;
typedef ulong Word;
typedef double Real;
typedef double Sum;
typedef double4 Sum4;
typedef double8 Sum8;
#else
#define WORD_BYTES 4
typedef uint Word;
typedef float Real;
#if TYPE == INT8
#define ELEMENT_BYTES 1
typedef uchar Element;
typedef int Sum;
typedef int4 Sum4;
typedef int8 Sum8;
#else
#if TYPE == HALF || TYPE == BFLOAT16
#define ELEMENT_BYTES 2
typedef ushort Element;
#else
#define ELEMENT_BYTES 4
typedef uint Element;
#endif
typedef float Sum;
typedef float4 Sum4;
typedef float8 Sum8;
#endif
#endif

#define PER_WORD (WORD_BYTES / ELEMENT_BYTES)
#define PER_VECTOR (16 / ELEMENT_BYTES)
#define VECTOR_WORDS (16 / WORD_BYTES)

INLINE uint quarter_of(Vector vector, int i) {
  return i == 0 ? vector.x : i == 1 ? vector.y : i == 2 ? vector.z : vector.w;
}

INLINE Word word_of(Vector vector, int i) {
#if TYPE == DOUBLE
  return as_ulong(i == 0 ? vector.lo : vector.hi);
#else
  return quarter_of(vector, i);
#endif
}

// The value of a word's element `i`.
INLINE Sum value_of(Word word, int i) {
#if TYPE == DOUBLE
  return as_double(word);
#elif TYPE == INT8
  return as_char((uchar)(word >> 8 * i));
#elif TYPE == BFLOAT16
  return as_float(i == 0 ? word << 16 : word & 0xffff0000u);
#elif TYPE == HALF
  const ushort bits = word >> 16 * i;
  return vload_half(0, (const half*)&bits);
#else
  return as_float(word);
#endif
}

// Sums of integers wrap, which C leaves undefined for signed ones.
#if TYPE == INT8
#define PLUS(x, y, shape) as_int##shape(as_uint##shape(x) + as_uint##shape(y))
#else
#define PLUS(x, y, shape) ((x) + (y))
#endif

// A vector's worth of elements, of which only the first `count` are read and the rest are zero. If
// `is_wide`, the address is aligned, and all of the vector may be read if any may.
INLINE Vector load_vector(__global const Element* from, int count, bool is_wide) {
  if (is_wide) return count > 0 ? *(__global const Vector*)from : (Vector)0;
  Word words[VECTOR_WORDS] = {0};
  UNROLLED for (int i = 0; i < PER_VECTOR; ++i)
    if (i < count) words[i / PER_WORD] |= (Word)from[i] << i % PER_WORD * 8 * ELEMENT_BYTES;
#if TYPE == DOUBLE
  return as_uint4((ulong2)(words[0], words[1]));
#else
  return (Vector)(words[0], words[1], words[2], words[3]);
#endif
}
