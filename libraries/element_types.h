// The cudaDataType of each C type that the rows of routines name.
#pragma once

#include "libraries/routines.h"

#include <cublas_api.h>

namespace cuport::libraries {

// Of a pointer, that of what it leads to. Nothing for any other type.
template <class T> constexpr std::optional<int> kElement = std::nullopt;
template <class T> constexpr std::optional<int> kElement<T*> = kElement<std::remove_const_t<T>>;
template <> inline constexpr std::optional<int> kElement<int> = CUDA_R_32I;
template <> inline constexpr std::optional<int> kElement<std::int64_t> = kIndex64;
template <> inline constexpr std::optional<int> kElement<float> = CUDA_R_32F;
template <> inline constexpr std::optional<int> kElement<double> = CUDA_R_64F;
template <> inline constexpr std::optional<int> kElement<cuComplex> = CUDA_C_32F;
template <> inline constexpr std::optional<int> kElement<cuDoubleComplex> = CUDA_C_64F;
template <> inline constexpr std::optional<int> kElement<__half> = CUDA_R_16F;
template <> inline constexpr std::optional<int> kElement<__nv_bfloat16> = CUDA_R_16BF;

} // namespace cuport::libraries
