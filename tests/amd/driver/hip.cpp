// Launches a kernel that was built as HIP, for the comparison in bench/amd.
#include "tests/amd/driver/program.h"

#include <cxxabi.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace gfx {
namespace {

void require_success(cl_int status) {
  if (status != CL_SUCCESS) die("a HIP launch failed with status " + std::to_string(status));
}

cl_program load_code_object(const char* path) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path).rdbuf())) die(std::string("cannot read ") + path);
  auto* const program = new _cl_program{.binary = bytes.str()};
  require_success(calls.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  return program;
}

// CUDA and HIP spell some types of parameters differently.
std::string name_without_parameters(const Signature& signature) {
  char* const text = abi::__cxa_demangle(signature.name.c_str(), nullptr, nullptr, nullptr);
  const std::string name = text ? text : signature.name;
  std::free(text);
  return name.substr(0, name.find('('));
}

cl_kernel kernel_with_arguments(cl_program program, const Signature& signature, void** arguments) {
  const cl_kernel kernel = calls.clCreateKernel(program, signature.name.c_str(), nullptr);
  for (cl_uint k = 0; k < signature.parameters.size(); ++k) {
    const Parameter& parameter = signature.parameters[k];
    if (parameter.kind == "global_buffer")
      require_success(
          calls.clSetKernelArgSVMPointer(kernel, k, *static_cast<void**>(arguments[k])));
    else if (parameter.kind == "by_value")
      require_success(calls.clSetKernelArg(kernel, k, parameter.size, arguments[k]));
  }
  return kernel;
}

} // namespace

// The process has opened this driver already, and names one code object throughout. The call
// returns when the kernel has ended.
extern "C" [[gnu::visibility("default")]] void
gfx_launch_hip(const char* code_object, const char* name, const unsigned grid[3],
               const unsigned block[3], void** arguments, size_t shared_bytes) {
  static const cl_program program = load_code_object(code_object);
  static const cl_command_queue queue = calls.clCreateCommandQueue(nullptr, nullptr, 0, nullptr);
  const auto signature = std::ranges::find(program->signatures, name, name_without_parameters);
  if (signature == program->signatures.end()) die(std::string("HIP built no kernel ") + name);
  Triple items, group;
  for (int axis = 0; axis < 3; ++axis) {
    group[axis] = block[axis];
    items[axis] = group[axis] * grid[axis];
  }
  // HIP's dynamic shared memory is no argument, but lies after the static.
  u32& local_bytes = const_cast<u32&>(program->code->descriptor(signature->symbol).local_bytes);
  local_bytes += shared_bytes;
  require_success(
      calls.clEnqueueNDRangeKernel(queue, kernel_with_arguments(program, *signature, arguments), 3,
                                   nullptr, items.data(), group.data(), 0, nullptr, nullptr));
  require_success(calls.clFinish(queue));
  local_bytes -= shared_bytes;
}

} // namespace gfx
