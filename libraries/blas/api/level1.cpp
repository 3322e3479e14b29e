// Level 1: vectors. A length of zero or less is no error here, and an increment may be zero.
#include "libraries/blas/api/dense_vectors.h"
#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"

namespace cuport::blas {
namespace {

void reduce(Call& call, Reduction operation, const View& x, const View& y, Pointer result) {
  expect(result.address != nullptr, "the pointer to the result is null");
  void* const on_host =
      call.has_scalars_on_device() ? nullptr : const_cast<std::byte*>(result.address);
  if (on_host && x.rows == 0) return libraries::store_element(result.type, on_host, {});
  View to = call.place(result, vector_of(on_host ? 0 : 1, 1));
  StreamQueue& queue = call.queue();
  const runtime::Capabilities& device = queue.device();
  const Index size = device.is_cpu ? 8 : group_size_on(call);
  constexpr Index kLargestPartial = 3 * sizeof(double);
  constexpr Index kMostGroups = StreamQueue::kBytesOfResults / kLargestPartial - 2;
  const Index groups =
      std::min({divide_up(x.rows, 1024), Index{8} * device.compute_units, kMostGroups});
  cl_mem scratch =
      on_host ? queue.results().on_device.get() : queue.scratch(kLargestPartial * (2 + groups));
  runtime::require(scratch != nullptr, cudaErrorMemoryAllocation);
  if (on_host) to.memory = scratch;
  if (groups > 0) {
    const cl_long run = device.is_cpu ? divide_up(x.rows, groups * size) : 1;
    launch(call, queue.kernel(reduction_program(call, operation, x.type), "reduce_vector"), groups,
           size, x, x.rows, run, x, y, scratch);
  }
  launch(call, queue.kernel(reduction_program(call, operation, x.type), "reduce_partials"), 1, size,
         to, static_cast<cl_int>(groups), scratch, to);
  if (on_host) call.fetch_results(on_host, result.element_size());
}

// Routines of one vector take an increment that is not positive for an empty one.
View only_vector(Call& call, Index n, Pointer x, Index incx) {
  return call.vector(x, incx > 0 ? std::max<Index>(n, 0) : 0, incx);
}

template <Reduction kOperation> struct OfOneVector {
  void operator()(Call& call, Index n, Pointer x, Index incx, Pointer result) const {
    const View values = only_vector(call, n, x, incx);
    reduce(call, kOperation, values, values, result);
  }
  void operator()(Call& call, Index n, const void* x, int type, Index incx, Pointer index) const {
    expect_types(is_double(type) ? CUDA_R_64F : CUDA_R_32F, {type}, {});
    (*this)(call, n, {x, type}, incx, index);
  }
  void operator()(Call& call, Index n, const void* x, int type, Index incx, void* result,
                  int type_result, int execution) const {
    expect_types(execution, {type}, {type_result});
    (*this)(call, n, {x, type}, incx, {result, type_result});
  }
};
constexpr OfOneVector<Reduction::Largest> amax;
constexpr OfOneVector<Reduction::Smallest> amin;
constexpr OfOneVector<Reduction::Sizes> asum;
constexpr OfOneVector<Reduction::Norm> nrm2;

template <bool kConjugates> struct Dot {
  void operator()(Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy,
                  Pointer result) const {
    n = std::max<Index>(n, 0);
    if (n > 0 && incx == 1 && incy == 1 && result.address && dense_dot(call, n, x, y, result))
      return;
    reduce(call, Reduction::Dot, call.vector(x, n, incx).conjugated(kConjugates),
           call.vector(y, n, incy), result);
  }
  void operator()(Call& call, Index n, const void* x, int type_x, Index incx, const void* y,
                  int type_y, Index incy, void* result, int type_result, int execution) const {
    expect_types(execution, {type_x, type_y, is_complex(type_x) ? type_result : type_x},
                 {type_result});
    (*this)(call, n, {x, type_x}, incx, {y, type_y}, incy, {result, type_result});
  }
};
constexpr Dot<false> dot;
constexpr Dot<true> dotc;

void axpy(Call& call, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy) {
  if (n <= 0) return;
  expect(alpha.address != nullptr, "a pointer to a scalar is null");
  if (!call.has_scalars_on_device() && call.scalar(alpha).is(0)) return;
  if (incx == 1 && incy == 1 && dense_axpy(call, n, alpha, x, y)) return;
  const Scalar factor = call.scalar(alpha);
  const View from = call.vector(x, n, incx), to = call.vector(y, n, incy);
  combine(call, factor, from, 1, to, to);
}

void axpy(Call& call, Index n, const void* alpha, int type_alpha, const void* x, int type_x,
          Index incx, void* y, int type_y, Index incy, int execution) {
  expect_types(execution, {type_x, type_y}, {type_alpha});
  axpy(call, n, {alpha, type_alpha}, {x, type_x}, incx, {y, type_y}, incy);
}

void scal(Call& call, Index n, Pointer alpha, Pointer x, Index incx) {
  const View values = only_vector(call, n, x, incx);
  if (values.rows > 0) elementwise(call, "multiply_all", values, call.scalar(alpha), values);
}

void scal(Call& call, Index n, const void* alpha, int type_alpha, void* x, int type_x, Index incx,
          int execution) {
  expect_types(execution, {type_x}, {type_alpha});
  scal(call, n, {alpha, type_alpha}, {x, type_x}, incx);
}

template <bool kSwaps> struct Move {
  void operator()(Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy) const {
    if (n <= 0) return;
    const View from = call.vector(x, n, incx), to = call.vector(y, n, incy);
    for_each_element(call, moves_for(y.type), kSwaps ? "exchange" : "copy", to, false, from, to);
  }
  void operator()(Call& call, Index n, const void* x, int type_x, Index incx, void* y, int type_y,
                  Index incy) const {
    supports(type_x == type_y && libraries::size_of_data_type(type_x) != 0,
             "the vectors must have one type");
    (*this)(call, n, {x, type_x, kSwaps}, incx, {y, type_y}, incy);
  }
};
constexpr Move<false> copy;
constexpr Move<true> swap;

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_LEVEL1)
