#include "libraries/blas/api/dense_vectors.h"

#include "libraries/blas/api/launch.h"
#include "libraries/blas/embedded.h"
#include "libraries/blas/gemm/kernel_config.h"
#include "runtime_shim/interop/held_arguments.h"

#include <array>
#include <climits>
#include <numeric>

namespace cuport::blas {
namespace {

constexpr Index kPackBytes = 16, kMostGroups = StreamQueue::kBytesOfResults / sizeof(double);

enum class Operation : std::uint8_t { Axpy, Dot };

struct Kind {
  Operation operation;
  int type;
  const char* entry;
};
constexpr Kind kKinds[] = {
    {Operation::Axpy, CUDA_R_32F, "axpy_float"}, {Operation::Axpy, CUDA_R_64F, "axpy_double"},
    {Operation::Dot, CUDA_R_32F, "dot_float"},   {Operation::Dot, CUDA_R_64F, "dot_double"},
    {Operation::Dot, CUDA_R_16F, "dot_half"},    {Operation::Dot, CUDA_R_16BF, "dot_bfloat16"}};

struct Built {
  cl_kernel kernel = nullptr;
  runtime::HeldArguments held;
};

// A short call cannot afford to look its program up. The first argument holds all but the buffers.
template <class Given>
cl_kernel dense_kernel(StreamQueue& queue, const Kind& kind, const Given& given) {
  struct Kernels : std::array<Built, std::size(kKinds)> {};
  auto& [kernel, held] = queue.work().state<Kernels>()[&kind - kKinds];
  if (!kernel) kernel = queue.kernel(dense_vectors_program(queue), kind.entry);
  runtime::check(held.set(kernel, 0, sizeof given, &given), "pass an argument to a BLAS kernel");
  return kernel;
}

struct Vectors {
  const Kind& kind;
  Index n;
  Location x, y;
};

std::optional<Vectors> locate_dense(Call& call, Operation operation, Index n, Pointer x,
                                    Pointer y) {
  const auto number = [](Pointer each) { return reinterpret_cast<std::uintptr_t>(each.address); };
  const Kind* const kind = std::ranges::find_if(
      kKinds, [&](const Kind& each) { return each.operation == operation && each.type == x.type; });
  if (kind == std::end(kKinds) || (is_double(x.type) && !call.queue().device().doubles) ||
      n / group_size_on(call) >= INT_MAX || (number(x) | number(y)) % kPackBytes != 0)
    return std::nullopt;
  const Vectors found = {*kind, n, call.locate(x, n), call.locate(y, n)};
  // The device's copy of registered memory may be aligned otherwise.
  return (found.x.at | found.y.at) % kPackBytes == 0 ? std::optional(found) : std::nullopt;
}

template <class Real> void launch_axpy(Call& call, const Vectors& vectors, Pointer alpha) {
  const auto& [kind, n, x, y] = vectors;
  const bool is_on_device = call.has_scalars_on_device();
  const Location scalar = is_on_device ? call.locate(alpha, 1) : Location{x.memory, -1};
  const struct {
    cl_long n, scalar, x, y;
    Real alpha[sizeof(cl_long) / sizeof(Real)]; // So that there is no padding to compare.
  } given = {
      n, scalar.at, x.at, y.at, {is_on_device ? 0 : libraries::value_at<Real>(alpha.address)}};
  StreamQueue& queue = call.queue();
  const Index size = group_size_on(call), groups = divide_up(n, kPackBytes / sizeof(Real) * size);
  cl_kernel kernel = dense_kernel(queue, kind, given);
  if (x.memory)
    queue.launch<1>(kernel, groups, size, scalar.memory, x.memory, y.memory);
  else
    queue.launch(kernel, groups, size);
  queue.work().note_only_kernels();
}

// As the kernel has it.
struct Dot {
  cl_long n, x, y, result, host, share, groups;
};

class DotProduct {
public:
  DotProduct(Call& call, const Vectors& vectors)
      : call_(call), vectors_(vectors),
        size_(call.queue().device().is_cpu ? 1 : group_size_on(call)) {
    const Index n = vectors.n,
                packs = divide_up(n, kPackBytes / libraries::size_of_data_type(vectors.kind.type));
    // So few are all resident at once, and so they end together.
    const Index groups =
        std::min({kMostGroups, divide_up(n, 1024), Index{4} * call.queue().device().compute_units});
    const Index share = round_up(divide_up(packs, groups), size_);
    given_ = {n, vectors.x.at, vectors.y.at, -1, 0, share, divide_up(packs, share)};
  }

  // The last work-group adds up the sums of all, or else a second launch does.
  void store_on_device(Location result) {
    StreamQueue& queue = call_.queue();
    const bool counts = can_count(queue.device());
    cl_mem sums = queue.scratch(given_.groups * sizeof(double)),
           counter = counts ? queue.counters() : sums;
    runtime::require(sums && counter, cudaErrorMemoryAllocation);
    given_.result = result.at;
    launch(given_.groups, sums, counter, result.memory);
    given_.share = 0;
    if (!counts) launch(1, sums, counter, result.memory);
  }

  // Waits. Where the kernel can leave its sums in the host's memory, no copy has to follow it.
  template <class Real> double sum_on_host() {
    const auto [on_device, on_host] = call_.queue().results();
    runtime::require(static_cast<bool>(on_device), cudaErrorMemoryAllocation);
    given_.host = reinterpret_cast<cl_long>(on_host.get());
    launch(given_.groups, on_device.get(), on_device.get(), on_device.get());
    std::vector<Real> copy(on_host ? 0 : given_.groups);
    on_host ? call_.wait() : call_.fetch_results(copy.data(), copy.size() * sizeof(Real));
    const Real* const sums = on_host ? static_cast<Real*>(on_host.get()) : copy.data();
    return std::accumulate(sums, sums + given_.groups, 0.0);
  }

private:
  void launch(Index groups, cl_mem sums, cl_mem counter, cl_mem result) {
    StreamQueue& queue = call_.queue();
    cl_kernel kernel = dense_kernel(queue, vectors_.kind, given_);
    if (vectors_.x.memory)
      queue.launch<1>(kernel, groups, size_, sums, counter, vectors_.x.memory, vectors_.y.memory,
                      result);
    else
      queue.launch<1>(kernel, groups, size_, sums, counter);
    queue.work().note_only_kernels();
  }

  Call& call_;
  const Vectors& vectors_;
  Index size_;
  Dot given_ = {};
};

} // namespace

bool dense_axpy(Call& call, Index n, Pointer alpha, Pointer x, Pointer y) {
  const std::optional<Vectors> vectors = locate_dense(call, Operation::Axpy, n, x, y);
  if (!vectors) return false;
  (is_double(x.type) ? launch_axpy<double> : launch_axpy<float>)(call, *vectors, alpha);
  return true;
}

bool dense_dot(Call& call, Index n, Pointer x, Pointer y, Pointer result) {
  if (result.type != x.type) return false;
  const std::optional<Vectors> vectors = locate_dense(call, Operation::Dot, n, x, y);
  if (!vectors) return false;
  DotProduct product(call, *vectors);
  if (call.has_scalars_on_device())
    product.store_on_device(call.locate(result, 1));
  else
    libraries::store_element(
        result.type, const_cast<std::byte*>(result.address),
        {is_double(x.type) ? product.sum_on_host<double>() : product.sum_on_host<float>()});
  return true;
}

Program dense_vectors_program(StreamQueue& queue) {
  const runtime::Capabilities& device = queue.device();
  Program program = {embedded::kDenseVectors};
  define(program.options, "HAS_DOUBLES", device.doubles);
  define(program.options, "BY_ADDRESS", queue.work().takes_addresses());
  define(program.options, "COUNTS", can_count(device));
  define(program.options, "PTX", device.nvidia_architecture != 0);
  return program;
}

} // namespace cuport::blas
