#include "libraries/routines.h"

#include <cublas_api.h>
#include <cuport/tools/fft_call.h>

#include <algorithm>

namespace cuport::libraries {
namespace {

// Each library adds its list of rows here.
#define ALL_ROUTINES(ROW, _) CUPORT_BLAS_ROUTINES(ROW, _) CUPORT_FFT_ROUTINES(ROW, _)

// A pointer to a type that is missing here fails the check below.
template <class T> constexpr std::optional<int> kElement = std::nullopt;
template <class T> constexpr std::optional<int> kElement<T*> = kElement<std::remove_const_t<T>>;
template <> constexpr std::optional<int> kElement<int> = CUDA_R_32I;
template <> constexpr std::optional<int> kElement<float> = CUDA_R_32F;
template <> constexpr std::optional<int> kElement<double> = CUDA_R_64F;

constexpr bool has_all_types(const Routine& routine) {
  return std::ranges::all_of(routine.operands, [&](const Operand& operand) {
    return !operand.is_pointer() || operand.element || routine.index_of(operand.typed_by) >= 0;
  });
}

#define DESCRIBE(type, its_role, writes, its_name, ...)                                            \
  {.name = #its_name,                                                                              \
   .role = Role::its_role,                                                                         \
   .is_written = (writes),                                                                         \
   .size = sizeof(type),                                                                           \
   .element = kElement<type>,                                                                      \
   __VA_ARGS__},
#define OPERAND(kind, ...) CUPORT_OPERAND_##kind(DESCRIBE, __VA_ARGS__)
#define OPERANDS(name, suffix, operation, ...)                                                     \
  constexpr Operand kOperandsOf##name[] = {__VA_ARGS__};                                           \
  static_assert(has_all_types({.operands = kOperandsOf##name}), #name " has a pointer of no "      \
                                                                      "type");
#define ROUTINE(name, suffix, operation, ...) {#name #suffix, #name, #operation, kOperandsOf##name},
ALL_ROUTINES(OPERANDS, OPERAND)
constexpr Routine kRoutines[] = {ALL_ROUTINES(ROUTINE, OPERAND)};

int scalar_type(int compute, int type_of_c) {
  const bool is_complex = type_of_c == CUDA_C_32F || type_of_c == CUDA_C_64F;
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC: return is_complex ? CUDA_C_64F : CUDA_R_64F;
  default:
    // Programs in C still pass a data type here, as before CUDA 11.
    if (compute < CUBLAS_COMPUTE_16F) return compute;
    return is_complex ? CUDA_C_32F : CUDA_R_32F;
  }
}

} // namespace

int Routine::data_type(const Operand& pointer, Arguments arguments) const {
  if (pointer.element) return *pointer.element;
  const int type = value_at<int>(arguments[index_of(pointer.typed_by)]);
  const std::optional<int> compute = compute_type(arguments);
  return pointer.role == Role::Scalar && compute ? scalar_type(*compute, type) : type;
}

std::optional<int> Routine::compute_type(Arguments arguments) const {
  const auto found = std::ranges::find(operands, Role::ComputeType, &Operand::role);
  if (found == operands.end()) return std::nullopt;
  return value_at<int>(arguments[found - operands.begin()]);
}

StoredArguments::StoredArguments(const Routine& routine, Arguments arguments,
                                 bool scalars_on_device) {
  // Room for an argument and for elements of any type, so that nothing moves as it is filled.
  std::size_t room = 0;
  for (const Operand& operand : routine.operands)
    room += operand.size + operand.count * size_of_data_type(CUDA_C_64F);
  bytes_.reserve(room);
  addresses_.reserve(routine.operands.size());
  const auto keep = [&](const void* from, std::size_t size) -> const void* {
    const auto* const first = static_cast<const std::byte*>(from);
    return std::to_address(bytes_.insert(bytes_.end(), first, first + size));
  };
  for (const Operand& operand : routine.operands) {
    const void* value = arguments[addresses_.size()];
    const void* pointer = operand.is_pointer() ? value_at<const void*>(value) : nullptr;
    if (pointer && operand.role == Role::Scalar && !operand.is_written && !scalars_on_device) {
      pointer = keep(pointer, std::size_t{operand.count} *
                                  size_of_data_type(routine.data_type(operand, arguments)));
      value = static_cast<const void*>(&pointer);
    } else if (pointer) {
      pointers_.push_back(pointer);
    }
    addresses_.push_back(keep(value, operand.size));
  }
}

const Routine* find_routine(std::string_view symbol) {
  const Routine* const found = std::ranges::find(kRoutines, symbol, &Routine::symbol);
  return found == std::end(kRoutines) ? nullptr : found;
}

unsigned size_of_data_type(int type) {
  switch (type) {
  case CUDA_R_8I:
  case CUDA_R_8U:
  case CUDA_R_8F_E4M3:
  case CUDA_R_8F_E5M2: return 1;
  case CUDA_R_16F:
  case CUDA_R_16BF:
  case CUDA_C_8I:
  case CUDA_C_8U: return 2;
  case CUDA_R_32F:
  case CUDA_R_32I:
  case CUDA_R_32U:
  case CUDA_C_16F:
  case CUDA_C_16BF: return 4;
  case CUDA_R_64F:
  case CUDA_C_32F:
  case CUDA_C_32I:
  case CUDA_C_32U: return 8;
  case CUDA_C_64F: return 16;
  default: return 0;
  }
}

} // namespace cuport::libraries
