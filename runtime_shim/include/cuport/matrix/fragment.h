// The types of nvcuda::wmma. See mma.h.
#pragma once

#include <cuda_bf16.h>
#include <type_traits>

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace wmma
} // namespace nvcuda

namespace __cuport {

// `Held` is what a fragment's array has, and `Stored` what a matrix in memory has.
template <class T> struct MatrixElement {
  using Held = T;
  using Stored = T;
  static constexpr int kBits = 8 * sizeof(T);
  __device__ static Held repeated(Held value) { return value; }
};

template <class Word, int kWidth> struct PackedMatrixElement {
  using Held = Word;
  using Stored = void;
  static constexpr int kBits = kWidth;
  __device__ static Held repeated(Held value) {
    constexpr unsigned kMask = (1u << kWidth) - 1;
    return (value & kMask) * (~0u / kMask);
  }
};

template <> struct MatrixElement<nvcuda::wmma::precision::tf32> : MatrixElement<float> {};
template <>
struct MatrixElement<nvcuda::wmma::experimental::precision::u4> : PackedMatrixElement<unsigned, 4> {
};
template <>
struct MatrixElement<nvcuda::wmma::experimental::precision::s4> : PackedMatrixElement<int, 4> {};
template <>
struct MatrixElement<nvcuda::wmma::experimental::precision::b1> : PackedMatrixElement<unsigned, 1> {
};

// Of a factor.
constexpr bool is_matrix_shape(int m, int n, int k, int bits) {
  return bits == 8 || bits == 16 ? k == 16 && m * n == 256 && m >= 8 && n >= 8
         : bits == 32            ? m == 16 && n == 16 && k == 8
                                 : m == 8 && n == 8 && k == (bits == 64 ? 4 : 128 / bits);
}

} // namespace __cuport

namespace nvcuda {
namespace wmma {

template <class Use, int kM, int kN, int kK, class T, class Layout = void> struct fragment {
private:
  static constexpr bool kIsSum = std::is_same<Use, accumulator>::value;
  static constexpr int kBits = __cuport::MatrixElement<T>::kBits;
  static_assert(kIsSum || __cuport::is_matrix_shape(kM, kN, kK, kBits),
                "wmma has no fragment of this shape for this type");
  static_assert(kIsSum == std::is_void<Layout>::value,
                "a factor needs row_major or col_major, and an accumulator takes neither");

public:
  using storage_element_type = typename __cuport::MatrixElement<T>::Held;
  using element_type = typename std::conditional<(kBits < 8), T, storage_element_type>::type;

  enum {
    num_elements = kIsSum ? kM * kN / 32
                   : std::is_same<T, __half>::value
                       ? 16
                       : (std::is_same<Use, matrix_a>::value ? kM : kN) * kK / 32,
    num_storage_elements = kBits < 8 ? 1 : num_elements
  };

  alignas(8) storage_element_type x[num_storage_elements];
};

} // namespace wmma
} // namespace nvcuda
