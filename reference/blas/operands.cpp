#include "reference/blas/operands.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace cuport::reference::blas {
namespace {

template <class T> T value_at(const void* address) {
  T value;
  std::memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

// "cublasSgemmStridedBatched" and "cublasGemmEx" are "gemm", and "cublasIsamax" is "amax".
std::string_view family_of(std::string_view name) {
  if (name.find("emm") != std::string_view::npos) return "gemm";
  name.remove_prefix(name.starts_with("cublasI") ? 8 : 7);
  return name.substr(0, name.find("Batched"));
}

} // namespace

Index Matrix::place(Index i, Index j) const {
  if (layout == Layout::Columns) return i + j * leading;
  if (layout == Layout::Band) return above + i - j + j * leading;
  return below == 0 ? i + j * (j + 1) / 2 : i + j * (2 * rows - j - 1) / 2;
}

double Matrix::operator()(Index i, Index j) const {
  if (is_transposed || (is_symmetric && !stores(i, j))) std::swap(i, j);
  if (has_unit_diagonal && i == j) return 1;
  return stores(i, j) ? numbers[place(i, j)] : 0;
}

std::pair<Index, Index> Matrix::span_of_row(Index i) const {
  Index left = is_transposed ? above : below, right = is_transposed ? below : above;
  if (is_symmetric) left = right = std::max(left, right);
  return {std::max<Index>(i - left, 0), std::min(i + right + 1, width())};
}

Matrix Matrix::transposed(bool wanted) const {
  Matrix other = *this;
  other.is_transposed ^= wanted && !is_symmetric;
  return other;
}

Operands::Operands(const recording::BlasRoutine& routine, const void* const* arguments,
                   const Holdings& holdings)
    : routine_(routine), arguments_(arguments), holdings_(holdings) {
  choose_precision();
}

void Operands::choose_precision() {
  has_doubles_ = routine_.name.starts_with("cublasD") || routine_.name.starts_with("cublasId");
  if (!has("type_a")) return;
  const Index type = integer("type_a");
  const Index compute = has("compute") ? integer("compute") : Index{CUBLAS_COMPUTE_32F};
  has_doubles_ = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC;
  const bool computes_floats = compute == CUBLAS_COMPUTE_32F ||
                               compute == CUBLAS_COMPUTE_32F_PEDANTIC ||
                               compute >= CUBLAS_COMPUTE_32F_FAST_16F;
  if (type != (has_doubles_ ? CUDA_R_64F : CUDA_R_32F) || !(has_doubles_ || computes_floats) ||
      type != integer("type_b") || type != integer("type_c")) {
    std::fprintf(stderr, "cuport: %s: the CPU reference multiplies only floats and doubles\n",
                 routine_.name.c_str());
    throw CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

Index Operands::integer(const std::string& name) const {
  const int index = routine_.index_of(name);
  return routine_.parameters.at(index).size == 8 ? value_at<std::int64_t>(arguments_[index])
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
  return {static_cast<std::byte*>(pointer(name)), has_doubles_};
}

void Operands::set_index_result(int index) const { *static_cast<int*>(pointer("result")) = index; }

std::byte* Operands::start_of(const std::string& name, Index of_member) const {
  auto* start = static_cast<std::byte*>(pointer(name));
  if (routine_.parameters.at(routine_.index_of(name)).role == recording::BlasRole::Batch) {
    expect(holdings_.room_at(start) / sizeof start > static_cast<std::size_t>(of_member));
    return value_at<std::byte*>(start + of_member * sizeof start);
  }
  Index offset = 0;
  if (has("stride_" + name))
    expect(!__builtin_mul_overflow(of_member * element_size(), integer("stride_" + name), &offset));
  return start + offset;
}

Numbers Operands::numbers(const std::string& name, Index count) const {
  if (count <= 0) return {};
  // A call that is refused writes nothing, so the first of a batch checks them all.
  for (Index each = 0; member == 0 && each < batch_size(); ++each)
    expect(static_cast<Index>(holdings_.room_at(start_of(name, each))) / element_size() >= count);
  return {start_of(name, member), has_doubles_};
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
  return option(op) ? general(name, columns, rows).transposed() : general(name, rows, columns);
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
  matrix.has_unit_diagonal = has("diag") && option("diag");
  return has("diag") ? matrix.transposed(option("op")) : matrix;
}

cublasStatus_t call(const recording::BlasRoutine& routine, const void* const* arguments,
                    const Holdings& holdings) {
  const std::string_view family = family_of(routine.name);
  Routine run = vector_routine(family);
  if (!run) run = matrix_routine(family);
  if (!run) return CUBLAS_STATUS_NOT_SUPPORTED;
  try {
    Operands operands(routine, arguments, holdings);
    for (; operands.member < operands.batch_size(); ++operands.member) run(operands);
    return CUBLAS_STATUS_SUCCESS;
  } catch (cublasStatus_t status) {
    return status;
  } catch (const std::bad_alloc&) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
}

} // namespace cuport::reference::blas
