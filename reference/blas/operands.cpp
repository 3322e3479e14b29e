#include "reference/blas/operands.h"

#include <algorithm>
#include <cstdio>

namespace cuport::reference::blas {

using libraries::value_at;

Index Matrix::place(Index i, Index j) const {
  if (layout == Layout::Columns) return i + j * leading;
  if (layout == Layout::Band) return above + i - j + j * leading;
  return below == 0 ? i + j * (j + 1) / 2 : i + j * (2 * rows - j - 1) / 2;
}

Number Matrix::operator()(Index i, Index j) const {
  if (is_transposed) std::swap(i, j);
  const bool is_mirrored = is_symmetric && !stores(i, j);
  if (is_mirrored) std::swap(i, j);
  if (has_unit_diagonal && i == j) return 1;
  if (!stores(i, j)) return 0;
  const Number value = numbers[place(i, j)];
  if (is_hermitian && i == j) return value.re;
  return value.conjugate(is_conjugated != (is_hermitian && is_mirrored));
}

std::pair<Index, Index> Matrix::span_of_row(Index i) const {
  Index left = is_transposed ? above : below, right = is_transposed ? below : above;
  if (is_symmetric) left = right = std::max(left, right);
  return {std::max<Index>(i - left, 0), std::min(i + right + 1, width())};
}

Matrix Matrix::transposed(bool wanted) const {
  Matrix other = *this;
  other.is_transposed ^= wanted;
  return other;
}

Matrix Matrix::after(Index op) const {
  Matrix other = transposed(op != CUBLAS_OP_N);
  other.is_conjugated ^= op == CUBLAS_OP_C;
  return other;
}

Operands::Operands(const libraries::Routine& routine, const void* const* arguments,
                   const AddressSpace& address_space)
    : routine_(routine), arguments_(arguments), address_space_(address_space) {
  check_types();
}

int Operands::type_of(const std::string& name) const {
  return routine_.data_type(routine_.operands[index_of(name)], arguments_);
}

void Operands::check_types() const {
  constexpr int kKnown[] = {CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF,        CUDA_C_32F,
                            CUDA_C_64F, CUDA_R_8I,  CUDA_R_32I, libraries::kIndex64};
  // Their combinations are checked when the descriptors are read.
  const bool has_fp8 = routine_.operation == "matmul" && libraries::is_fp8(type_of("a"));
  bool are_known = std::ranges::all_of(routine_.operands, [&](const libraries::Operand& operand) {
    if (!operand.is_pointer()) return true;
    const int type = routine_.data_type(operand, arguments_);
    return std::ranges::count(kKnown, type) || (has_fp8 && libraries::is_fp8(type));
  });
  if (routine_.operation == "gemm" || (routine_.operation == "matmul" && !has_fp8))
    are_known &= libraries::is_product_type(
        type_of("a"), type_of("b"), type_of("c"),
        routine_.compute_type(arguments_).value_or(type_of("alpha")), type_of("alpha"));
  if (are_known) return;
  std::fprintf(stderr, "cuport: %s: the CPU reference does not take these types together\n",
               std::string(routine_.name).c_str());
  throw CUBLAS_STATUS_NOT_SUPPORTED;
}

int Operands::index_of(const std::string& name) const {
  if (!has(name)) throw CUBLAS_STATUS_INTERNAL_ERROR; // The body and the row disagree.
  return routine_.index_of(name);
}

Index Operands::integer(const std::string& name) const {
  const int index = index_of(name);
  return routine_.operands[index].size == 8 ? value_at<std::int64_t>(arguments_[index])
                                            : value_at<int>(arguments_[index]);
}

Index Operands::size(const std::string& name) const {
  expect(integer(name) >= 0);
  return integer(name);
}

bool Operands::option(const std::string& name) const {
  expect(size(name) <= (name.starts_with("op") ? CUBLAS_OP_C : 1));
  return integer(name) != 0;
}

void* Operands::pointer(const std::string& name) const {
  void* address = reinterpret_cast<void*>(integer(name));
  expect(address != nullptr);
  return address;
}

Numbers Operands::scalars(const std::string& name) const {
  return {static_cast<std::byte*>(pointer(name)), type_of(name)};
}

int* Operands::integers(const std::string& name, Index each) const {
  if (integer(name) == 0) return nullptr;
  auto* const first = static_cast<int*>(pointer(name));
  expect(static_cast<Index>(address_space_.room_at(first) / sizeof(int)) >= each * batch_size());
  return first + member * each;
}

std::byte* Operands::start_of(const std::string& name, Index of_member) const {
  auto* start = static_cast<std::byte*>(pointer(name));
  if (routine_.operands[index_of(name)].role == libraries::Role::Batch) {
    expect(address_space_.room_at(start) / sizeof start > static_cast<std::size_t>(of_member));
    return value_at<std::byte*>(start + of_member * sizeof start);
  }
  Index offset = 0;
  const Index size = libraries::size_of_data_type(type_of(name));
  if (const std::string stride = "stride_" + (name == "gradient" ? "bias" : name); has(stride))
    expect(!__builtin_mul_overflow(of_member * size, integer(stride), &offset));
  return start + offset;
}

Numbers Operands::numbers(const std::string& name, Index count) const {
  const Numbers none = {nullptr, type_of(name)};
  if (count <= 0) return none;
  // A call that is refused writes nothing, so the first of a batch checks them all.
  for (Index each = 0; member == 0 && each < batch_size(); ++each)
    expect(static_cast<Index>(address_space_.room_at(start_of(name, each))) / none.size >= count);
  return {start_of(name, member), none.type};
}

Vector Operands::vector(const std::string& name, Index size) const {
  const Index step = integer("inc" + name);
  return {numbers(name, size > 0 ? (size - 1) * std::abs(step) + 1 : 0), size, step};
}

Matrix Operands::general(const std::string& name, Index rows, Index columns) const {
  const Index leading = integer("ld" + name);
  expect(leading >= std::max<Index>(rows, 1));
  const Index count = rows == 0 || columns == 0 ? 0 : (columns - 1) * leading + rows;
  return {numbers(name, count), rows, columns, leading};
}

Matrix Operands::operand(const std::string& name, const std::string& op, Index rows,
                         Index columns) const {
  return option(op) ? general(name, columns, rows).after(integer(op))
                    : general(name, rows, columns);
}

Matrix Operands::band(const std::string& name, Index rows, Index columns, Index below,
                      Index above) const {
  Matrix band{{}, rows, columns, integer("ld" + name), below, above, Matrix::Layout::Band};
  expect(band.leading > below + above);
  const Index last_column = std::min(columns - 1, rows - 1 + above);
  if (rows > 0 && columns > 0)
    band.numbers =
        numbers(name, band.place(std::min(rows - 1, last_column + below), last_column) + 1);
  return band;
}

Matrix Operands::half(const std::string& name, Index order) const {
  const bool is_upper = option("fill");
  Matrix matrix;
  if (!has("ld" + name)) {
    matrix = {numbers(name, order * (order + 1) / 2), order, order};
    matrix.layout = Matrix::Layout::Packed;
  } else if (has("k") && !has("ldc")) {
    matrix = band(name, order, order, is_upper ? 0 : size("k"), is_upper ? size("k") : 0);
  } else {
    matrix = general(name, order, order);
  }
  (is_upper ? matrix.below : matrix.above) = 0;
  matrix.is_symmetric = !has("diag");
  matrix.is_hermitian = is_hermitian();
  matrix.has_unit_diagonal = has("diag") && option("diag");
  return has("diag") && option("op") ? matrix.after(integer("op")) : matrix;
}

cublasStatus_t call(const libraries::Routine& routine, const void* const* arguments,
                    const AddressSpace& address_space) {
  Routine run = vector_routine(routine.operation);
  if (!run) run = matrix_routine(routine.operation);
  if (!run) run = solver_routine(routine.operation);
  if (!run) return CUBLAS_STATUS_NOT_SUPPORTED;
  try {
    Operands operands(routine, arguments, address_space);
    for (; operands.member < operands.batch_size(); ++operands.member) run(operands);
    return CUBLAS_STATUS_SUCCESS;
  } catch (cublasStatus_t status) {
    return status;
  } catch (const std::bad_alloc&) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
}

} // namespace cuport::reference::blas
