#include "libraries/blas/api/call.h"

#include "libraries/lt_matmul.h"

#include <cstring>

namespace cuport::blas {
namespace {

void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw runtime::Error(status);
}

cublasStatus_t status_of(cudaError_t error) {
  switch (error) {
  case cudaErrorInvalidValue: return CUBLAS_STATUS_INVALID_VALUE;
  case cudaErrorMemoryAllocation: return CUBLAS_STATUS_ALLOC_FAILED;
  case cudaErrorNotSupported: return CUBLAS_STATUS_NOT_SUPPORTED;
  case cudaErrorNoDevice:
  case cudaErrorInsufficientDriver:
  case cudaErrorInitializationError: return CUBLAS_STATUS_NOT_INITIALIZED;
  default: return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

template <class Option>
bool is_second(Option given, Option first, Option second, const char* what) {
  expect(given == first || given == second, what);
  return given == second;
}

constexpr Index kFarthest = Index{1}
                            << 56; // Past any memory, and safe to add and to count in bytes.

// The least and the greatest offset of an element from element (0, 0).
std::pair<Index, Index> reach_of(const View& view) {
  Index lowest = 0, highest = 0;
  for (const auto& [count, step] : {std::pair{view.rows, view.row_step},
                                    {view.columns, view.column_step},
                                    {view.batch, view.batch_step}}) {
    Index span = 0;
    const bool overflows = __builtin_mul_overflow(count - 1, step, &span);
    expect(!overflows && span < kFarthest && span > -kFarthest,
           "an operand is larger than any memory");
    (span < 0 ? lowest : highest) += span;
  }
  return {lowest, highest};
}

auto find_operand(StreamQueue& queue, auto find, Pointer first, Index count) {
  try {
    return (queue.*find)(first.address, count, first.element_size(), first.is_written);
  } catch (const runtime::Error& error) {
    if (error.code() != cudaErrorInvalidValue) throw;
    throw_invalid("an operand is misaligned, or not within one allocation of the device");
  }
}

// Null if the routine has no such operand.
int* info_of(const libraries::Routine& routine, libraries::Arguments arguments) {
  const auto operand = std::ranges::find(routine.operands, true, &libraries::Operand::is_on_host);
  if (operand == routine.operands.end()) return nullptr;
  int* const info = libraries::value_at<int*>(arguments[operand - routine.operands.begin()]);
  expect(info != nullptr, "the pointer to info is null");
  return info;
}

} // namespace

cublasStatus_t status_of_exception(const char* routine) noexcept {
  std::string_view name = routine;
  name = name.substr(0, name.find('_'));
  try {
    throw;
  } catch (const runtime::Error& error) {
    if (*error.what()) runtime::report(std::string(name) + ": " + error.what());
    // Programs seldom look at the status, and this one would have had its result under CUDA.
    if (error.code() == cudaErrorNoKernelImageForDevice) runtime::fail_at_exit();
    return status_of(error.code());
  } catch (const libraries::LtRefusal& refusal) {
    runtime::report(std::string(name) + ": " + refusal.why);
    return refusal.status;
  } catch (const std::bad_alloc&) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  } catch (const std::exception& error) {
    runtime::report(std::string(name) + ": " + error.what());
    return CUBLAS_STATUS_INTERNAL_ERROR;
  }
}

cublasStatus_t Entry::operator()(cublasHandle_t handle,
                                 libraries::Arguments arguments) const noexcept {
  cublasContext context;
  const cublasStatus_t status =
      guarded(routine->symbol.data(), [&] { context = context_of(handle); });
  return status != CUBLAS_STATUS_SUCCESS ? status : run(*routine, context, arguments, body);
}

cublasStatus_t run(const libraries::Routine& routine, const cublasContext& context,
                   libraries::Arguments arguments, RoutineBody body) noexcept {
  int result = CUBLAS_STATUS_SUCCESS;
  const cublasStatus_t status = guarded(routine.symbol.data(), [&] {
    const bool scalars_on_device = context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    // The body has only a copy, since a graph may run it when this is long gone.
    int* const info = info_of(routine, arguments);
    if (info) *info = 0;
    const auto stored =
        std::make_shared<libraries::StoredArguments>(routine, arguments, scalars_on_device);
    const auto run_in = [=](cudaStream_t stream) {
      Call call(context);
      call.context().stream = stream;
      body(call, stored->get());
    };
    try {
      result = interop::run(context.stream,
                            {routine.symbol, stored->get(), scalars_on_device,
                             static_cast<std::uint32_t>(context.math_mode)},
                            stored->pointers(), run_in);
    } catch (const BadOperand& bad) {
      if (info) *info = -1 - routine.index_of(bad.name);
      throw;
    }
    if (info && result == CUBLAS_STATUS_INVALID_VALUE) *info = -1; // The CPU reference refused it.
  });
  return status != CUBLAS_STATUS_SUCCESS ? status : static_cast<cublasStatus_t>(result);
}

void throw_invalid(const char* what) { throw runtime::Error(cudaErrorInvalidValue, what); }

bool is_transposed(cublasOperation_t op) {
  return op == CUBLAS_OP_C ||
         is_second(op, CUBLAS_OP_N, CUBLAS_OP_T, "an operation is not N, T or C");
}

bool is_upper(cublasFillMode_t fill) {
  return is_second(fill, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER,
                   "the fill mode is neither lower nor upper");
}

bool is_unit(cublasDiagType_t diag) {
  return is_second(diag, CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT, "the diagonal's type is unknown");
}

bool is_left(cublasSideMode_t side) {
  return is_second(side, CUBLAS_SIDE_RIGHT, CUBLAS_SIDE_LEFT, "the side is neither left nor right");
}

View operand_of(cublasOperation_t op, Index rows, Index columns, Index ld, Index stride,
                Index batch) {
  if (is_transposed(op)) std::swap(rows, columns);
  expect_sizes(rows, columns, batch);
  expect_ld(ld, rows);
  View layout = matrix_of(rows, columns, ld, stride, batch).transposed(op != CUBLAS_OP_N);
  layout.is_conjugated = op == CUBLAS_OP_C;
  return layout;
}

StreamQueue& Call::queue() {
  if (!queue_) queue_.emplace(context_.stream);
  return *queue_;
}

Array Call::array(Pointer first, Index count) {
  return find_operand(queue(), &StreamQueue::array, first, count);
}

Location Call::locate(Pointer first, Index count) {
  return find_operand(queue(), &StreamQueue::locate, first, count);
}

Scalar Call::scalar(Pointer given) {
  expect(given.address != nullptr, "a pointer to a scalar is null");
  if (has_scalars_on_device()) return device_scalar(given);
  Scalar found;
  found.type = given.type;
  found.value = libraries::load_element(given.type, given.address);
  return found;
}

Scalar Call::device_scalar(Pointer given) {
  const Array place = array(given, 1);
  Scalar found;
  found.type = given.type;
  found.memory = place.memory;
  found.offset = place.offset;
  return found;
}

View Call::place(Pointer first, View layout) {
  layout.type = first.type;
  layout.is_conjugated &= is_complex(first.type);
  if (layout.is_empty()) return layout;
  const auto [lowest, highest] = reach_of(layout);
  const Array found = array(first + (layout.offset + lowest), highest - lowest + 1);
  layout.memory = found.memory;
  layout.offset = found.offset - lowest;
  return layout;
}

View Call::packed(Pointer a, Index n, bool is_upper) {
  expect(n < 1 << 28, "an operand is larger than any memory");
  View view = vector(a, n * (n + 1) / 2, 1).triangle(is_upper);
  view.rows = view.columns = n;
  view.column_step = is_upper ? 0 : n;
  view.column_bend = is_upper ? 1 : -1;
  return view;
}

View Call::band(Pointer a, Index rows, Index columns, Index below, Index above, Index ld) {
  expect(std::max({below, above, ld}) < kFarthest, "an operand is larger than any memory");
  View view = matrix(a, below + above + 1, columns, ld);
  view.rows = rows;
  view.offset += above;
  view.column_step = ld - 1;
  view.below = below;
  view.above = above;
  return view;
}

View Call::temporary_if_room(int type, Index rows, Index columns, Index batch) {
  const Index size = libraries::size_of_data_type(type);
  // Long columns start at aligned vectors, which the products read fastest.
  const Index ld = rows * size > 16 ? round_up(rows, 16 / size) : rows;
  View view = matrix_of(rows, columns, ld, ld * columns, batch);
  view.type = type;
  const double bytes = 1.0 * ld * columns * batch * size;
  if (bytes < kFarthest) view.owner = queue().temporary(ld * columns * batch * size);
  view.memory = view.owner.get();
  return view;
}

View Call::temporary(int type, Index rows, Index columns, Index batch) {
  View view = temporary_if_room(type, rows, columns, batch);
  runtime::require(view.memory != nullptr, cudaErrorMemoryAllocation);
  return view;
}

void Call::wait() {
  queue_.reset();
  check_cuda(cudaStreamSynchronize(context_.stream));
}

void Call::fetch_results(void* to, std::size_t bytes) {
  // Not straight into `to`, which may be managed memory that the device still holds.
  std::vector<std::byte> value(bytes);
  const auto from = queue().results().on_device;
  const auto handle = runtime::ClQueue::share(queue().handle());
  queue_.reset();
  cl_int status = CL_SUCCESS;
  {
    // Drivers take longer over a read and a wait than over a read that blocks.
    const runtime::Unlocked unlocked;
    status = clEnqueueReadBuffer(handle.get(), from.get(), CL_TRUE, 0, bytes, value.data(), 0,
                                 nullptr, nullptr);
  }
  wait();
  runtime::check(status, "read a result");
  std::memcpy(to, value.data(), bytes);
}

void Call::fetch(void* to, const void* from, std::size_t bytes) {
  queue_.reset();
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, context_.stream));
  wait();
}

} // namespace cuport::blas
