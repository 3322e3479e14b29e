#include "libraries/blas/api/dense_vectors.h"

#include "libraries/blas/api/launch.h"
#include "libraries/blas/embedded.h"
#include "runtime_shim/interop/held_arguments.h"

#include <climits>
#include <numeric>

namespace cuport::blas {
namespace {

constexpr Index kPackBytes = 16, kMostGroups = 2048;
static_assert((2 + kMostGroups) * sizeof(double) <= StreamQueue::kBytesOfResults);

enum Kernel : std::uint8_t { kAxpy, kDot };

struct Built {
  cl_kernel kernel = nullptr;
  runtime::HeldArguments held;
};

// A short call cannot afford to look its program up. The first argument holds all but the buffers.
template <class Given>
cl_kernel dense_kernel(StreamQueue& queue, Kernel which, int type, const Given& given) {
  constexpr const char* kEntries[][2] = {{"axpy_float", "axpy_double"},
                                         {"dot_float", "dot_double"}};
  struct Kernels {
    Built all[2][2];
  };
  auto& [kernel, held] = queue.work().state<Kernels>().all[which][is_double(type)];
  if (!kernel)
    kernel = queue.kernel(dense_vectors_program(queue), kEntries[which][is_double(type)]);
  runtime::check(held.set(kernel, 0, sizeof given, &given), "pass an argument to a BLAS kernel");
  return kernel;
}

struct Vectors {
  Location x, y;
};

std::optional<Vectors> locate_dense(Call& call, Index n, Pointer x, Pointer y) {
  const auto number = [](Pointer each) { return reinterpret_cast<std::uintptr_t>(each.address); };
  if (!(x.type == CUDA_R_32F || (x.type == CUDA_R_64F && call.queue().device().doubles)) ||
      n / group_size_on(call) >= INT_MAX || (number(x) | number(y)) % kPackBytes != 0)
    return std::nullopt;
  const Vectors found = {call.locate(x, n), call.locate(y, n)};
  // The device's copy of registered memory may be aligned otherwise.
  return (found.x.at | found.y.at) % kPackBytes == 0 ? std::optional(found) : std::nullopt;
}

template <class Real>
void launch_axpy(Call& call, Index n, Pointer alpha, int type, const Vectors& vectors) {
  const auto& [x, y] = vectors;
  const bool is_on_device = call.has_scalars_on_device();
  const Location scalar = is_on_device ? call.locate(alpha, 1) : Location{x.memory, -1};
  const struct {
    cl_long n, scalar, x, y;
    Real alpha[sizeof(cl_long) / sizeof(Real)]; // So that there is no padding to compare.
  } given = {
      n, scalar.at, x.at, y.at, {is_on_device ? 0 : libraries::value_at<Real>(alpha.address)}};
  StreamQueue& queue = call.queue();
  const Index size = group_size_on(call), groups = divide_up(n, kPackBytes / sizeof(Real) * size);
  cl_kernel kernel = dense_kernel(queue, kAxpy, type, given);
  if (x.memory)
    queue.launch<1>(kernel, groups, size, scalar.memory, x.memory, y.memory);
  else
    queue.launch(kernel, groups, size);
  queue.work().note_only_kernels();
}

// Returns how many work-groups it took.
Index launch_dot(Call& call, Index n, int type, const Vectors& vectors, Index most_groups,
                 cl_mem scratch, const void* on_host) {
  const auto& [x, y] = vectors;
  StreamQueue& queue = call.queue();
  const Index packs = divide_up(n, kPackBytes / libraries::size_of_data_type(type));
  const Index size = queue.device().is_cpu ? 1 : group_size_on(call);
  // So few are all resident at once, and so they end together.
  const Index groups =
      std::min({most_groups, divide_up(n, 1024), Index{4} * queue.device().compute_units});
  const Index share = round_up(divide_up(packs, groups), size);
  const cl_long given[] = {n, x.at, y.at, share, reinterpret_cast<cl_long>(on_host)};
  cl_kernel kernel = dense_kernel(queue, kDot, type, given);
  if (x.memory)
    queue.launch<1>(kernel, divide_up(packs, share), size, scratch, x.memory, y.memory);
  else
    queue.launch<1>(kernel, divide_up(packs, share), size, scratch);
  queue.work().note_only_kernels();
  return divide_up(packs, share);
}

// Where the kernel can leave its sums in the host's memory, no copy has to follow it.
template <class Real>
void dot_on_host(Call& call, Index n, int type, const Vectors& vectors, void* result) {
  const StreamQueue::Results results = call.queue().results();
  runtime::require(static_cast<bool>(results.on_device), cudaErrorMemoryAllocation);
  const Index groups = launch_dot(call, n, type, vectors, kMostGroups, results.on_device.get(),
                                  results.on_host.get());
  std::vector<Real> copy(results.on_host ? 0 : 2 + groups);
  results.on_host ? call.wait() : call.fetch_results(copy.data(), copy.size() * sizeof(Real));
  const Real* const sums =
      (results.on_host ? static_cast<Real*>(results.on_host.get()) : copy.data()) + 2;
  *static_cast<Real*>(result) = static_cast<Real>(std::accumulate(sums, sums + groups, 0.0));
}

} // namespace

bool dense_axpy(Call& call, Index n, Pointer alpha, Pointer x, Pointer y) {
  const std::optional<Vectors> vectors = locate_dense(call, n, x, y);
  if (vectors)
    (is_double(x.type) ? launch_axpy<double> : launch_axpy<float>)(call, n, alpha, x.type,
                                                                   *vectors);
  return vectors.has_value();
}

bool dense_dot_on_host(Call& call, Index n, Pointer x, Pointer y, void* result) {
  const std::optional<Vectors> vectors = locate_dense(call, n, x, y);
  if (vectors)
    (is_double(x.type) ? dot_on_host<double> : dot_on_host<float>)(call, n, x.type, *vectors,
                                                                   result);
  return vectors.has_value();
}

bool start_dense_dot(Call& call, Index n, Pointer x, Pointer y, Index& groups, cl_mem scratch) {
  const std::optional<Vectors> vectors = locate_dense(call, n, x, y);
  if (vectors) groups = launch_dot(call, n, x.type, *vectors, groups, scratch, nullptr);
  return vectors.has_value();
}

Program dense_vectors_program(StreamQueue& queue) {
  Program program = {embedded::kDenseVectors};
  define(program.options, "HAS_DOUBLES", queue.device().doubles);
  define(program.options, "BY_ADDRESS", queue.work().takes_addresses());
  return program;
}

} // namespace cuport::blas
