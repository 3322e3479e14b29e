// Tuning data: the best method found for each of some shapes.
#pragma once

#include "libraries/blas/gemm/kernel_config.h"
#include "libraries/blas/gemm/problem.h"

#include <vector>

namespace cuport::blas {

struct Method {
  KernelConfig kernel;
  // Whether to copy an operand into the kernel's best layout first. 1: unless it nearly has that
  // layout. 2: always.
  int pack_a = 0, pack_b = 0;
  // Work-groups that keep a compute unit busy. Tiles are split along k to reach it; 0 never splits.
  int fill = 0;
  // CLBlast does the work where it can, and the rest of the method is for where it cannot.
  int clblast = 0;

  bool operator==(const Method&) const = default;
  auto operator<=>(const Method&) const = default;
};

// The same kernel with nothing packed or split, so that it needs no scratch.
inline Method without_scratch(const Method& method) { return {method.kernel}; }

struct Rule {
  Shape shape;
  Method method;
  int gflops = 0;   // As measured, or 0.
  int portable = 0; // Only for CUPORT_SGEMM=portable.
};

} // namespace cuport::blas
