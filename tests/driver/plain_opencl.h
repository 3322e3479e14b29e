// The least that a hand-written OpenCL 1.2 host does with a translated file. The tests that use it
// are short processes, and leave OpenCL's objects to the end of the process.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

namespace cuport::testing {

inline void require(bool holds, const std::string& otherwise) {
  if (holds) return;
  std::cerr << otherwise << '\n';
  std::exit(1);
}

struct PlainHost {
  cl_device_id device = nullptr;
  cl_context context = nullptr;

  PlainHost() {
    cl_platform_id platform = nullptr;
    require(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS,
            "there is no OpenCL device");
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    require(context != nullptr, "cannot create a context");
  }

  cl_program build(const std::string& path) const {
    std::ifstream file(path);
    require(file.is_open(), "cannot read " + path);
    const std::string source(std::istreambuf_iterator<char>(file), {});
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    if (clBuildProgram(program, 1, &device, "-cl-std=CL1.2", nullptr, nullptr) == CL_SUCCESS)
      return program;

    std::size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    require(false, path + " does not build:\n" + log);
    return nullptr;
  }
};

} // namespace cuport::testing
