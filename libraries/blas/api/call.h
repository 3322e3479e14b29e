// What every cuBLAS routine does around its own work: find the handle, check arguments, honour the
// pointer mode, turn pointers into OpenCL's buffers, and turn exceptions into a status.
//
// A routine is a function template over the element type whose first parameter is a Call. It checks
// its arguments, reads its scalars, and only then names its arrays: reading a scalar may wait for
// the stream, and after a wait managed memory belongs to the host again.
#pragma once

#include "libraries/blas/api/stream_queue.h"
#include "libraries/routines.h"

#include <cublas_api.h>

#include <algorithm>
#include <vector>

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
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

template <class... Sizes> void expect_sizes(Sizes... sizes) {
  expect(((sizes >= 0) && ...), "a size is negative");
}

template <class... Increments> void expect_increments(Increments... increments) {
  expect(((increments != 0) && ...), "an increment is zero");
}

inline void expect_ld(int ld, Index rows) {
  expect(ld >= std::max<Index>(rows, 1), "a leading dimension is too small");
}

// Each throws for a value that is not one of its enumeration's.
bool is_transposed(cublasOperation_t op);
bool is_upper(cublasFillMode_t fill);
bool is_unit(cublasDiagType_t diag);
bool is_left(cublasSideMode_t side);

// Matrices on the device, or a vector as one column. Steps count elements and may be zero or
// negative. The offset is that of element (0, 0).
struct View {
  cl_mem memory = nullptr;
  Index offset = 0, row_step = 1, column_step = 0, batch_step = 0;
  int rows = 0, columns = 1, batch = 1;

  View transposed(bool wanted = true) const {
    if (!wanted) return *this;
    return {memory, offset, column_step, row_step, batch_step, columns, rows, batch};
  }
};

class Call {
public:
  explicit Call(const cublasContext& context) : context_(context) {}

  // A copy, which a routine may change for this call alone.
  cublasContext& context() { return context_; }
  StreamQueue& queue();

  // Scalars, on the host or the device as the pointer mode says.
  template <class T> T load(const T* scalar) {
    T value;
    copy_scalar(&value, scalar, sizeof value);
    return value;
  }
  template <class T> void store(T* scalar, T value) { copy_scalar(scalar, &value, sizeof value); }

  // Memory for a result on the device, which deliver() then sends from its start to `result`.
  cl_mem result_space(std::size_t bytes);
  void deliver(cl_mem space, void* result, std::size_t bytes);

  // Fetches a batch's array of pointers, which lies on the device.
  template <class T> std::vector<T*> pointers(T* const* array, int count) {
    std::vector<T*> fetched(count);
    copy_and_wait(fetched.data(), array, count * sizeof(T*));
    return fetched;
  }

  // With a negative increment the first element is the last in memory.
  template <class T> View vector(T* x, int n, int increment) {
    const Index span = Index{n - 1} * increment;
    return view(x - std::min<Index>(span, 0), {.row_step = increment, .rows = n});
  }
  template <class T>
  View matrix(T* a, int rows, int columns, int ld, Index stride = 0, int batch = 1) {
    return view(a, {nullptr, 0, 1, ld, batch == 1 ? 0 : stride, rows, columns, batch});
  }
  template <class T> View packed(T* a, int n) {
    const Array found = array(a, Index{n} * (n + Index{1}) / 2);
    return {found.memory, found.offset, 1, 0, 0, n, n};
  }
  // A buffer of its own, of undefined content, that lasts until the call's work is done.
  template <class T> View temporary(int rows, int columns = 1) {
    return {allocate(sizeof(T) * rows * columns), 0, 1, rows, 0, rows, columns};
  }

private:
  template <class T> Array array(T* first, Index count) {
    try {
      return queue().array(first, count);
    } catch (const runtime::Error& error) {
      if (error.code() != cudaErrorInvalidValue) throw;
      throw_invalid("an operand is misaligned, or not within one allocation of the device");
    }
  }
  template <class T> View view(T* origin, View shape) {
    const auto [lowest, highest] = reach_of(shape);
    const Array found = array(origin + lowest, highest - lowest + 1);
    shape.memory = found.memory;
    shape.offset = found.offset - lowest;
    return shape;
  }
  // The least and the greatest offset of an element from element (0, 0).
  static std::pair<Index, Index> reach_of(const View& view);

  void copy_scalar(void* to, const void* from, std::size_t bytes);
  void copy_and_wait(void* to, const void* from, std::size_t bytes);
  cl_mem allocate(std::size_t bytes);

  cublasContext context_;
  std::vector<runtime::ClMemory> temporaries_;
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
cublasStatus_t run(const libraries::Routine& routine, cublasHandle_t handle,
                   libraries::Arguments arguments, RoutineBody body) noexcept;

} // namespace cuport::blas
