#include "libraries/blas/api/call.h"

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

} // namespace

cublasStatus_t status_of_exception(const char* routine) noexcept {
  std::string_view name = routine;
  if (name.ends_with("_v2")) name.remove_suffix(3);
  try {
    throw;
  } catch (const runtime::Error& error) {
    if (*error.what()) runtime::report(std::string(name) + ": " + error.what());
    // Programs seldom look at the status, and this one would have had its result under CUDA.
    if (error.code() == cudaErrorNoKernelImageForDevice) runtime::fail_at_exit();
    return status_of(error.code());
  } catch (const std::bad_alloc&) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  } catch (const std::exception& error) {
    runtime::report(std::string(name) + ": " + error.what());
    return CUBLAS_STATUS_INTERNAL_ERROR;
  }
}

cublasStatus_t run(const libraries::Routine& routine, cublasHandle_t handle,
                   libraries::Arguments arguments, RoutineBody body) noexcept {
  int result = CUBLAS_STATUS_SUCCESS;
  const cublasStatus_t status = guarded(routine.symbol.data(), [&] {
    const cublasContext context = context_of(handle);
    const bool scalars_on_device = context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    const auto stored =
        std::make_shared<libraries::StoredArguments>(routine, arguments, scalars_on_device);
    const auto run_in = [=](cudaStream_t stream) {
      Call call(context);
      call.context().stream = stream;
      body(call, stored->get());
    };
    result = interop::run(context.stream,
                          {routine.symbol, stored->get(), scalars_on_device,
                           static_cast<std::uint32_t>(context.math_mode)},
                          stored->pointers(), run_in);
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

StreamQueue& Call::queue() {
  if (!queue_) queue_.emplace(context_.stream);
  return *queue_;
}

std::pair<Index, Index> Call::reach_of(const View& view) {
  constexpr Index kFarthest = Index{1}
                              << 56; // Past any memory, and safe to add and to count in bytes.
  Index lowest = 0, highest = 0;
  for (const auto& [count, step] : {std::pair{view.rows, view.row_step},
                                    {view.columns, view.column_step},
                                    {view.batch, view.batch_step}}) {
    Index span = 0;
    const bool overflows = __builtin_mul_overflow(count - Index{1}, step, &span);
    expect(!overflows && span < kFarthest && span > -kFarthest,
           "an operand is larger than any memory");
    (span < 0 ? lowest : highest) += span;
  }
  return {lowest, highest};
}

void Call::copy_scalar(void* to, const void* from, std::size_t bytes) {
  expect(to && from, "a pointer to a scalar is null");
  if (context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return copy_and_wait(to, from, bytes);
  std::memcpy(to, from, bytes);
}

void Call::copy_and_wait(void* to, const void* from, std::size_t bytes) {
  expect(to && from, "an array of pointers is null");
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, context_.stream));
  check_cuda(cudaStreamSynchronize(context_.stream));
}

cl_mem Call::result_space(std::size_t bytes) {
  cl_mem space = queue().scratch(bytes);
  return space ? space : allocate(bytes);
}

void Call::deliver(cl_mem space, void* result, std::size_t bytes) {
  expect(result != nullptr, "the pointer to the result is null");
  const bool is_for_device = context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
  if (is_for_device) {
    const Array to = array(static_cast<char*>(result), static_cast<Index>(bytes));
    // NVIDIA's driver copies to the wrong place further into a buffer.
    if (static_cast<std::size_t>(to.offset) + bytes <= INT32_MAX) {
      return runtime::check(clEnqueueCopyBuffer(queue().handle(), space, to.memory, 0, to.offset,
                                                bytes, 0, nullptr, nullptr),
                            "store a result");
    }
  }
  // Not straight into `result`, which may be managed memory that the device still holds.
  char value[sizeof(double)];
  runtime::ClEvent read;
  runtime::check(clEnqueueReadBuffer(queue().handle(), space, CL_FALSE, 0, bytes, value, 0, nullptr,
                                     read.receive()),
                 "read a result");
  queue_.reset();
  const cudaError_t status = cudaStreamSynchronize(context_.stream);
  cl_event event = read.get();
  clWaitForEvents(1, &event); // Even after an error, the read must not outlive `value`.
  check_cuda(status);
  if (is_for_device) return copy_and_wait(result, value, bytes);
  std::memcpy(result, value, bytes);
}

cl_mem Call::allocate(std::size_t bytes) {
  runtime::ClMemory memory(
      clCreateBuffer(queue().work().context(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
  runtime::require(static_cast<bool>(memory), cudaErrorMemoryAllocation);
  return temporaries_.emplace_back(std::move(memory)).get();
}

} // namespace cuport::blas
