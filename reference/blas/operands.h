// A call's arguments by their names in its row, checked, and with the element type hidden.
//
//   const Matrix a = in.general("a", m, n);      // With "lda"; a(i, j) is a Number.
//   const Vector y = in.vector("y", m);          // With "incy"; y.set(i, value).
//
// Whatever cuBLAS would refuse throws its status.
#pragma once

#include "reference/blas/number.h"
#include "reference/blas/routines.h"

#include <string>
#include <vector>

namespace cuport::reference::blas {

using Index = std::int64_t;

inline void expect(bool holds) {
  if (!holds) throw CUBLAS_STATUS_INVALID_VALUE;
}

// Elements of a cudaDataType.
struct Numbers {
  std::byte* start = nullptr;
  int type = CUDA_R_32F;
  Index size = libraries::size_of_data_type(type);

  bool is_complex() const { return type == CUDA_C_32F || type == CUDA_C_64F; }
  Number operator[](Index at) const {
    if (type == CUDA_R_32F) return reinterpret_cast<float*>(start)[at]; // By far the most common.
    const auto [real, imaginary] = libraries::load_element(type, start + at * size);
    return {real, imaginary};
  }
  void set(Index at, Number value) const {
    libraries::store_element(type, start + at * size, {value.re, value.im});
  }
};

struct Vector {
  Numbers numbers;
  Index size = 0, step = 1;

  // With a negative step, the first element is the last in memory.
  Index place(Index i) const { return step < 0 ? (i + 1 - size) * step : i * step; }
  Number operator[](Index i) const { return numbers[place(i)]; }
  void set(Index i, Number value) const { numbers.set(place(i), value); }
};

struct Matrix {
  enum class Layout : std::uint8_t { Columns, Band, Packed };

  Numbers numbers;
  Index rows = 0, columns = 0, leading = 0;
  Index below = rows, above = columns; // The diagonals that are stored, beside the main one.
  Layout layout = Layout::Columns;
  bool is_symmetric = false, is_hermitian = false; // The second only with the first.
  bool has_unit_diagonal = false;
  bool is_transposed = false,
       is_conjugated = false; // Only height(), width() and reading heed them.

  bool stores(Index i, Index j) const { return i - j <= below && j - i <= above; }
  Index place(Index i, Index j) const;
  void set(Index i, Index j, Number value) const {
    numbers.set(place(i, j), is_hermitian && i == j ? value.re : value);
  }

  Index height() const { return is_transposed ? columns : rows; }
  Index width() const { return is_transposed ? rows : columns; }
  Number operator()(Index i, Index j) const;
  // The first column of a row that may not be zero, and the one after the last.
  std::pair<Index, Index> span_of_row(Index i) const;
  Matrix transposed(bool wanted = true) const;
  Matrix after(Index op) const; // A cublasOperation_t.
};

class Operands {
public:
  Operands(const libraries::Routine& routine, const void* const* arguments,
           const AddressSpace& address_space);

  bool has(const std::string& name) const { return routine_.index_of(name) >= 0; }
  Index integer(const std::string& name) const;
  Index size(const std::string& name) const; // Not negative.
  // Whether an option has the second of its values: transposed, upper, unit, right.
  bool option(const std::string& name) const;

  Numbers scalars(const std::string& name) const;
  Number scalar(const std::string& name) const { return scalars(name)[0]; }
  // As the routine's name says.
  bool is_hermitian() const { return routine_.operation.starts_with('h'); }
  bool conjugates() const { return is_hermitian() || routine_.operation.ends_with('c'); }

  Numbers numbers(const std::string& name, Index count) const;
  // The member's share of an array that has so many for each. Null if the pointer is.
  int* integers(const std::string& name, Index each) const;
  Vector vector(const std::string& name, Index size) const;
  Matrix general(const std::string& name, Index rows, Index columns) const;
  // Stored transposed if the option says so.
  Matrix operand(const std::string& name, const std::string& op, Index rows, Index columns) const;
  Matrix band(const std::string& name, Index rows, Index columns, Index below, Index above) const;
  // The half that "fill" names: a band if the routine has "k" and no "ldc", packed without "lda".
  Matrix half(const std::string& name, Index order) const;

  // In a batch, the matrices of that member are the ones that are given.
  Index member = 0;
  Index batch_size() const { return has("count") ? size("count") : 1; }

private:
  int index_of(const std::string& name) const;
  void* pointer(const std::string& name) const;
  int type_of(const std::string& name) const;
  std::byte* start_of(const std::string& name, Index of_member) const;
  void check_types() const;

  const libraries::Routine& routine_;
  const void* const* arguments_;
  const AddressSpace& address_space_;
};

using Routine = void (*)(Operands&);

// By the row's operation, such as "gemv". Null if it is of another level.
Routine vector_routine(std::string_view name);
Routine matrix_routine(std::string_view name);
Routine solver_routine(std::string_view name);
void matmul(Operands& in);

} // namespace cuport::reference::blas
