#include "libraries/blas/api/elementwise.h"

#include "libraries/blas/embedded.h"

#include <bit>

namespace cuport::blas {
namespace {

// The kernels' View and Domain.
struct Steps {
  cl_long offset, row_step, column_step, batch_step;
};
struct Domain {
  cl_int rows, columns, height, part;
};

Steps steps_of(const View& view) {
  return {view.offset, view.row_step, view.column_step, view.batch_step};
}

// `crosswise` makes work-groups square, for an operand that is read along its rows.
template <class T, class... Arguments>
void launch(Queue& queue, const char* entry, const View& result, cublasFillMode_t part,
            bool crosswise, const Arguments&... arguments) {
  const std::size_t size = group_size_on(queue);
  const auto height = static_cast<cl_int>(
      std::min({size, std::bit_ceil<std::size_t>(result.rows), crosswise ? 16 : size}));
  const Index groups = divide_up(result.rows, height) *
                       divide_up(result.columns, static_cast<Index>(size) / height) * result.batch;
  queue.launch(queue.kernel(typed_program<T>(queue, embedded::kElementwise), entry), groups, size,
               Domain{result.rows, result.columns, height, static_cast<cl_int>(part)},
               arguments...);
}

} // namespace

template <class T> Program typed_program(const Queue& queue, std::string_view source) {
  if (std::is_same_v<T, float>)
    return {source, queue.device().precise_divide_sqrt
                        ? "-DREAL=float -cl-fp32-correctly-rounded-divide-sqrt"
                        : "-DREAL=float"};
  if (!queue.device().doubles)
    throw runtime::Error(cudaErrorNotSupported, queue.device().name + " has no double precision");
  return {source, "-DREAL=double -DIS_DOUBLE"};
}

std::size_t group_size_on(const Queue& queue) {
  return std::bit_floor(std::min<std::size_t>(256, queue.device().max_group_size));
}

template <class T>
void combine(Queue& queue, T alpha, const View& a, T beta, const View& b, const View& c,
             cublasFillMode_t part) {
  const bool crosswise = c.columns > 1 && (a.row_step != 1 || b.row_step != 1);
  launch<T>(queue, "combine", c, part, crosswise, alpha, a.memory, steps_of(a), beta, b.memory,
            steps_of(b), c.memory, steps_of(c));
}

template <class T>
void multiply_elements(Queue& queue, const View& a, const View& b, const View& c) {
  launch<T>(queue, "multiply", c, CUBLAS_FILL_MODE_FULL, false, a.memory, steps_of(a), b.memory,
            steps_of(b), c.memory, steps_of(c));
}

template <class T>
void transform(Queue& queue, const View& x, const View& y, const std::array<T, 4>& h) {
  launch<T>(queue, "transform", x, CUBLAS_FILL_MODE_FULL, false, x.memory, steps_of(x), y.memory,
            steps_of(y), h[0], h[1], h[2], h[3]);
}

#define INSTANTIATE(T)                                                                             \
  template Program typed_program<T>(const Queue&, std::string_view);                               \
  template void combine(Queue&, T, const View&, T, const View&, const View&, cublasFillMode_t);    \
  template void multiply_elements<T>(Queue&, const View&, const View&, const View&);               \
  template void transform(Queue&, const View&, const View&, const std::array<T, 4>&);
INSTANTIATE(float)
INSTANTIATE(double)

} // namespace cuport::blas
