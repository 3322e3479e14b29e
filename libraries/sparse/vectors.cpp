// Routines on a sparse vector and a dense one.
#include "libraries/sparse/arrange.h"

#include <algorithm>

namespace cuport::sparse {
namespace {

// Calls body(T, x, y) for checked operands.
template <class Body>
void with_vectors(Call& call, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
                  const Body& body) {
  expect(given(x).view.rows == given(y).view.rows, "the vectors have different sizes");
  call.needs(x->view.major.data, x->view.count);
  call.needs(x->view.values, x->view.count);
  call.needs(y->view.values, y->view.rows);
  with_number(common_type({x->view.type, y->view.type}),
              [&](auto zero) { body(zero, x->view, y->view); });
}

const int* indices_of(Work& work, const Sparse& x) { return plain(work, x.major, x.count); }

void dot(Call& call, cusparseOperation_t operation, cusparseConstSpVecDescr_t sparse,
         cusparseConstDnVecDescr_t dense, void* result, cudaDataType type) {
  with_vectors(call, sparse, dense, [&]<class T>(T, const Sparse& x, const Dense& y) {
    const bool conjugates = x.with(operation).conjugates;
    common_type({type, x.type});
    call.needs(result, 1);
    const int blocks = static_cast<int>(std::clamp(divided_up(x.count, 4L * kThreads), 1L, 1024L));
    T* const sums = call.scratch<T>(blocks);
    T* const sum = call.has_scalars_on_device() ? static_cast<T*>(result) : call.scratch<T>(1);
    call.launch(sparse_dot<T>, blocks, kThreads, x.as<T>(), indices_of(call, x), x.count,
                conjugates, y.as<T>(), blocks == 1 ? sum : sums);
    if (blocks > 1)
      call.launch(sparse_dot<T>, 1, kThreads, sums, nullptr, blocks, false, nullptr, sum);
    if (sum != result) call.deliver(static_cast<T*>(result), sum);
  });
}

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha,
                               cusparseConstSpVecDescr_t x, const void* beta,
                               cusparseDnVecDescr_t y) {
  return run(__func__, handle, [&](Call& call) {
    with_vectors(call, x, y, [&]<class T>(T, const Sparse& from, const Dense& to) {
      const Scalar<T> factor = call.scalar<T>(alpha);
      scale(call, to, call.scalar<T>(beta));
      call.launch_each(scatter<T>, from.count, from.as<T>(), indices_of(call, from), nullptr,
                       from.count, to.as<T>(), to.steps, true, factor.value, factor.at);
    });
  });
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y) {
  return run(__func__, handle, [&](Call& call) {
    with_vectors(call, x, y, [&]<class T>(T, const Sparse& from, const Dense& to) {
      call.launch_each(scatter<T>, from.count, from.as<T>(), indices_of(call, from), nullptr,
                       from.count, to.as<T>(), to.steps, false, {}, nullptr);
    });
  });
}

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x) {
  return run(__func__, handle, [&](Call& call) {
    with_vectors(call, x, y, [&]<class T>(T, const Sparse& to, const Dense& from) {
      call.launch_each(gather<T>, to.count, from.as<T>(), indices_of(call, to), false, to.as<T>(),
                       to.count);
    });
  });
}

cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void* c, const void* s,
                             cusparseSpVecDescr_t x, cusparseDnVecDescr_t y) {
  return run(__func__, handle, [&](Call& call) {
    with_vectors(call, x, y, [&]<class T>(T, const Sparse& first, const Dense& second) {
      const Scalar<T> cosine = call.scalar<T>(c), sine = call.scalar<T>(s);
      call.launch_each(rotate<T>, first.count, first.as<T>(), indices_of(call, first), first.count,
                       second.as<T>(), cosine.value, cosine.at, sine.value, sine.at);
    });
  });
}

cusparseStatus_t cusparseSpVV_bufferSize(CUPORT_SPVV, const void* /*result*/, cudaDataType type,
                                         size_t* bytes) {
  return rehearse(__func__, handle, bytes,
                  [&](Call& call) { dot(call, op_x, x, y, nullptr, type); });
}

cusparseStatus_t cusparseSpVV(CUPORT_SPVV, void* result, cudaDataType type, void* /*buffer*/) {
  return run(__func__, handle, [&](Call& call) { dot(call, op_x, x, y, result, type); });
}
