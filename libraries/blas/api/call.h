// What every cuBLAS routine does around its own work: find the handle, check arguments, honour the
// pointer mode, turn pointers into OpenCL's buffers, and turn exceptions into a status.
//
// A routine is a function whose first parameter is a Call. One body serves all element types and
// both widths of sizes: its pointers become Pointers, and its sizes Indexes. It checks its
// arguments and names all its arrays before it enqueues anything, so a call that is refused changes
// nothing.
#pragma once

#include "libraries/blas/api/stream_queue.h"
#include "libraries/blas/api/view.h"

#include <algorithm>

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int processors = 0;
};

namespace cuport::blas {

// Throws unless cublasCreate made it and cublasDestroy has not seen it.
cublasContext& context_of(cublasHandle_t handle);

// In a catch block: prints the exception's message, if it has one, and returns its status.
cublasStatus_t status_of_exception(const char* routine) noexcept;

[[noreturn]] void throw_invalid(const char* what);

inline void expect(bool holds, const char* what) {
  if (!holds) throw_invalid(what);
}

// For what is valid, and that cuport cannot do.
inline void supports(bool holds, const char* otherwise) {
  if (!holds) throw runtime::Error(cudaErrorNotSupported, otherwise);
}

template <class... Sizes> void expect_sizes(Sizes... sizes) {
  expect(((sizes >= 0) && ...), "a size is negative");
}

template <class... Increments> void expect_increments(Increments... increments) {
  expect(((increments != 0) && ...), "an increment is zero");
}

inline void expect_ld(Index ld, Index rows) {
  expect(ld >= std::max<Index>(rows, 1), "a leading dimension is too small");
}

// For a routine that tells in `info` which operand it refused.
struct BadOperand : runtime::Error {
  explicit BadOperand(const char* name)
      : Error(cudaErrorInvalidValue, std::string("'") + name + "' is invalid"), name(name) {}
  const char* name;
};

// Each throws for a value that is not one of its enumeration's.
bool is_transposed(cublasOperation_t op);
bool is_upper(cublasFillMode_t fill);
bool is_unit(cublasDiagType_t diag);
bool is_left(cublasSideMode_t side);

// The layout of op(A), which has that many rows and columns. Checks all that it is given.
View operand_of(cublasOperation_t op, Index rows, Index columns, Index ld, Index stride = 0,
                Index batch = 1);

class Call {
public:
  explicit Call(const cublasContext& context) : context_(context) {}

  // A copy, which a routine may change for this call alone.
  cublasContext& context() { return context_; }
  bool has_scalars_on_device() const { return context_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE; }
  StreamQueue& queue();

  // On the host or the device, as the pointer mode says.
  Scalar scalar(Pointer given);
  Scalar device_scalar(Pointer given);

  // Gives a layout the program's memory. An empty one needs none.
  View place(Pointer first, View layout);
  View vector(Pointer x, Index n, Index increment) { return place(x, vector_of(n, increment)); }
  View matrix(Pointer a, Index rows, Index columns, Index ld) {
    return place(a, matrix_of(rows, columns, ld));
  }
  // These have only the stored half, or the band, of what they return.
  View packed(Pointer a, Index n, bool is_upper);
  View band(Pointer a, Index rows, Index columns, Index below, Index above, Index ld);

  Location locate(Pointer first, Index count);

  // Of undefined content, by columns. The first has no memory if there is no room, and the second
  // throws then. Neither may outlive the next wait.
  View temporary_if_room(int type, Index rows, Index columns, Index batch);
  View temporary(int type, Index rows, Index columns, Index batch);

  // These wait for the stream, after which no View is good: managed memory is the host's again.
  void wait();
  void fetch_results(void* to, std::size_t bytes); // From the start of StreamQueue::results().
  void fetch(void* to, const void* from, std::size_t bytes);

private:
  Array array(Pointer first, Index count);

  cublasContext context_;
  std::optional<StreamQueue> queue_;
};

template <class Body> cublasStatus_t guarded(const char* routine, const Body& body) noexcept {
  try {
    const runtime::Lock lock;
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (...) {
    return status_of_exception(routine);
  }
}

using RoutineBody = void (*)(Call&, libraries::Arguments);

// Every routine that has a row passes through here.
cublasStatus_t run(const libraries::Routine& routine, const cublasContext& context,
                   libraries::Arguments arguments, RoutineBody body) noexcept;

// The same with a handle's settings.
struct Entry {
  cublasStatus_t operator()(cublasHandle_t handle, libraries::Arguments arguments) const noexcept;

  const libraries::Routine* routine;
  RoutineBody body;
};

} // namespace cuport::blas
