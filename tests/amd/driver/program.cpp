#include "tests/amd/driver/program.h"

#include "tests/amd/driver/device.h"

#include <elf.h>

namespace gfx {
namespace {

cl_program from_source(cl_context, cl_uint count, const char** texts, const size_t* sizes,
                       cl_int* status) {
  auto* const program = new _cl_program;
  for (cl_uint k = 0; k < count; ++k)
    program->source.append(texts[k], sizes && sizes[k] ? sizes[k] : std::strlen(texts[k]));
  return created(program, status);
}

cl_program from_binary(cl_context, cl_uint, const cl_device_id*, const size_t* sizes,
                       const unsigned char** binaries, cl_int* each_status, cl_int* status) {
  const std::string binary(reinterpret_cast<const char*>(binaries[0]), sizes[0]);
  const cl_int code = binary.starts_with(ELFMAG) ? CL_SUCCESS : CL_INVALID_BINARY;
  if (each_status) *each_status = code;
  return created(code == CL_SUCCESS ? new _cl_program{.binary = binary} : nullptr, status, code);
}

cl_int build(cl_program program, const char* options) {
  if (program->binary.empty()) {
    const auto built = compile(program->source, options ? options : "", program->log);
    if (!built) return CL_BUILD_PROGRAM_FAILURE;
    program->binary = *built;
  }
  program->code = std::make_unique<CodeObject>(program->binary);
  program->signatures = signatures_in(program->binary);
  return CL_SUCCESS;
}

cl_int program_info(cl_program program, cl_program_info what, ASKED) {
  const std::string& binary = program->binary;
  switch (what) {
  case CL_PROGRAM_NUM_DEVICES: return ANSWER(1);
  case CL_PROGRAM_DEVICES: return ANSWER(&the_device);
  case CL_PROGRAM_BINARY_SIZES: return ANSWER(binary.size());
  case CL_PROGRAM_BINARIES:
    return Answer{binary.size(), *static_cast<void**>(to)}.bytes(binary.data(), binary.size());
  default: return CL_INVALID_VALUE;
  }
}

} // namespace

void add_program_calls() {
  calls.clCreateProgramWithSource = from_source;
  calls.clCreateProgramWithBinary = from_binary;
  calls.clBuildProgram = [](cl_program program, auto, auto, const char* options, auto, auto) {
    return build(program, options);
  };
  calls.clGetProgramBuildInfo = [](cl_program program, auto, cl_program_build_info what, ASKED) {
    return what == CL_PROGRAM_BUILD_LOG ? ANSWER.text(program->log) : CL_INVALID_VALUE;
  };
  calls.clGetProgramInfo = program_info;
  calls.clRetainProgram = calls.clReleaseProgram = kSucceed;
}

} // namespace gfx
