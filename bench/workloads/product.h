// The problem C = A B, which three workloads share, and a check of it that costs no product.
//
// For a random vector x, each row of C x must equal that of A (B x). Every element of C takes part
// with a weight of 1 to 2 in size, so one that is wrong by more than a row's rounding shows.
#pragma once

#include "bench/workloads/problem.h"
#include "bench/workloads/values.h"

namespace cuport::bench {

template <class T, class Factor = T> struct Product {
  int m, n, k;
  Array<Factor> a, b;
  Array<T> c, scratch;
};

// Allocates and fills the matrices of the axis "size", and sets the problem's work and check. For
// int, float and double, and for float with factors of _Float16.
template <class T, class Factor = T>
Product<T, Factor> set_up_product(Problem& problem, const Values& values, double scratch_count);

} // namespace cuport::bench
