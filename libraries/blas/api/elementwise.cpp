#include "libraries/blas/api/elementwise.h"

namespace cuport::blas {

void combine(Call& call, const Scalar& alpha, const View& a, const Scalar& beta, const View& b,
             const View& c) {
  if (c.is_transposed)
    return combine(call, alpha, a.transposed(), beta, b.transposed(), c.transposed());
  const bool is_plain = a.is_plain() && b.is_plain() && c.is_plain();
  for_each_element(call, program_for(call, embedded::kElementwise, c.type),
                   is_plain ? "combine_plain" : "combine", c,
                   a.is_transposed || b.is_transposed || a.mirror != Mirror::None, alpha, a, beta,
                   b, c);
}

void assign(Call& call, const View& from, const View& to) {
  if (!from.is_plain() || !to.is_plain()) return combine(call, 1, from, 0, from, to);
  for_each_element(call, moves_for(to.type), "copy", to, from.is_transposed, from, to);
}

void scale(Call& call, const Scalar& factor, const View& c) {
  if (!factor.is(1)) combine(call, factor, c, 0, c, c);
}

View copy_of(Call& call, const View& given) {
  View copy = call.temporary(given.type, given.rows, given.columns,
                             given.batch_step == 0 ? 1 : given.batch);
  assign(call, given, copy);
  copy.batch = given.batch;
  return copy;
}

void expect_types(int execution, std::initializer_list<int> arrays,
                  std::initializer_list<int> scalars) {
  const int type = *arrays.begin();
  const bool is_narrow = type == CUDA_R_16F || type == CUDA_R_16BF;
  const bool is_known = is_narrow || is_double(type) || real_type(type) == CUDA_R_32F;
  const auto suits = [&](int scalar) {
    return scalar == type || scalar == real_type(type) || (is_narrow && scalar == CUDA_R_32F);
  };
  supports(is_known && real_type(execution) == (is_narrow ? CUDA_R_32F : real_type(type)) &&
               std::ranges::count(arrays, type) == std::ssize(arrays) &&
               std::ranges::all_of(scalars, suits),
           "the routine does not take these types together");
}

} // namespace cuport::blas
