// Level 1: vectors. A length of zero or less is no error here, and an increment may be zero.
#include "libraries/blas/api/entry.h"
#include "libraries/blas/api/to_clblast.h"
#include "libraries/blas/embedded.h"

namespace cuport::blas {
namespace {

// As kernels/reduce.cl numbers them.
enum class Reduction : std::uint8_t { Norm, Largest, Smallest };

template <class T, class Result>
void reduce(Call& call, Reduction operation, int n, const T* x, int incx, Result* result) {
  if (n <= 0 || incx <= 0) return call.store<Result>(result, 0);
  const View values = call.vector(x, n, incx);
  Queue& queue = call.queue();
  const auto size = static_cast<Index>(group_size_on(queue));
  const auto groups = static_cast<cl_int>(
      std::min(divide_up(n, 4 * size), Index{8} * queue.device().compute_units));
  Program program = typed_program<T>(queue, embedded::kReduce);
  define(program.options, "OPERATION", static_cast<int>(operation));
  define(program.options, "GROUP_SIZE", size);
  cl_mem space = call.result_space(sizeof(T) * 3 * (1 + groups));
  queue.launch(queue.kernel(program, "reduce_vector"), groups, size, n, values.memory,
               values.offset, values.row_step, space);
  queue.launch(queue.kernel(program, "reduce_partials"), 1, size, groups, space);
  call.deliver(space, result, sizeof *result);
}

template <class T> void asum(Call& call, int n, const T* x, int incx, T* result) {
  if (n <= 0 || incx <= 0) return call.store<T>(result, 0);
  const View values = call.vector(x, n, incx);
  cl_mem space = call.result_space(sizeof(T));
  CUPORT_CLBLAST(T, asum)(call, n, space, 0, as_vector(values));
  call.deliver(space, result, sizeof(T));
}

template <class T>
void dot(Call& call, int n, const T* x, int incx, const T* y, int incy, T* result) {
  if (n <= 0) return call.store<T>(result, 0);
  const View first = forward<T>(call, call.vector(x, n, incx));
  const View second = forward<T>(call, call.vector(y, n, incy));
  cl_mem space = call.result_space(sizeof(T));
  CUPORT_CLBLAST(T, dot)(call, n, space, 0, as_vector(first), as_vector(second));
  call.deliver(space, result, sizeof(T));
}

template <class T>
void axpy(Call& call, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  if (n <= 0) return;
  const T factor = call.load(alpha);
  if (factor == 0) return;
  const View from = call.vector(x, n, incx), to = call.vector(y, n, incy);
  if (incx <= 0 || incy <= 0) return combine<T>(call.queue(), factor, from, 1, to, to);
  CUPORT_CLBLAST(T, axpy)(call, n, factor, as_vector(from), as_vector(to));
}

template <class T> void copy(Call& call, int n, const T* x, int incx, T* y, int incy) {
  if (n > 0) assign<T>(call.queue(), call.vector(x, n, incx), call.vector(y, n, incy));
}

template <class T> void swap(Call& call, int n, T* x, int incx, T* y, int incy) {
  if (n <= 0) return;
  const View given_x = call.vector(x, n, incx), given_y = call.vector(y, n, incy);
  const View first = forward<T>(call, given_x), second = forward<T>(call, given_y);
  CUPORT_CLBLAST(T, swap)(call, n, as_vector(first), as_vector(second));
  put_back<T>(call, first, given_x);
  put_back<T>(call, second, given_y);
}

template <class T> void scal(Call& call, int n, const T* alpha, T* x, int incx) {
  if (n <= 0 || incx <= 0) return;
  const T factor = call.load(alpha);
  CUPORT_CLBLAST(T, scal)(call, n, factor, as_vector(call.vector(x, n, incx)));
}

template <class T> void amax(Call& call, int n, const T* x, int incx, int* result) {
  reduce(call, Reduction::Largest, n, x, incx, result);
}

template <class T> void amin(Call& call, int n, const T* x, int incx, int* result) {
  reduce(call, Reduction::Smallest, n, x, incx, result);
}

template <class T> void nrm2(Call& call, int n, const T* x, int incx, T* result) {
  reduce(call, Reduction::Norm, n, x, incx, result);
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL1)
