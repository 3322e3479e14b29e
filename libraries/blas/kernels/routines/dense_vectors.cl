// axpy and dot of real vectors that are dense, and aligned for loads of 16 bytes. The source stands
// alone, so that it is quick to build and to look up.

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
  long share; // The packs of a work-group.
  long host;  // Unless it is zero, an address in the host's memory that stands for `scratch`.
} Dot;

// Each work-group leaves its sum where reduce.cl would.
#define DEFINE_DOT(Real, Pack, sum_of_pack)                                                        \
  __kernel void dot_##Real(const Dot given, __global Real* scratch BUFFER(x) BUFFER(y)) {          \
    __local Real shared[256];                                                                      \
    const int item = get_local_id(0), items = get_local_size(0);                                   \
    const long width = sizeof(Pack) / sizeof(Real), packs = given.n / width;                       \
    const long first = get_group_id(0) * given.share, end = min(first + given.share, packs);       \
    __global const Pack *x = OPERAND(Pack, x), *y = OPERAND(Pack, y);                              \
    Pack sum = 0;                                                                                  \
    long i = first + item;                                                                         \
    for (; i + 3 * items < end; i += 4 * items)                                                    \
      sum += (x[i] * y[i] + x[i + items] * y[i + items]) +                                         \
             (x[i + 2 * items] * y[i + 2 * items] + x[i + 3 * items] * y[i + 3 * items]);          \
    for (; i < end; i += items) sum += x[i] * y[i];                                                \
    for (long k = packs * width; k < given.n && get_global_id(0) == 0; ++k)                        \
      sum.x += OPERAND(Real, x)[k] * OPERAND(Real, y)[k];                                          \
    shared[item] = sum_of_pack;                                                                    \
    for (int step = items / 2; step > 0; step /= 2) {                                              \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
      if (item < step) shared[item] += shared[item + step];                                        \
    }                                                                                              \
    if (BY_ADDRESS && given.host) scratch = (__global Real*)given.host;                            \
    if (item == 0) scratch[2 + get_group_id(0)] = shared[0];                                       \
  }

DEFINE_AXPY(float, float4)
DEFINE_DOT(float, float4, (sum.x + sum.y) + (sum.z + sum.w))

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
DEFINE_AXPY(double, double2)
DEFINE_DOT(double, double2, sum.x + sum.y)
#endif
