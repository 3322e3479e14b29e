// The operands of a routine: as the program gives them, and as kernels see them.
#pragma once

#include "libraries/blas/queue.h"
#include "libraries/element_types.h"

#include <utility>

namespace cuport::blas {

template <class T>
concept Element = libraries::kElement<T*>.has_value() && !std::is_pointer_v<T>;

// The program's pointer to an array or a scalar, with its cudaDataType.
struct Pointer {
  template <Element T>
  Pointer(T* first) : Pointer(first, *libraries::kElement<T*>, !std::is_const_v<T>) {}
  Pointer(const void* first, int type, bool is_written = false)
      : address(static_cast<const std::byte*>(first)), type(type), is_written(is_written) {}
  Pointer(void* first, int type) : Pointer(first, type, true) {}

  Index element_size() const { return libraries::size_of_data_type(type); }
  Pointer operator+(Index count) const {
    return {address ? address + count * element_size() : nullptr, type, is_written};
  }

  const std::byte* address;
  int type;
  bool is_written;
};

// The program's pointer to a batch's pointers, which lie on the device.
struct Table {
  template <Element T> Table(T* const* first) : Table(first, *libraries::kElement<T*>) {}
  template <class T>
  Table(T* const* first, int type) : address(first), type(type), is_written(!std::is_const_v<T>) {}

  const void* address;
  int type;
  bool is_written;
};

constexpr bool is_complex(int type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
constexpr bool is_double(int type) { return type == CUDA_R_64F || type == CUDA_C_64F; }
constexpr int real_type(int type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// A number on the host, or one on the device that only kernels read.
struct Scalar {
  Scalar(double real = 0) : value{real} {}

  bool is(double real) const { return !memory && value.real == real && value.imaginary == 0; }

  libraries::Parts value;
  cl_mem memory = nullptr;
  Index offset = 0;
  int type = CUDA_R_64F;
  bool is_conjugated = false;
};

// What the elements that a matrix does not store are. kernels/routines/views.cl has the numbers.
enum class Mirror : std::uint8_t { None, Symmetric, Hermitian };

// A batch of matrices on the device. A vector is one column. Steps count elements and may be zero
// or negative, which makes increments, transposes, bands and repeated rows all the same thing.
struct View {
  static constexpr Index kAll = Index{1} << 60;

  Index rows = 0, columns = 1, batch = 1;
  Index row_step = 1, column_step = 0, batch_step = 0;
  int type = CUDA_R_32F;
  cl_mem memory = nullptr;
  Index offset = 0; // Of element (0, 0).
  Temporary owner;
  // The diagonals that are stored, beside the main one. The others are zero, or mirrored.
  Index below = kAll, above = kAll;
  Mirror mirror = Mirror::None;
  // In a packed matrix, row or column i lies a further bend * i * (i + 1) / 2 elements on.
  int row_bend = 0, column_bend = 0;
  bool has_unit_diagonal = false, is_conjugated = false;
  bool is_transposed = false; // It is the transpose of a matrix that lies by columns.

  bool is_empty() const { return rows == 0 || columns == 0 || batch == 0; }
  bool is_plain() const { return below == kAll && above == kAll && !is_conjugated; }

  View transposed(bool wanted = true) const {
    View other = *this;
    if (!wanted) return other;
    std::swap(other.rows, other.columns);
    std::swap(other.row_step, other.column_step);
    std::swap(other.below, other.above);
    std::swap(other.row_bend, other.column_bend);
    other.is_transposed = !is_transposed;
    return other;
  }
  View conjugated(bool wanted = true) const {
    View other = *this;
    other.is_conjugated ^= wanted && is_complex(type);
    return other;
  }
  View after(cublasOperation_t op) const {
    return transposed(op != CUBLAS_OP_N).conjugated(op == CUBLAS_OP_C);
  }
  View triangle(bool is_upper, Mirror other_half = Mirror::None) const {
    View half = *this;
    (is_upper ? half.below : half.above) = 0;
    half.mirror = other_half;
    return half;
  }

  // Of a matrix that is not packed. A block off the diagonal must be one that is all stored.
  View block(Index row, Index column, Index height, Index width) const {
    View part = *this;
    part.offset += row * row_step + column * column_step;
    part.rows = height;
    part.columns = width;
    return row == column ? part : part.as_stored();
  }
  View as_stored() const {
    View whole = *this;
    whole.below = whole.above = kAll;
    whole.mirror = Mirror::None;
    whole.has_unit_diagonal = false;
    return whole;
  }
  View members(Index first, Index count) const {
    View some = *this;
    some.offset += first * batch_step;
    some.batch = count;
    return some;
  }
};

// The layouts of matrices that have no memory yet. Call::place gives them that.

inline View matrix_of(Index rows, Index columns, Index ld, Index stride = 0, Index batch = 1) {
  return {rows, columns, batch, 1, ld, batch == 1 ? 0 : stride};
}

// With a negative increment the first element is the last in memory.
inline View vector_of(Index n, Index increment, Index stride = 0, Index batch = 1) {
  View x = {n, 1, batch, increment, 0, batch == 1 ? 0 : stride};
  if (increment < 0 && n > 0)
    x.offset = static_cast<Index>(static_cast<std::uint64_t>(1 - n) * increment);
  return x;
}

} // namespace cuport::blas
