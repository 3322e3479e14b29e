// What the parts of the emulated AMD driver share.
//
// The driver models the parts of AMD's runtime that decide what a kernel computes: the compiler and
// its options, the layout of arguments, the limits on work-groups, and the answers to queries. It
// also objects to calls that would do harm there. It is no conformant driver. It checks few
// arguments, and a call that it lacks ends the process.
#pragma once

#include "tests/amd/gpu/base.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <array>

namespace gfx {

// Each file of the driver puts its calls into the table.
extern cl_icd_dispatch calls;
void add_device_calls();
void add_queue_calls();
void add_memory_calls();
void add_program_calls();
void add_kernel_calls();

// The loader finds the table at the start of each handle.
struct Object {
  cl_icd_dispatch* table = &calls;
};

using Triple = std::array<size_t, 3>;

// For the calls that have no effect here.
constexpr auto kSucceed = [](auto...) -> cl_int { return CL_SUCCESS; };

// What a call that creates something returns.
template <class T> T* created(T* object, cl_int* status, cl_int code = CL_SUCCESS) {
  if (status) *status = code;
  return object;
}

// Where the answer to a query goes.
struct Answer {
  size_t room;
  void* to;
  size_t* size;

  cl_int bytes(const void* from, size_t count) const {
    if (size) *size = count;
    if (to && room < count) return CL_INVALID_VALUE;
    if (to) std::memcpy(to, from, count);
    return CL_SUCCESS;
  }
  template <class T> cl_int operator()(T value) const { return bytes(&value, sizeof value); }
  cl_int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
};

// The parameters that end each query, and the Answer that they make.
#define ASKED size_t room, void *to, size_t *size
#define ANSWER (Answer{room, to, size})

} // namespace gfx
