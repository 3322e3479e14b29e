// axpy and dot of real vectors that are dense, and aligned for loads of 16 bytes. Offsets count
// such packs. The source stands alone, so that it is quick to build and to look up.

// With a negative `alpha_at`, the host has given alpha. An item has one pack.
#define DEFINE_AXPY(Real, Pack)                                                                    \
  typedef struct {                                                                                 \
    long n, x_at, y_at, alpha_at;                                                                  \
    Real alpha;                                                                                    \
  } Axpy_##Real;                                                                                   \
  __kernel void axpy_##Real(const Axpy_##Real given, __global const Real* scalars,                 \
                            __global const Pack* x, __global Pack* y) {                            \
    const Real alpha = given.alpha_at < 0 ? given.alpha : scalars[given.alpha_at];                 \
    const long i = get_global_id(0), width = sizeof(Pack) / sizeof(Real);                          \
    if (alpha == 0) return;                                                                        \
    x += given.x_at;                                                                               \
    y += given.y_at;                                                                               \
    if ((i + 1) * width <= given.n)                                                                \
      y[i] += alpha * x[i];                                                                        \
    else                                                                                           \
      for (long k = i * width; k < given.n; ++k)                                                   \
        ((__global Real*)y)[k] += alpha * ((__global const Real*)x)[k];                            \
  }

typedef struct {
  long n, x_at, y_at;
  long share; // The packs of a work-group.
} Dot;

// Each work-group leaves its sum where reduce.cl would.
#define DEFINE_DOT(Real, Pack, sum_of_pack)                                                        \
  __kernel void dot_##Real(const Dot given, __global const Pack* x, __global const Pack* y,        \
                           __global Real* scratch) {                                               \
    __local Real shared[256];                                                                      \
    const int item = get_local_id(0), items = get_local_size(0);                                   \
    const long width = sizeof(Pack) / sizeof(Real), packs = given.n / width;                       \
    const long first = get_group_id(0) * given.share, end = min(first + given.share, packs);       \
    x += given.x_at;                                                                               \
    y += given.y_at;                                                                               \
    Pack sum = 0;                                                                                  \
    long i = first + item;                                                                         \
    for (; i + 3 * items < end; i += 4 * items)                                                    \
      sum += (x[i] * y[i] + x[i + items] * y[i + items]) +                                         \
             (x[i + 2 * items] * y[i + 2 * items] + x[i + 3 * items] * y[i + 3 * items]);          \
    for (; i < end; i += items) sum += x[i] * y[i];                                                \
    for (long k = packs * width; k < given.n && get_global_id(0) == 0; ++k)                        \
      sum.x += ((__global const Real*)x)[k] * ((__global const Real*)y)[k];                        \
    shared[item] = sum_of_pack;                                                                    \
    for (int step = items / 2; step > 0; step /= 2) {                                              \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                \
      if (item < step) shared[item] += shared[item + step];                                        \
    }                                                                                              \
    if (item == 0) scratch[2 + get_group_id(0)] = shared[0];                                       \
  }

DEFINE_AXPY(float, float4)
DEFINE_DOT(float, float4, (sum.x + sum.y) + (sum.z + sum.w))

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
DEFINE_AXPY(double, double2)
DEFINE_DOT(double, double2, sum.x + sum.y)
#endif
