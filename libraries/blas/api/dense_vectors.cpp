#include "libraries/blas/api/dense_vectors.h"

#include "libraries/blas/api/launch.h"
#include "libraries/blas/embedded.h"

#include <climits>
#include <numeric>

namespace cuport::blas {
namespace {

constexpr Index width_of(int type) { return is_double(type) ? 2 : 4; }

cl_kernel dense_kernel(Queue& queue, const char* entry) {
  return queue.kernel(dense_vectors_program(queue.device()), entry);
}

template <class Real>
void launch_axpy(Call& call, const char* entry, const Scalar& alpha, const View& x, const View& y) {
  const Index width = width_of(y.type), size = group_size_on(call);
  const struct {
    cl_long n, x_at, y_at, alpha_at;
    Real alpha;
  } given = {y.rows, x.offset / width, y.offset / width, alpha.memory ? alpha.offset : -1,
             static_cast<Real>(alpha.value.real)};
  call.queue().launch(dense_kernel(call.queue(), entry), divide_up(y.rows, width * size), size,
                      given, alpha.memory ? alpha.memory : x.memory, x.memory, y.memory);
}

template <class Real> void sum_on_host(Call& call, Index groups, void* result) {
  std::vector<Real> sums(2 + groups);
  call.fetch_results(sums.data(), sums.size() * sizeof(Real));
  *static_cast<Real*>(result) =
      static_cast<Real>(std::accumulate(sums.begin() + 2, sums.end(), 0.0));
}

} // namespace

bool are_dense_vectors(Call& call, const View& x, const View& y) {
  const auto is_dense = [](const View& each) {
    return each.row_step == 1 && each.offset % width_of(each.type) == 0;
  };
  return (x.type == CUDA_R_32F || (x.type == CUDA_R_64F && call.queue().device().doubles)) &&
         x.rows > 0 && x.rows / group_size_on(call) < INT_MAX && is_dense(x) && is_dense(y);
}

void dense_axpy(Call& call, const Scalar& alpha, const View& x, const View& y) {
  if (is_double(y.type))
    launch_axpy<double>(call, "axpy_double", alpha, x, y);
  else
    launch_axpy<float>(call, "axpy_float", alpha, x, y);
  call.queue().work().note_only_kernels();
}

Index start_dense_dot(Call& call, const View& x, const View& y, Index groups, cl_mem scratch) {
  StreamQueue& queue = call.queue();
  const Index width = width_of(x.type), packs = divide_up(x.rows, width);
  const Index size = queue.device().is_cpu ? 1 : group_size_on(call);
  // So few are all resident at once, and so they end together.
  const Index share =
      round_up(divide_up(packs, std::min(groups, Index{4} * queue.device().compute_units)), size);
  const cl_long given[] = {x.rows, x.offset / width, y.offset / width, share};
  queue.launch(dense_kernel(queue, is_double(x.type) ? "dot_double" : "dot_float"),
               divide_up(packs, share), size, given, x.memory, y.memory, scratch);
  queue.work().note_only_kernels();
  return divide_up(packs, share);
}

void finish_dense_dot(Call& call, int type, Index groups, void* on_host) {
  if (is_double(type))
    sum_on_host<double>(call, groups, on_host);
  else
    sum_on_host<float>(call, groups, on_host);
}

Program dense_vectors_program(const runtime::Capabilities& device) {
  return {embedded::kDenseVectors, device.doubles ? "-DHAS_DOUBLES" : "-DHAS_DOUBLES=0"};
}

} // namespace cuport::blas
