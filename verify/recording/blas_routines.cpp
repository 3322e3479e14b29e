#include "verify/recording/blas_entries.h"

#include <algorithm>
#include <sstream>

namespace cuport::recording {
namespace {

template <class T> constexpr BlasElement kElement = BlasElement::ByArgument;
template <> constexpr BlasElement kElement<int> = BlasElement::Int;
template <> constexpr BlasElement kElement<float> = BlasElement::Float;
template <> constexpr BlasElement kElement<double> = BlasElement::Double;

// What a parameter's type tells.
template <class T> BlasParameter of_type() {
  using Target = std::remove_pointer_t<T>;
  using Element = std::remove_pointer_t<Target>;
  if (!std::is_pointer_v<T>) return {.size = sizeof(T)};
  return {.role = std::is_pointer_v<Target> ? BlasRole::Batch : BlasRole::Data,
          .element = kElement<std::remove_const_t<Element>>,
          .size = sizeof(T),
          .is_written = !std::is_const_v<Element>};
}

template <class... Types>
std::vector<BlasParameter> of_types(cublasStatus_t (*)(cublasHandle_t, Types...)) {
  return {of_type<Types>()...};
}

// The types cannot tell a scalar from a vector, but the names can.
bool is_scalar(const BlasRoutine& routine, const std::string& name) {
  if (routine.name.ends_with("rotg") || routine.name.ends_with("rotmg")) return true;
  if (routine.name.ends_with("rot")) return name == "c" || name == "s";
  return name == "alpha" || name == "beta" || name == "result" || name == "param";
}

// `declaration` is "(cublasHandle_t handle, int n, const float* const a[])".
BlasRoutine describe(const std::string& symbol, const char* declaration,
                     std::vector<BlasParameter> parameters) {
  BlasRoutine routine = {symbol, symbol.substr(0, symbol.find("_v2")), std::move(parameters)};
  std::istringstream rest(declaration);
  std::string text;
  std::getline(rest, text, ',');
  for (BlasParameter& parameter : routine.parameters) {
    std::getline(rest, text, ',');
    text.erase(text.find_last_not_of(" [])") + 1);
    parameter.name = text.substr(text.find_last_of(" *") + 1);
    if (parameter.role == BlasRole::Data && is_scalar(routine, parameter.name))
      parameter.role = BlasRole::Scalar;
    if (parameter.name == "param") parameter.count = 5;
  }
  return routine;
}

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

int BlasRoutine::index_of(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &BlasParameter::name);
  return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
}

int BlasRoutine::data_type(std::size_t parameter, const void* const* arguments) const {
  const auto value_of = [&](const std::string& name) {
    int value;
    std::memcpy(&value, arguments[index_of(name)], sizeof value);
    return value;
  };
  const BlasParameter& which = parameters.at(parameter);
  switch (which.element) {
  case BlasElement::Float: return CUDA_R_32F;
  case BlasElement::Double: return CUDA_R_64F;
  case BlasElement::ByArgument:
    return which.role == BlasRole::Scalar ? scalar_type(value_of("compute"), value_of("type_c"))
                                          : value_of("type_" + which.name);
  default: return CUDA_R_32I;
  }
}

std::span<const BlasRoutine> blas_routines() {
#define CUPORT_BLAS_ROUTINE(symbol, parameters)                                                    \
  describe(#symbol, #parameters, of_types(static_cast<cublasStatus_t(*) parameters>(nullptr))),
  // Never destroyed: a program's own destructors may call cuBLAS.
  static const auto& routines = *new std::vector<BlasRoutine>{CUPORT_BLAS_ROUTINES};
  return routines;
}

const BlasRoutine* find_blas_routine(std::string_view symbol) {
  const auto routines = blas_routines();
  const auto found = std::ranges::find(routines, symbol, &BlasRoutine::symbol);
  return found == routines.end() ? nullptr : &*found;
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

} // namespace cuport::recording
