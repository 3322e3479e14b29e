// What every entry point of cuSOLVER does: check the handle, and let no exception out.
#pragma once

#include "libraries/common/work.h"

#include <cusolver_common.h>

namespace cuport::solver {

using namespace libraries;

constexpr Statuses kStatuses = {CUSOLVER_STATUS_NOT_INITIALIZED,  CUSOLVER_STATUS_ALLOC_FAILED,
                                CUSOLVER_STATUS_INVALID_VALUE,    CUSOLVER_STATUS_NOT_SUPPORTED,
                                CUSOLVER_STATUS_EXECUTION_FAILED, CUSOLVER_STATUS_INTERNAL_ERROR};

template <class Body> cusolverStatus_t checked(const char* routine, const Body& body) {
  return static_cast<cusolverStatus_t>(guarded(routine, kStatuses, body));
}

template <class Context> Context& context_of(Context* handle) {
  if (!handle) throw Refusal{CUSOLVER_STATUS_NOT_INITIALIZED};
  return *handle;
}

template <class T> cusolverStatus_t create(const char* routine, T** made) {
  return checked(routine, [&] {
    T*& result = output(made);
    result = new T();
  });
}

template <class Option> Option one_of(Option value, int count) {
  expect(value_of(value) >= 0 && value_of(value) < count, "an option has an unknown value");
  return value;
}

} // namespace cuport::solver
