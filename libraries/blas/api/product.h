// The general product, for the routines that are built on it. It brings any Views into the form
// that the engine of gemm/gemm.h takes.
#pragma once

#include "libraries/blas/api/call.h"
#include "libraries/blas/gemm/problem.h"

namespace cuport::blas {

// c = activation(alpha * a * b + beta * addend + bias). The sizes and the batch are those of c.
struct Multiplication {
  Scalar alpha;
  View a, b;
  Scalar beta;
  View c;
  bool allows_tf32 = false;
  // These are only for real types, and each counts only if it has memory. Without an addend, c is
  // that too. See Epilogue.
  View addend, bias, auxiliary;
  Activation activation = Activation::None;
};

// An a with no columns leaves the product out, and a beta of zero the addend.
void multiply(Call& call, const Multiplication& product);

// The same where b and c are vectors, of any increments.
void multiply_vector(Call& call, const Multiplication& product);

// What the engine of the current device would build for a real product. The Views need only their
// layouts and types, and a bias or an auxiliary matrix any memory at all.
std::vector<Program> programs_for(const Multiplication& product, bool is_gemv = false);

inline void expect_product_types(int type_a, int type_b, int type_c, int compute, int scalars) {
  supports(
      libraries::is_product_type(type_a, type_b, type_c, compute, scalars),
      "cuport does not multiply these types together; docs/cublas.md lists those that it does");
}

// Whether the handle's math mode, or else the compute type, lets floats be rounded to TF32. It also
// notes in the call's context a compute type that is pedantic.
bool choose_arithmetic(Call& call, int compute);

// What the latest product was labelled with, or null.
inline thread_local const char* product_label = nullptr;

} // namespace cuport::blas
