// What the arguments of cuFFT's planners mean, for cuport's library and for the recorder that
// stands before NVIDIA's. Bad arguments throw a Refusal.
#pragma once

#include "libraries/common/work.h"

#include <cufft.h>
#include <cuport/tools/fft_call.h>

#include <optional>

namespace cuport::fft {

using namespace libraries;

// Real rows are padded in place, and a plan is made before it is known where it will run.
struct Request {
  Problem apart, in_place;
};

inline void refuse_unless(bool holds, cufftResult status) {
  if (!holds) throw Refusal{status};
}

// The steps of an array that has these sizes and no gaps but at the end of each row.
inline Steps dense_steps(const std::array<long, 4>& sizes, long row) {
  return {sizes[1] * sizes[2] * row, sizes[2] * row, row, 1};
}

// The complex numbers in a row of the spectrum.
inline long spectrum_row(const Problem& problem) {
  return problem.kind == Problem::Kind::Complex ? problem.sizes[3] : problem.sizes[3] / 2 + 1;
}

inline Problem problem_of(cufftType type) {
  using enum Problem::Kind;
  switch (value_of(type)) {
  case CUFFT_C2C: return {Complex, false};
  case CUFFT_Z2Z: return {Complex, true};
  case CUFFT_R2C: return {RealToComplex, false};
  case CUFFT_D2Z: return {RealToComplex, true};
  case CUFFT_C2R: return {ComplexToReal, false};
  case CUFFT_Z2D: return {ComplexToReal, true};
  default: throw Refusal{CUFFT_INVALID_TYPE};
  }
}

// No count of bytes may overflow.
inline long checked_product(long a, long b) {
  long product = 0;
  refuse_unless(a > 0 && b > 0 && !__builtin_mul_overflow(a, b, &product) && product < 1L << 56,
                CUFFT_INVALID_SIZE);
  return product;
}

inline Request basic_request(Problem problem) {
  const Steps spectrum = dense_steps(problem.sizes, spectrum_row(problem));
  problem.in = problem.out = spectrum;
  Request request = {problem, problem};
  if (problem.kind == Problem::Kind::Complex) return request;
  const auto real = problem.kind == Problem::Kind::RealToComplex ? &Problem::in : &Problem::out;
  request.apart.*real = dense_steps(problem.sizes, problem.sizes[3]);
  request.in_place.*real = dense_steps(problem.sizes, 2 * spectrum_row(problem));
  return request;
}

// `row` elements of each row are used.
template <class Int>
Steps steps_of(const Problem& problem, int rank, const Int* sizes, long stride, long distance,
               long row) {
  refuse_unless(distance >= 0, CUFFT_INVALID_SIZE);
  Steps steps = {problem.sizes[0] > 1 ? distance : 0, 0, 0, checked_product(stride, 1)};
  for (int axis = 3; axis > 4 - rank; --axis) {
    const long size = sizes[axis + rank - 4];
    refuse_unless(size >= (axis == 3 ? row : problem.sizes[axis]), CUFFT_INVALID_SIZE);
    steps[axis - 1] = checked_product(steps[axis], size);
  }
  return steps;
}

template <class Int>
Request request_of(int rank, const Int* n, const Int* in_sizes, long in_stride, long in_distance,
                   const Int* out_sizes, long out_stride, long out_distance, cufftType type,
                   long batches) {
  Problem problem = problem_of(type);
  refuse_unless(rank >= 1 && rank <= 3 && n, CUFFT_INVALID_SIZE);
  long elements = problem.sizes[0] = batches;
  for (int i = 0; i < rank; ++i)
    elements = checked_product(elements, problem.sizes[4 - rank + i] = n[i]);
  if (!in_sizes || !out_sizes) return basic_request(problem);
  const auto row_of = [&](Problem::Kind real_for) {
    return problem.kind == real_for ? problem.sizes[3] : spectrum_row(problem);
  };
  problem.in = steps_of(problem, rank, in_sizes, in_stride, in_distance,
                        row_of(Problem::Kind::RealToComplex));
  problem.out = steps_of(problem, rank, out_sizes, out_stride, out_distance,
                         row_of(Problem::Kind::ComplexToReal));
  return {problem, problem};
}

inline Request request_of(std::initializer_list<int> n, cufftType type, int batches = 1) {
  return request_of<int>(static_cast<int>(n.size()), n.begin(), nullptr, 1, 0, nullptr, 1, 0, type,
                         batches);
}

// Nothing for a precision other than single and double.
inline std::optional<cufftType> type_of(cudaDataType in, cudaDataType out, cudaDataType compute) {
  const bool is_double = compute == CUDA_C_64F || compute == CUDA_R_64F;
  if (!is_double && compute != CUDA_C_32F && compute != CUDA_R_32F) return std::nullopt;
  const cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F;
  const cudaDataType complex = is_double ? CUDA_C_64F : CUDA_C_32F;
  if (in == real && out == complex) return is_double ? CUFFT_D2Z : CUFFT_R2C;
  if (in == complex && out == real) return is_double ? CUFFT_Z2D : CUFFT_C2R;
  refuse_unless(in == complex && out == complex, CUFFT_INVALID_TYPE);
  return is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

// A real transform has only one.
inline int direction_of(const Problem& problem, int given) {
  if (problem.kind == Problem::Kind::Complex) return given;
  return problem.kind == Problem::Kind::RealToComplex ? CUFFT_FORWARD : CUFFT_INVERSE;
}

inline const char* routine_of(const Problem& problem) {
  constexpr const char* kNames[][2] = {{"cufftExecC2C", "cufftExecZ2Z"},
                                       {"cufftExecR2C", "cufftExecD2Z"},
                                       {"cufftExecC2R", "cufftExecZ2D"}};
  return kNames[static_cast<int>(problem.kind)][problem.is_double];
}

inline Call call_of(const Problem& problem, const void* in, void* out, int direction) {
  return {static_cast<int>(problem.kind),
          problem.is_double,
          direction,
          problem.sizes,
          problem.in,
          problem.out,
          in,
          out};
}

inline std::size_t complex_size(const Problem& problem) { return problem.is_double ? 16 : 8; }

// From the first element of a complex input to its last.
inline std::size_t input_bytes(const Problem& problem) {
  long elements = 1 + (spectrum_row(problem) - 1) * problem.in[3];
  for (int axis = 0; axis < 3; ++axis) elements += (problem.sizes[axis] - 1) * problem.in[axis];
  return elements * complex_size(problem);
}

} // namespace cuport::fft
