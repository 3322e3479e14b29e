// nvcuda::wmma, on top of PTX's mma.sync, which every device can run.
//
// A fragment holds the registers of as many of that instruction's tiles as it covers.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#if defined(__cplusplus) && defined(__CUDACC__)

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuport/matrix/fragment.h>
#include <cuport/matrix/tiles.h>

namespace nvcuda {
namespace wmma {

__device__ inline float __float_to_tf32(float value) {
  unsigned bits = 0;
#ifdef __CUDA_ARCH__
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
#endif
  return __uint_as_float(bits);
}

template <class Use, int kM, int kN, int kK, class T, class Layout>
__device__ void
fill_fragment(fragment<Use, kM, kN, kK, T, Layout>& part,
              const typename fragment<Use, kM, kN, kK, T, Layout>::storage_element_type& value) {
#pragma unroll
  for (int i = 0; i < part.num_storage_elements; ++i)
    part.x[i] = __cuport::MatrixElement<T>::repeated(value);
}

template <class Use, int kM, int kN, int kK, class T, class Layout>
__device__ void load_matrix_sync(fragment<Use, kM, kN, kK, T, Layout>& part,
                                 const typename __cuport::MatrixElement<T>::Stored* from,
                                 unsigned stride) {
  using Tiles = __cuport::FactorTiles<Use, kM, kN, kK, T>;
  constexpr bool kRunsAlongK =
      std::is_same<Use, matrix_a>::value == std::is_same<Layout, row_major>::value;
  using Register = typename Tiles::Register;
  constexpr int kAll = sizeof part.x / sizeof(Register);
  __syncwarp();
  Tiles::load(std::integral_constant<bool, kRunsAlongK>(), part.x, from, stride);
  // As in CUDA, a fragment of halves has each element more than once. Copying whole registers
  // saves NVIDIA's compiler a third of its time on a large product.
#pragma unroll
  for (int i = Tiles::kRegisters; i < kAll; ++i)
    ((Register*)part.x)[i] = ((Register*)part.x)[i - Tiles::kRegisters];
}

template <int kM, int kN, int kK, class T>
__device__ void load_matrix_sync(fragment<accumulator, kM, kN, kK, T>& sum, const T* from,
                                 unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < sum.num_elements; ++i)
    sum.x[i] = from[__cuport::MatrixShape<kM, kN>::position(i, stride, layout)];
}

template <int kM, int kN, int kK, class T>
__device__ void store_matrix_sync(T* to, const fragment<accumulator, kM, kN, kK, T>& sum,
                                  unsigned stride, layout_t layout) {
  __syncwarp();
  using Shape = __cuport::MatrixShape<kM, kN>;
  struct alignas(2 * sizeof(T)) Neighbours {
    T first, second;
  };
#pragma unroll
  for (int i = 0; i < sum.num_elements; i += 2) {
    T* const place = to + Shape::position(i, stride, layout);
    if ((layout == mem_row_major) != Shape::kIsTurned) {
      *(Neighbours*)place = {sum.x[i], sum.x[i + 1]};
    } else {
      place[0] = sum.x[i];
      place[stride] = sum.x[i + 1];
    }
  }
  __syncwarp();
}

template <int kM, int kN, int kK, class Sum, class T, class LayoutA, class LayoutB>
__device__ void mma_sync(fragment<accumulator, kM, kN, kK, Sum>& d,
                         const fragment<matrix_a, kM, kN, kK, T, LayoutA>& a,
                         const fragment<matrix_b, kM, kN, kK, T, LayoutB>& b,
                         const fragment<accumulator, kM, kN, kK, Sum>& c, bool saturates = false) {
  __cuport::multiply_fragments<kM, kN, kK, T>(d.x, a.x, b.x, c.x, saturates);
}

// With halves on one side of the sum and floats on the other.
template <int kM, int kN, int kK, class Sum, class Addend, class LayoutA, class LayoutB,
          class = typename std::enable_if<!std::is_same<Sum, Addend>::value>::type>
__device__ void mma_sync(fragment<accumulator, kM, kN, kK, Sum>& d,
                         const fragment<matrix_a, kM, kN, kK, __half, LayoutA>& a,
                         const fragment<matrix_b, kM, kN, kK, __half, LayoutB>& b,
                         const fragment<accumulator, kM, kN, kK, Addend>& c,
                         bool saturates = false) {
  fragment<accumulator, kM, kN, kK, float> wide;
#pragma unroll
  for (int i = 0; i < wide.num_elements; ++i) wide.x[i] = __cuport::widened_sum(c.x[i]);
  mma_sync(wide, a, b, wide);
#pragma unroll
  for (int i = 0; i < wide.num_elements; ++i) {
    __cuport::assign_sum(d.x[i], wide.x[i]);
    if (saturates) __cuport::make_finite(d.x[i]);
  }
}

template <class LayoutA, class LayoutB>
__device__ void
bmma_sync(fragment<accumulator, 8, 8, 128, int>& d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, LayoutA>& a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, LayoutB>& b,
          const fragment<accumulator, 8, 8, 128, int>& c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  __cuport::multiply_fragments<8, 8, 128, experimental::precision::b1>(
      d.x, a.x, b.x, c.x, operation == experimental::bmmaBitOpAND);
}

} // namespace wmma
} // namespace nvcuda

#endif
#endif
