// How wmma's fragments are made of the tiles of mma.sync. See mma.h.
//
// A tile of the result has 8 columns, and 16 rows or 8. Lane 4g + t works on rows g and g + 8.
#pragma once

#include <cuport/matrix/fragment.h>

namespace __cuport {

template <int kM, int kN> struct MatrixShape {
  // 8 rows would fill no tile, so a wide product is worked out as its transpose.
  static constexpr bool kIsTurned = kM < kN;
  static constexpr int kRows = kIsTurned ? kN : kM, kColumns = kIsTurned ? kM : kN;
  static constexpr int kTileRows = kRows == 8 ? 8 : 16, kSumsInTile = kTileRows / 4;

  // Where a lane's element of the result lies in memory.
  __device__ static size_t position(int element, unsigned stride, nvcuda::wmma::layout_t layout) {
    const int tile = element / kSumsInTile;
    const unsigned row =
        tile / (kColumns / 8) * kTileRows + element % kSumsInTile / 2 * 8 + __cuport_lane() / 4;
    const unsigned column = tile % (kColumns / 8) * 8 + __cuport_lane() % 4 * 2 + element % 2;
    return (layout == nvcuda::wmma::mem_row_major) != kIsTurned ? (size_t)row * stride + column
                                                                : (size_t)column * stride + row;
  }
};

// A factor's lines are the rows of A, or the columns of B. A register holds neighbours along k.
template <class Use, int kM, int kN, int kK, class T> struct FactorTiles {
  using Shape = MatrixShape<kM, kN>;
  using Held = typename MatrixElement<T>::Held;
  using Register = typename std::conditional<sizeof(Held) == 8, double, unsigned>::type;
  static constexpr bool kIsLeft =
      std::is_same<Use, nvcuda::wmma::matrix_a>::value != Shape::kIsTurned;
  static constexpr int kPacked = 8 * sizeof(Register) / MatrixElement<T>::kBits;
  static constexpr int kGroups = kIsLeft ? Shape::kTileRows / 8 : 1; // Of 8 lines, in a tile.
  static constexpr int kRegistersInTile = kGroups * kK / (4 * kPacked);
  static constexpr int kRegisters =
      (kIsLeft ? Shape::kRows : Shape::kColumns) * kK / (32 * kPacked);

  // Of a register of lane 0.
  __device__ static unsigned first_line(unsigned index) {
    return (index / kRegistersInTile * kGroups + index % kGroups) * 8;
  }
  __device__ static unsigned first_k(unsigned index) {
    return index % kRegistersInTile / kGroups * 4 * kPacked;
  }

  __device__ static void read(std::true_type /*runs_along_k*/, Held* to, const void* from,
                              unsigned stride) {
    const unsigned lane = __cuport_lane();
#pragma unroll
    for (int i = 0; i < kRegisters; ++i)
      ((Register*)to)[i] =
          ((const Register*)from)[(size_t)(first_line(i) + lane / 4) * (stride / kPacked) +
                                  first_k(i) / kPacked + lane % 4];
  }

  __device__ static void read(std::false_type, Held* to, const Held* from, unsigned stride) {
    const unsigned lane = __cuport_lane();
#pragma unroll
    for (int i = 0; i < kRegisters * kPacked; ++i)
      to[i] = from[(size_t)(first_k(i / kPacked) + lane % 4 * kPacked + i % kPacked) * stride +
                   first_line(i / kPacked) + lane / 4];
  }

  // Each register is one of ldmatrix's 8x8 matrices.
  __device__ static void read_shared(bool runs_along_k, Held* to, const void* from,
                                     unsigned stride) {
#ifdef __CUDA_ARCH__
    const unsigned lane = __cuport_lane();
#pragma unroll
    for (int first = 0; first < kRegisters; first += 4) {
      const unsigned own = (first + lane / 8) % kRegisters;
      const unsigned row = runs_along_k ? first_line(own) : first_k(own);
      const unsigned column = runs_along_k ? first_k(own) : first_line(own);
      const unsigned address =
          __cvta_generic_to_shared(from) + 2 * ((row + lane % 8) * stride + column);
      unsigned got[4];
      if (runs_along_k)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(got[0]), "=r"(got[1]), "=r"(got[2]), "=r"(got[3])
                     : "r"(address));
      else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(got[0]), "=r"(got[1]), "=r"(got[2]), "=r"(got[3])
                     : "r"(address));
#pragma unroll
      for (int i = 0; i < (kRegisters < 4 ? kRegisters : 4); ++i)
        ((unsigned*)to)[first + i] = got[i];
    }
#endif
  }

  template <class Order, class Stored>
  __device__ static void load(Order order, Held* to, const Stored* from, unsigned stride) {
    if constexpr (kPacked == 2) {
      if (__cuport_is_nvidia_since(75)) {
        if (__isShared(from)) return read_shared(Order::value, to, from, stride);
      }
    }
    read(order, to, from, stride);
  }
};

// One tile: d += a * b. `variant` asks integers to saturate, and bits for AND in place of XOR.
template <class T, class Sum> struct TileProduct;

#ifdef __CUDA_ARCH__
#define CUPORT_MMA(shape, types, operands, ...)                                                    \
  asm volatile("mma.sync.aligned." shape ".row.col." types " " operands ";" : __VA_ARGS__)
#else
#define CUPORT_MMA(...) (void)0
#endif

#define CUPORT_TILE_PRODUCT(T, Sum, Register, ...)                                                 \
  template <> struct TileProduct<T, Sum> {                                                         \
    __device__ static void add(Sum* d, const Register* a, const Register* b, bool variant) {       \
      (void)d, (void)a, (void)b, (void)variant;                                                    \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  };
#define CUPORT_FLOAT_TILE(T, shape, type)                                                          \
  CUPORT_TILE_PRODUCT(T, float, unsigned,                                                          \
                      CUPORT_MMA(shape, "f32." type "." type ".f32",                               \
                                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3}", \
                                 "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a[0]),       \
                                 "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])))
#define CUPORT_BYTE_MMA(types)                                                                     \
  CUPORT_MMA("m16n8k16", types, "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3}", "+r"(d[0]),  \
             "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) : "r"(a[0]), "r"(a[1]), "r"(b[0]))
#define CUPORT_SMALL_MMA(shape, types)                                                             \
  CUPORT_MMA(shape, types, "{%0, %1}, {%2}, {%3}, {%0, %1}", "+r"(d[0]), "+r"(d[1]) : "r"(a[0]),   \
             "r"(b[0]))
#define CUPORT_BYTE_TILE(T, types)                                                                 \
  CUPORT_TILE_PRODUCT(T, int, unsigned, if (variant) CUPORT_BYTE_MMA("satfinite." types);          \
                      else CUPORT_BYTE_MMA(types))
#define CUPORT_SMALL_TILE(T, shape, plain, other)                                                  \
  CUPORT_TILE_PRODUCT(nvcuda::wmma::experimental::precision::T, int, unsigned,                     \
                      if (variant) CUPORT_SMALL_MMA(shape, other);                                 \
                      else CUPORT_SMALL_MMA(shape, plain))

CUPORT_FLOAT_TILE(__half, "m16n8k16", "f16")
CUPORT_FLOAT_TILE(__nv_bfloat16, "m16n8k16", "bf16")
CUPORT_FLOAT_TILE(nvcuda::wmma::precision::tf32, "m16n8k8", "tf32")
CUPORT_TILE_PRODUCT(__half, __half, unsigned,
                    CUPORT_MMA("m16n8k16", "f16.f16.f16.f16",
                               "{%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1}",
                               "+r"(((unsigned*)d)[0]), "+r"(((unsigned*)d)[1]) : "r"(a[0]),
                               "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])))
CUPORT_TILE_PRODUCT(double, double, double,
                    CUPORT_MMA("m8n8k4", "f64.f64.f64.f64", "{%0, %1}, {%2}, {%3}, {%0, %1}",
                               "+d"(d[0]), "+d"(d[1]) : "d"(a[0]), "d"(b[0])))
CUPORT_BYTE_TILE(signed char, "s32.s8.s8.s32")
CUPORT_BYTE_TILE(unsigned char, "s32.u8.u8.s32")
CUPORT_SMALL_TILE(s4, "m8n8k32", "s32.s4.s4.s32", "satfinite.s32.s4.s4.s32")
CUPORT_SMALL_TILE(u4, "m8n8k32", "s32.u4.u4.s32", "satfinite.s32.u4.u4.s32")
CUPORT_SMALL_TILE(b1, "m8n8k128", "s32.b1.b1.s32.xor.popc", "s32.b1.b1.s32.and.popc")

#undef CUPORT_SMALL_TILE
#undef CUPORT_BYTE_TILE
#undef CUPORT_SMALL_MMA
#undef CUPORT_BYTE_MMA
#undef CUPORT_FLOAT_TILE
#undef CUPORT_TILE_PRODUCT
#undef CUPORT_MMA

__device__ inline float widened_sum(float sum) { return sum; }
__device__ inline float widened_sum(__half sum) { return __half2float(sum); }
__device__ inline void assign_sum(float& sum, float value) { sum = value; }
__device__ inline void assign_sum(__half& sum, float value) { sum = __float2half(value); }

// Infinities become the largest numbers, and NaN becomes 0.
template <class Sum> __device__ void make_finite(Sum& sum) {
  if constexpr (std::is_same<Sum, float>::value || std::is_same<Sum, __half>::value) {
    const float largest = sizeof(Sum) == 2 ? 65504.0f : 3.402823466e38f, value = widened_sum(sum);
    assign_sum(sum, value != value ? 0.0f : fminf(fmaxf(value, -largest), largest));
  }
}

template <int kM, int kN, int kK, class T, class Sum, class Held>
__device__ void multiply_fragments(Sum* d, const Held* a, const Held* b, const Sum* c,
                                   bool variant) {
  using Shape = MatrixShape<kM, kN>;
  using OfA = FactorTiles<nvcuda::wmma::matrix_a, kM, kN, kK, T>;
  using OfB = FactorTiles<nvcuda::wmma::matrix_b, kM, kN, kK, T>;
  using Register = typename OfA::Register;
  constexpr int kLeftStep = Shape::kIsTurned ? OfB::kRegistersInTile : OfA::kRegistersInTile;
  constexpr int kRightStep = Shape::kIsTurned ? OfA::kRegistersInTile : OfB::kRegistersInTile;
  constexpr int kSums = kM * kN / 32, kAcross = Shape::kColumns / 8;
  const Register* left = (const Register*)(Shape::kIsTurned ? b : a);
  const Register* right = (const Register*)(Shape::kIsTurned ? a : b);
#pragma unroll
  for (int i = 0; i < kSums; ++i) d[i] = c[i];
#pragma unroll
  for (int tile = 0; tile < kSums / Shape::kSumsInTile; ++tile)
    TileProduct<T, Sum>::add(d + tile * Shape::kSumsInTile, left + tile / kAcross * kLeftStep,
                             right + tile % kAcross * kRightStep, variant);
#pragma unroll
  for (int i = 0; i < kSums; ++i)
    if (variant) make_finite(d[i]);
}

} // namespace __cuport
