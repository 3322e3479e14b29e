// Runs translated kernels on the first OpenCL device, and compares them with their Expectations.
// usage: compare KERNELS.cl EXPECTED BLOCK_X BLOCK_Y [nvidia | 32 | 64]
#include "tests/translator/property/launch.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

namespace cuport::property {
namespace {

struct Job {
  std::string source_path;
  std::string expected_path;
  std::size_t x;
  std::size_t y;
  std::string variant;

  bool uses_sub_groups() const { return variant == "32" || variant == "64"; }
};

cl::Program build(const Job& job) {
  std::stringstream source;
  std::string options = "-w";
  if (job.variant == "nvidia") options += " -DCUPORT_NVIDIA=70";
  if (job.uses_sub_groups()) {
    source << "#define __kernel __kernel __attribute__((intel_reqd_sub_group_size(" << job.variant
           << ")))\n";
    options += " -cl-std=CL3.0 -DCUPORT_BLOCK_X=" + std::to_string(job.x) +
               " -DCUPORT_BLOCK_Y=" + std::to_string(job.y) + " -DCUPORT_BLOCK_Z=1";
  }
  source << std::ifstream(job.source_path).rdbuf();
  cl::Program program(source.str());
  program.build(options.c_str());
  return program;
}

// A kernel without warp operations has no form for sub-groups, and keeps its block's shape.
bool is_flat(const Job& job, const std::string& name) {
  std::stringstream source;
  source << std::ifstream(job.source_path).rdbuf();
  const std::string text = source.str();
  const std::size_t start = text.find(name + "(");
  return text.substr(start, text.find("\n}\n", start) - start).find("CUPORT_BLOCK_X") !=
         std::string::npos;
}

int compare(const Job& job) {
  const cl::Program program = build(job);
  Input input = make_input();
  const cl::Buffer in(input.begin(), input.end(), true);
  std::ifstream file(job.expected_path, std::ios::binary);
  int agreed = 0;
  int differed = 0;
  for (Expectation expected; file.read(reinterpret_cast<char*>(&expected), sizeof expected);) {
    if (job.variant == "nvidia" && expected.is_loose != 0) continue;
    const std::string name = "kernel_" + std::to_string(expected.seed);
    const bool flat = job.uses_sub_groups() && is_flat(job, name);
    const std::size_t x = flat ? job.x * job.y : job.x;
    const std::size_t y = flat ? 1 : job.y;
    Output output{};
    const cl::Buffer out(output.begin(), output.end(), false);
    cl::KernelFunctor<cl::Buffer, cl::Buffer, cl_uint>(program, name)(
        cl::EnqueueArgs(cl::NDRange(x * kGridSize, y), cl::NDRange(x, y)), in, out, kScalar);
    cl::copy(out, output.begin(), output.end());
    const auto [got, wanted] = std::ranges::mismatch(output, expected.output);
    ++(got == output.end() ? agreed : differed);
    if (got != output.end())
      std::cout << "seed " << expected.seed << " differs at word " << got - output.begin() << ": "
                << *got << ", not " << *wanted << std::endl;
  }
  std::cout << agreed << " agree, " << differed << " differ on "
            << cl::Device::getDefault().getInfo<CL_DEVICE_NAME>() << "\n";
  return differed == 0 && agreed > 0 ? 0 : 1;
}

} // namespace
} // namespace cuport::property

int main(int argc, char** argv) try {
  if (argc < 5) return 2;
  return cuport::property::compare(
      {argv[1], argv[2], std::stoul(argv[3]), std::stoul(argv[4]), argc > 5 ? argv[5] : ""});
} catch (const cl::BuildError& error) {
  for (const auto& [device, log] : error.getBuildLog()) std::cerr << log;
  return 1;
} catch (const cl::Error& error) {
  std::cerr << error.what() << " failed with " << error.err() << "\n";
  return 1;
}
