// axpy and dot of real vectors that are dense, and aligned for loads of 16 bytes. The source is
// short and has every type, so that a handle can build it for any call.

// An operand is an address, or an offset in bytes into a buffer of its own.
#if BY_ADDRESS
#define BUFFER(name)
#define OPERAND(Type, name) ((__global Type*)given.name)
#else
#define BUFFER(name) , __global char* name##_buffer
#define OPERAND(Type, name) ((__global Type*)(name##_buffer + given.name))
#endif

// With a negative `scalar`, the host has given alpha. An item has one pack.
#define DEFINE_AXPY(Real, Pack)                                                                    \
  typedef struct {                                                                                 \
    long n, scalar, x, y;                                                                          \
    Real alpha;                                                                                    \
  } Axpy_##Real;                                                                                   \
  __kernel void axpy_##Real(const Axpy_##Real given BUFFER(scalar) BUFFER(x) BUFFER(y)) {          \
    const Real alpha = given.scalar < 0 ? given.alpha : *OPERAND(Real, scalar);                    \
    const long i = get_global_id(0), width = sizeof(Pack) / sizeof(Real);                          \
    if (alpha == 0) return;                                                                        \
    if ((i + 1) * width <= given.n)                                                                \
      OPERAND(Pack, y)[i] += alpha * OPERAND(Pack, x)[i];                                          \
    else                                                                                           \
      for (long k = i * width; k < given.n; ++k)                                                   \
        OPERAND(Real, y)[k] += alpha * OPERAND(Real, x)[k];                                        \
  }

typedef struct {
  long n, x, y;
  long result; // Negative if the host adds up the sums of the work-groups.
  long host;   // Unless it is zero, an address in the host's memory that stands for `sums`.
  long share;  // The packs of a work-group. Zero in a second launch, which only adds up the sums.
  long groups; // Of the first launch.
} Dot;

// For each type: the products of two packs, an element, and a store that rounds to the nearest.
#define PRODUCTS_float(x, y) (as_float4(x) * as_float4(y))
#define PRODUCTS_double(x, y) (as_double2(x) * as_double2(y))
#define LOAD_float(memory, k) ((__global const float*)(memory))[k]
#define LOAD_double(memory, k) ((__global const double*)(memory))[k]
#define STORE_float(memory, x) (*(__global float*)(memory) = x)
#define STORE_double(memory, x) (*(__global double*)(memory) = x)
#define LOAD_half(memory, k) vload_half(k, (__global const half*)(memory))
#define STORE_half(memory, x) vstore_half_rte(x, 0, (__global half*)(memory))
#define LOAD_bfloat16(memory, k) as_float((uint)((__global const ushort*)(memory))[k] << 16)

INLINE float4 PRODUCTS_half(uint4 x, uint4 y) {
  const float8 all = vload_half8(0, (const half*)&x) * vload_half8(0, (const half*)&y);
  return all.lo + all.hi;
}
INLINE float4 PRODUCTS_bfloat16(uint4 x, uint4 y) {
  return as_float4(x << 16) * as_float4(y << 16) +
         as_float4(x & 0xffff0000u) * as_float4(y & 0xffff0000u);
}
INLINE void STORE_bfloat16(__global char* memory, float x) {
  const uint bits = as_uint(x);
  *(__global ushort*)memory = isnan(x) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#if !COUNTS
#define is_last_of(count, counter, flag) false
#endif

// Leaves the sum of every item's `value` in shared[0].
#define ADD_UP(value)                                                                              \
  shared[item] = value;                                                                            \
  for (int step = items / 2; step > 0; step /= 2) {                                                \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (item < step) shared[item] += shared[item + step];                                          \
  }

#define DEFINE_DOT(type, width, Real, Reals, sum_of_reals)                                         \
  __kernel void dot_##type(const Dot given, __global Real* sums,                                   \
                           __global int* counter BUFFER(x) BUFFER(y) BUFFER(result)) {             \
    __local Real shared[256];                                                                      \
    __local int flag;                                                                              \
    const int item = get_local_id(0), items = get_local_size(0);                                   \
    const long packs = given.share == 0 ? 0 : given.n / width;                                     \
    const long first = get_group_id(0) * given.share, end = min(first + given.share, packs);       \
    __global const uint4 *x = OPERAND(uint4, x), *y = OPERAND(uint4, y);                           \
    Reals sum = 0;                                                                                 \
    long i = first + item;                                                                         \
    for (; i + 3 * items < end; i += 4 * items)                                                    \
      sum += (PRODUCTS_##type(x[i], y[i]) + PRODUCTS_##type(x[i + items], y[i + items])) +         \
             (PRODUCTS_##type(x[i + 2 * items], y[i + 2 * items]) +                                \
              PRODUCTS_##type(x[i + 3 * items], y[i + 3 * items]));                                \
    for (; i < end; i += items) sum += PRODUCTS_##type(x[i], y[i]);                                \
    for (long k = packs * width; k < given.n && given.share != 0 && get_global_id(0) == 0; ++k)    \
      sum.x += LOAD_##type(x, k) * LOAD_##type(y, k);                                              \
    ADD_UP(sum_of_reals)                                                                           \
    if (BY_ADDRESS && given.host) sums = (__global Real*)given.host;                               \
    if (item == 0 && given.share != 0) sums[get_group_id(0)] = shared[0];                          \
    if (given.result < 0 || (given.share != 0 && !is_last_of(given.groups, counter, &flag))) return;\
    Real total = 0;                                                                                \
    for (int k = item; k < given.groups; k += items) total += ((volatile __global Real*)sums)[k];  \
    ADD_UP(total)                                                                                  \
    if (item == 0) STORE_##type(OPERAND(char, result), shared[0]);                                 \
  }

DEFINE_AXPY(float, float4)
DEFINE_DOT(float, 4, float, float4, (sum.x + sum.y) + (sum.z + sum.w))
DEFINE_DOT(half, 8, float, float4, (sum.x + sum.y) + (sum.z + sum.w))
DEFINE_DOT(bfloat16, 8, float, float4, (sum.x + sum.y) + (sum.z + sum.w))

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
DEFINE_AXPY(double, double2)
DEFINE_DOT(double, 2, double, double2, sum.x + sum.y)
#endif
