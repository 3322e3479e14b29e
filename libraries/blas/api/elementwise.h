// The launches that treat each element alone. The result's view gives the sizes.
#pragma once

#include "libraries/blas/api/launch.h"
#include "libraries/blas/embedded.h"

namespace cuport::blas {

// Runs a kernel whose first parameter is the Domain of `result`.
template <class... Arguments>
void for_each_element(Call& call, const Program& program, const char* entry, const View& result,
                      bool is_crosswise, const Arguments&... arguments) {
  if (result.is_empty()) return;
  const Grid grid(call, result, is_crosswise || result.is_transposed);
  launch(call, call.queue().kernel(program, entry), grid.groups, grid.size, result, grid.domain,
         arguments...);
}

// The same for one of kernels/routines/elementwise.cl.
template <class... Arguments>
void elementwise(Call& call, const char* entry, const View& result, const Arguments&... arguments) {
  for_each_element(call, program_for(call, embedded::kElementwise, result.type), entry, result,
                   false, arguments...);
}

// c = alpha * a + beta * b, where c stores elements. A term whose factor is zero is not read.
void combine(Call& call, const Scalar& alpha, const View& a, const Scalar& beta, const View& b,
             const View& c);

// Between plain matrices, of any type, it keeps every bit.
void assign(Call& call, const View& from, const View& to);

// A factor of zero clears c, whatever it held.
void scale(Call& call, const Scalar& factor, const View& c);

// A plain copy by columns, in a temporary.
View copy_of(Call& call, const View& given);

// Throws unless the types are all one, which is computed in `execution`, and each scalar's or
// result's is that type, that of the execution, or the real part of either.
void expect_types(int execution, std::initializer_list<int> arrays,
                  std::initializer_list<int> scalars);

} // namespace cuport::blas
