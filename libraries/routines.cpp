#include "libraries/routines.h"

#include "support/narrow_floats.h"

#include <cublas_api.h>

#include <algorithm>
#include <utility>

namespace cuport::libraries {
namespace {

template <class T> void put(void* address, T value) { std::memcpy(address, &value, sizeof value); }

// An 8-bit float, which but for a factor has the bits of a half with a shorter fraction.
struct ByteFloat {
  int fraction_bits;
  double factor, largest;

  double value_of(std::uint8_t byte) const {
    if (byte % 128 == 127) return std::nan("");
    return factor * support::kHalf.value_of(byte / 128 << 15 | byte % 128 << (10 - fraction_bits));
  }

  std::uint8_t bits_of(double value) const {
    if (std::isnan(value)) return 127;
    const double size = std::min(std::abs(value), largest) / factor;
    const double step = std::ldexp(1, std::max(std::ilogb(size), -14) - fraction_bits);
    const int half = support::kHalf.bits_of(std::nearbyint(size / step) * step);
    return half >> (10 - fraction_bits) | (std::signbit(value) ? 128 : 0);
  }
};

constexpr ByteFloat kE4m3 = {3, 256, 448}, kE5m2 = {2, 1, 57344};

} // namespace

int Routine::data_type(const Operand& pointer, Arguments arguments) const {
  if (pointer.element) return *pointer.element;
  const int type = value_at<int>(arguments[index_of(pointer.typed_by)]);
  const std::optional<int> compute = compute_type(arguments);
  return pointer.has_compute_type && compute ? scalar_type(*compute, type) : type;
}

std::optional<int> Routine::compute_type(Arguments arguments) const {
  const auto found = std::ranges::find(operands, Role::ComputeType, &Operand::role);
  if (found == operands.end()) return std::nullopt;
  return value_at<int>(arguments[found - operands.begin()]);
}

StoredArguments::StoredArguments(const Routine& routine, Arguments arguments,
                                 bool scalars_on_device) {
  // Room for an argument and for elements of any type, so that nothing moves as it is filled.
  const std::size_t count = routine.operands.size();
  std::size_t room = 0;
  for (const Operand& operand : routine.operands)
    room += operand.size + operand.count * sizeof(Parts);
  words_.resize(2 * count + room / sizeof(void*) + 1);
  pointers_ = {words_.data() + count, std::size_t{0}};
  auto* next = reinterpret_cast<std::byte*>(words_.data() + 2 * count);
  const auto keep = [&](const void* from, std::size_t size) -> const void* {
    return std::memcpy(std::exchange(next, next + size), from, size);
  };
  for (std::size_t i = 0; i < count; ++i) {
    const Operand& operand = routine.operands[i];
    const void* value = arguments[i];
    const void* pointer = operand.is_pointer() ? value_at<const void*>(value) : nullptr;
    const bool is_read_from_host =
        operand.role == Role::Scalar && !operand.is_written && !scalars_on_device;
    if (pointer && (is_read_from_host || operand.is_on_host)) {
      pointer = keep(pointer, std::size_t{operand.count} *
                                  size_of_data_type(routine.data_type(operand, arguments)));
      value = static_cast<const void*>(&pointer);
    } else if (pointer) {
      pointers_ = {pointers_.data(), pointers_.size() + 1};
      pointers_.back() = pointer;
    }
    words_[i] = keep(value, operand.size);
  }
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
  case kIndex64:
  case CUDA_R_64F:
  case CUDA_C_32F:
  case CUDA_C_32I:
  case CUDA_C_32U: return 8;
  case CUDA_C_64F: return 16;
  default: return 0;
  }
}

Parts load_element(int type, const void* address) {
  switch (type) {
  case CUDA_R_32F: return {value_at<float>(address)};
  case CUDA_R_64F: return {value_at<double>(address)};
  case CUDA_R_16F: return {support::kHalf.value_of(value_at<std::uint16_t>(address))};
  case CUDA_R_16BF: return {support::kBfloat16.value_of(value_at<std::uint16_t>(address))};
  case CUDA_R_8F_E4M3: return {kE4m3.value_of(value_at<std::uint8_t>(address))};
  case CUDA_R_8F_E5M2: return {kE5m2.value_of(value_at<std::uint8_t>(address))};
  case CUDA_C_32F: return {value_at<float2>(address).x, value_at<float2>(address).y};
  case CUDA_C_64F: return value_at<Parts>(address);
  case CUDA_R_8I: return {1.0 * value_at<std::int8_t>(address)};
  case CUDA_R_32I: return {1.0 * value_at<std::int32_t>(address)};
  default: return {static_cast<double>(value_at<std::int64_t>(address))};
  }
}

void store_element(int type, void* address, Parts value) {
  const auto [x, y] = value;
  switch (type) {
  case CUDA_R_32F: return put<float>(address, x);
  case CUDA_R_64F: return put(address, x);
  case CUDA_R_16F: return put(address, support::kHalf.bits_of(x));
  case CUDA_R_16BF: return put(address, support::kBfloat16.bits_of(x));
  case CUDA_R_8F_E4M3: return put(address, kE4m3.bits_of(x));
  case CUDA_R_8F_E5M2: return put(address, kE5m2.bits_of(x));
  case CUDA_C_32F: return put(address, make_cuFloatComplex(x, y));
  case CUDA_C_64F: return put(address, value);
  case CUDA_R_8I: return put<std::int8_t>(address, std::llrint(std::clamp(x, -128., 127.)));
  case CUDA_R_32I: return put<std::int32_t>(address, std::llrint(x));
  default: return put<std::int64_t>(address, std::llrint(x));
  }
}

bool is_fp8(int type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

int scalar_type(int compute, int type_of_c) {
  const bool is_complex = type_of_c == CUDA_C_32F || type_of_c == CUDA_C_64F;
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC: return is_complex ? CUDA_C_64F : CUDA_R_64F;
  case CUBLAS_COMPUTE_32F:
  case CUBLAS_COMPUTE_32F_PEDANTIC:
  case CUBLAS_COMPUTE_32F_FAST_16F:
  case CUBLAS_COMPUTE_32F_FAST_16BF:
  case CUBLAS_COMPUTE_32F_FAST_TF32: return is_complex ? CUDA_C_32F : CUDA_R_32F;
  default: return compute; // Programs in C still pass a data type here, as before CUDA 11.
  }
}

bool is_product_type(int type_a, int type_b, int type_c, int compute, int type_of_scalars) {
  const int arithmetic = scalar_type(compute, type_c);
  if (type_a != type_b) return false;
  if (type_c == CUDA_R_8I)
    return type_a == type_c && arithmetic == CUDA_R_32I && type_of_scalars == CUDA_R_32F;
  if (type_of_scalars != arithmetic) return false;
  const bool is_narrow = type_a == CUDA_R_16F || type_a == CUDA_R_16BF;
  switch (arithmetic) {
  case CUDA_R_32I: return type_a == CUDA_R_8I && type_c == arithmetic;
  case CUDA_R_32F:
    if (type_c != arithmetic) return is_narrow && type_c == type_a;
    return is_narrow || type_a == CUDA_R_8I || type_a == arithmetic;
  case CUDA_R_16F:
  case CUDA_R_64F:
  case CUDA_C_32F:
  case CUDA_C_64F: return type_a == arithmetic && type_c == arithmetic;
  default: return false;
  }
}

} // namespace cuport::libraries
