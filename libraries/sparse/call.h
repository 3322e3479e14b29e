// What every entry point of cuSPARSE does: check the handle, and let no exception out.
#pragma once

#include "libraries/common/work.h"
#include "libraries/sparse/kernels/kernels.h"

#include <cusparse.h>

#include <set>

struct cusparseContext {
  cuport::libraries::Session session;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
  std::set<cudaDataType> rehearsed_products; // SpGEMM has too many stages to rehearse each time.
};

// X(letter, the type in the interface, its cudaDataType)
#define CUPORT_SPARSE_EACH_TYPE(X)                                                                 \
  X(S, float, CUDA_R_32F)                                                                          \
  X(D, double, CUDA_R_64F) X(C, cuComplex, CUDA_C_32F) X(Z, cuDoubleComplex, CUDA_C_64F)

namespace cuport::sparse {

using namespace libraries;

constexpr Statuses kStatuses = {CUSPARSE_STATUS_NOT_INITIALIZED,  CUSPARSE_STATUS_ALLOC_FAILED,
                                CUSPARSE_STATUS_INVALID_VALUE,    CUSPARSE_STATUS_NOT_SUPPORTED,
                                CUSPARSE_STATUS_EXECUTION_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR};

// The handle has all the scratch memory, so no routine uses its caller's buffer. They ask for one
// all the same, since a null buffer means "only tell me the size" to some.
constexpr int kBufferBytes = 16;

template <class T> T& given(T* descriptor) {
  expect(descriptor != nullptr, "a handle or a descriptor is null");
  return *descriptor;
}

template <class Option> Option up_to(Option value, int last) {
  expect(value_of(value) >= 0 && value_of(value) <= last, "an option has an unknown value");
  return value;
}

template <class T> struct Scalar {
  bool may_be_nonzero() const { return at || !is_zero(value); }

  T value{};
  const T* at = nullptr;
};

class Call : public Work {
public:
  Call(cusparseContext& context, const char* routine, Mode mode)
      : Work(context.session, routine, mode),
        scalars_on_device_(context.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE) {}

  bool has_scalars_on_device() const { return scalars_on_device_; }

  template <class T> Scalar<T> scalar(const void* pointer) const {
    Scalar<T> scalar;
    expect(pointer || is_rehearsal(), "a pointer to a scalar is null");
    if (scalars_on_device_)
      scalar.at = static_cast<const T*>(pointer);
    else if (pointer)
      __builtin_memcpy(&scalar.value, pointer, sizeof(T));
    return scalar;
  }

  // A program may set its pointers after it has asked for the size of a buffer.
  void needs(const void* array, long count) const {
    expect(array || count == 0 || is_rehearsal(), "an array is null");
  }

  // To where the pointer mode says. Only a result on the host is waited for.
  template <class T> void deliver(T* result, const T* from) {
    copy(result, from, sizeof(T));
    if (!scalars_on_device_ && !is_rehearsal()) wait();
  }

private:
  bool scalars_on_device_;
};

template <class Body> cusparseStatus_t checked(const char* routine, const Body& body) {
  return static_cast<cusparseStatus_t>(guarded(routine, kStatuses, body));
}

template <class Body>
cusparseStatus_t run(const char* routine, cusparseHandle_t handle, const Body& body) {
  return checked(routine, [&] {
    Call call(given(handle), routine, Work::Mode::Real);
    body(call);
  });
}

// Asking for a buffer's size is the time to build kernels: programs leave it out of their timings.
template <class Size, class Body>
cusparseStatus_t rehearse(const char* routine, cusparseHandle_t handle, Size* bytes,
                          const Body& body) {
  return checked(routine, [&] {
    Size& size = output(bytes);
    Call call(given(handle), routine, Work::Mode::Rehearsal);
    body(call);
    size = kBufferBytes;
  });
}

template <class T> cusparseStatus_t create(const char* routine, T** made) {
  return checked(routine, [&] {
    T*& result = output(made);
    result = new T();
  });
}

template <class T> cusparseStatus_t destroy(const T* made) {
  delete made;
  return CUSPARSE_STATUS_SUCCESS;
}

} // namespace cuport::sparse
