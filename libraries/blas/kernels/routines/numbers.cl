// Real and complex arithmetic. DATA_TYPE is the cudaDataType of the arrays, and a Number is what
// they are computed in. Scalars and results may have any type of that precision.

#define R_32F 0
#define R_64F 1
#define R_16F 2
#define C_32F 4
#define C_64F 5
#define R_32I 10
#define R_16BF 14
#define IS_DOUBLE (DATA_TYPE == R_64F || DATA_TYPE == C_64F)
#define IS_COMPLEX (DATA_TYPE == C_32F || DATA_TYPE == C_64F)

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef double2 Pair;
#define AS_REAL as_double
#else
typedef float Real;
typedef float2 Pair;
#define AS_REAL(bits) as_float((uint)(bits))
#endif

#if IS_COMPLEX
typedef Pair Number;
INLINE Number number(Real real, Real imaginary) { return (Pair)(real, imaginary); }
INLINE Real real_part(Number x) { return x.x; }
INLINE Real imaginary_part(Number x) { return x.y; }
INLINE Number times(Number x, Number y) {
  return (Pair)(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);
}
// Smith's method, in which no square can overflow.
INLINE Number over(Number x, Number y) {
  if (fabs(y.x) < fabs(y.y)) x = (Pair)(x.y, -x.x), y = (Pair)(y.y, -y.x);
  const Real ratio = y.y / y.x;
  return (Pair)(x.x + x.y * ratio, x.y - x.x * ratio) / (y.x + y.y * ratio);
}
#else
typedef Real Number;
INLINE Number number(Real real, Real imaginary) { return real; }
INLINE Real real_part(Number x) { return x; }
INLINE Real imaginary_part(Number x) { return 0; }
INLINE Number times(Number x, Number y) { return x * y; }
INLINE Number over(Number x, Number y) { return x / y; }
#endif

INLINE bool is_zero(Number x) { return real_part(x) == 0 && imaginary_part(x) == 0; }
INLINE Number conjugate_if(bool wanted, Number x) {
  return number(real_part(x), wanted ? -imaginary_part(x) : imaginary_part(x));
}
// What BLAS compares and sums in place of the modulus.
INLINE Real size_of(Number x) { return fabs(real_part(x)) + fabs(imaginary_part(x)); }
// A real factor keeps an infinite part from spoiling the other.
INLINE Number scaled(Number factor, Number x) {
  return imaginary_part(factor) == 0 ? real_part(factor) * x : times(factor, x);
}

INLINE Number load_as(int type, __global const uchar* memory, long index) {
#if IS_COMPLEX
  if (type == DATA_TYPE) return ((__global const Pair*)memory)[index];
#elif !IS_DOUBLE
  if (type == R_16F) return vload_half(index, (__global const half*)memory);
  if (type == R_16BF) return as_float((uint)((__global const ushort*)memory)[index] << 16);
#endif
  return number(((__global const Real*)memory)[index], 0);
}

INLINE void store_as(int type, __global uchar* memory, long index, Number x) {
#if IS_COMPLEX
  if (type == DATA_TYPE)
    ((__global Pair*)memory)[index] = x;
  else
#elif !IS_DOUBLE
  const uint bits = as_uint(x);
  if (type == R_16F)
    vstore_half_rte(x, index, (__global half*)memory);
  else if (type == R_16BF)
    ((__global ushort*)memory)[index] = isnan(x) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  else
#endif
    ((__global Real*)memory)[index] = real_part(x);
}

// Of a matrix that stores all its elements as they are.
#define GET(name, place) load_as(DATA_TYPE, name, at(in_##name, place))
#define SET(name, place, x) store_as(DATA_TYPE, name, at(in_##name, place), x)

// Of any matrix.
INLINE Number element(READ(a), Place place) {
  const bool is_diagonal = place.row == place.column;
  if (is_diagonal && in_a.has_unit_diagonal) return number(1, 0);
  const bool is_mirrored = in_a.mirror && !stores(in_a, place);
  if (is_mirrored) place = (Place){place.column, place.row, place.batch};
  if (!stores(in_a, place)) return 0;
  const Number x = load_as(DATA_TYPE, a, bent_at(in_a, place));
  if (is_diagonal && in_a.mirror == HERMITIAN) return number(real_part(x), 0);
  return conjugate_if(in_a.is_conjugated != (is_mirrored && in_a.mirror == HERMITIAN), x);
}

INLINE void set_element(WRITTEN(a), Place place, Number x) {
  if (place.row == place.column && in_a.mirror == HERMITIAN) x = number(real_part(x), 0);
  if (stores(in_a, place)) store_as(DATA_TYPE, a, bent_at(in_a, place), x);
}

// With a negative type, the host has given the bits of its parts.
typedef struct {
  ulong real, imaginary;
  long offset;
  int type, is_conjugated;
} Scalar;

#define SCALAR(name) __global const uchar *name##_memory, const Scalar name##_given
#define VALUE_OF(name) value_of(name##_memory, name##_given)

INLINE Number value_of(SCALAR(x)) {
  return conjugate_if(x_given.is_conjugated,
                      x_given.type < 0 ? number(AS_REAL(x_given.real), AS_REAL(x_given.imaginary))
                                       : load_as(x_given.type, x_memory, x_given.offset));
}

// The largest work-group of these kernels.
#define MOST_ITEMS 256

// Joins the values of each `width` neighbouring items, and gives all of them the result.
#define DEFINE_JOIN(name, T, join)                                                                 \
  INLINE T name(__local T* shared, T mine, int width) {                                            \
    const int item = get_local_id(0), lane = item & (width - 1);                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    shared[item] = mine;                                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    for (int step = width / 2; step > 0; step /= 2) {                                              \
      if (lane < step) shared[item] = join(shared[item], shared[item + step]);                     \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
    }                                                                                              \
    return shared[item - lane];                                                                    \
  }

#define PLUS(x, y) ((x) + (y))

// The first of the best wins.
typedef struct {
  Real merit;
  long index;
} Candidate;

INLINE Candidate better(Candidate p, Candidate q) {
  const bool is_second = q.merit > p.merit || (q.merit == p.merit && q.index < p.index);
  return (Candidate){is_second ? q.merit : p.merit, is_second ? q.index : p.index};
}

// Blue's method for a norm that neither overflows nor underflows on the way: squares are summed in
// three ranges, the outer two scaled toward 1.
#if IS_DOUBLE
#define SMALL 0x1p-511
#define BIG 0x1p486
#define SCALE 0x1p537
#else
#define SMALL 0x1p-63f
#define BIG 0x1p46f
#define SCALE 0x1p80f
#endif

typedef struct {
  Real small, medium, big;
} Squares;

INLINE Squares square_of_part(Real x) {
  const Real size = fabs(x), near = size * (size < SMALL ? SCALE : size > BIG ? 1 / SCALE : 1);
  const Real square = near * near;
  return (Squares){size < SMALL ? square : 0, size < SMALL || size > BIG ? 0 : square,
                   size > BIG ? square : 0};
}

INLINE Squares add_squares(Squares p, Squares q) {
  return (Squares){p.small + q.small, p.medium + q.medium, p.big + q.big};
}

INLINE Squares square_of(Number x) {
  const Squares real = square_of_part(real_part(x));
  return IS_COMPLEX ? add_squares(real, square_of_part(imaginary_part(x))) : real;
}

INLINE Real root_of(Squares p) {
  const Real medium = sqrt(p.medium);
  if (isnan(medium) || (p.small == 0 && p.big == 0)) return medium;
  return hypot(sqrt(p.big) * SCALE, hypot(medium, sqrt(p.small) / SCALE));
}
