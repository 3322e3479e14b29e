// The launches of kernels/elementwise.cl, for float and double. The result's view gives the sizes.
#pragma once

#include "libraries/blas/api/call.h"

#include <array>

namespace cuport::blas {

// One of our own programs for T. Throws if the device has no double precision and needs it.
template <class T> Program typed_program(const Queue& queue, std::string_view source);

// A power of two.
std::size_t group_size_on(const Queue& queue);

// c = alpha * a + beta * b, in the given triangle of c. A term whose factor is zero is not read.
template <class T>
void combine(Queue& queue, T alpha, const View& a, T beta, const View& b, const View& c,
             cublasFillMode_t part = CUBLAS_FILL_MODE_FULL);

template <class T>
void multiply_elements(Queue& queue, const View& a, const View& b, const View& c);

// Applies a column-major 2 x 2 matrix to each pair (x, y).
template <class T>
void transform(Queue& queue, const View& x, const View& y, const std::array<T, 4>& h);

template <class T> void assign(Queue& queue, const View& from, const View& to) {
  combine<T>(queue, 1, from, 0, from, to);
}

// A factor of zero clears c, whatever it held.
template <class T>
void scale(Queue& queue, T factor, const View& c, cublasFillMode_t part = CUBLAS_FILL_MODE_FULL) {
  if (factor != 1) combine<T>(queue, factor, c, 0, c, c, part);
}

} // namespace cuport::blas
