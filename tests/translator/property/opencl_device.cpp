// Checks translated kernels on the first OpenCL device. check.h gives the arguments.
#include "tests/translator/property/check.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <iostream>

namespace {

using namespace cuport::property;

cl::Program build(const Job& job) {
  std::string source = job.source;
  std::string options = job.variant == "nvidia" ? "-w -DCUPORT_NVIDIA=70" : "-w";
  if (cl::Platform::getDefault().getInfo<CL_PLATFORM_NAME>().starts_with("AMD"))
    options += " -DCUPORT_AMD";
  if (job.uses_sub_groups()) {
    source.insert(0, "#define __kernel __kernel __attribute__((intel_reqd_sub_group_size(" +
                         job.variant + ")))\n");
    options += " -cl-std=CL3.0 -DCUPORT_BLOCK_X=" + std::to_string(job.x) +
               " -DCUPORT_BLOCK_Y=" + std::to_string(job.y) + " -DCUPORT_BLOCK_Z=1";
  }
  cl::Program program(source);
  program.build(options.c_str());
  return program;
}

} // namespace

int main(int argc, char** argv) try {
  const Job job(argc, argv);
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms)
    if (job.variant == "nvidia" && platform.getInfo<CL_PLATFORM_NAME>().starts_with("NVIDIA"))
      cl::Platform::setDefault(platform);
  const cl::Program program = build(job);
  const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>().at(0).second;
  Input input = make_input();
  const cl::Buffer in(input.begin(), input.end(), true);
  return check_each(
      job, cl::Device::getDefault().getInfo<CL_DEVICE_NAME>(),
      [&](const std::string& name, std::size_t x, std::size_t y, Output& output) {
        // The shim does not trust Intel's emulation of sub-groups either.
        const bool emulated = log.find('"' + name + "\" was not vectorized") != std::string::npos;
        if (emulated && job.uses_sub_groups()) return false;
        const cl::Buffer out(output.begin(), output.end(), false);
        cl::Kernel kernel(program, name.c_str());
        Output failures{};
        const cl::Buffer failure_log(failures.begin(), failures.end(), false);
        // A call through a pointer reports to a log if it finds no function.
        if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() > 3) kernel.setArg(3, failure_log);
        cl::KernelFunctor<cl::Buffer, cl::Buffer, cl_uint>{kernel}(
            cl::EnqueueArgs(cl::NDRange(x * kGridSize, y), cl::NDRange(x, y)), in, out, kScalar);
        cl::copy(out, output.begin(), output.end());
        return true;
      });
} catch (const cl::BuildError& error) {
  for (const auto& [device, log] : error.getBuildLog()) std::cerr << log;
  return 1;
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with " << error.err() << "\n";
  return 1;
}
