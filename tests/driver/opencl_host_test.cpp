// The checked-in translations of the ladder work from a hand-written OpenCL host, with the
// parameters and the block shapes of their CUDA sources.
#include "tests/driver/plain_opencl.h"

#include <array>
#include <cmath>
#include <vector>

namespace cuport::testing {
namespace {

struct Launch {
  const char* file;
  const char* kernel;
  std::array<std::size_t, 2> block;
  std::array<std::size_t, 2> tile; // The columns and rows that one block covers.
  bool transposed = false;
};

constexpr Launch kTranspose = {"5_transposed", "transpose", {32, 8}, {32, 32}};
constexpr Launch kRungs[] = {
    {"1_naive", "sgemm_naive", {32, 8}, {32, 8}},
    {"2_tiled", "sgemm_tiled", {32, 32}, {32, 32}},
    {"3_more_work", "sgemm_more_work", {32, 4}, {32, 32}},
    {"4_wide", "sgemm_wide", {8, 16}, {32, 32}},
    {"5_transposed", "sgemm_transposed", {256, 1}, {64, 64}, true},
    {"6_register_blocked", "sgemm_register_blocked", {256, 1}, {128, 128}},
    {"7_wide_blocked", "sgemm_wide_blocked", {256, 1}, {128, 128}},
    {"8_double_buffered", "sgemm_double_buffered", {256, 1}, {128, 128}},
};

constexpr int kM = 37;
constexpr int kN = 132;
constexpr int kK = 45;

class Ladder {
public:
  explicit Ladder(std::string folder) : folder_(std::move(folder)) {}

  std::vector<float> multiply(const Launch& rung, std::vector<float> a, std::vector<float> b) {
    std::vector<float> c(std::size_t{kM} * kN, NAN);
    cl_mem right = buffer(b);
    if (rung.transposed) {
      cl_mem turned = buffer(b);
      launch(kTranspose, kN, kK, kK, kN, right, turned);
      right = turned;
    }
    cl_mem result = buffer(c);
    launch(rung, kN, kM, kM, kN, kK, buffer(a), right, result);
    require(clEnqueueReadBuffer(queue_, result, CL_TRUE, 0, c.size() * sizeof(float), c.data(), 0,
                                nullptr, nullptr) == CL_SUCCESS,
            "cannot read the result");
    return c;
  }

private:
  cl_mem buffer(std::vector<float>& values) const {
    return clCreateBuffer(host_.context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float),
                          values.data(), nullptr);
  }

  template <class... Arguments>
  void launch(const Launch& what, std::size_t columns, std::size_t rows, Arguments... arguments) {
    cl_program program = host_.build(folder_ + "/" + what.file + ".cl");
    cl_kernel kernel = clCreateKernel(program, what.kernel, nullptr);
    cl_uint index = 0;
    require(((clSetKernelArg(kernel, index++, sizeof arguments, &arguments) == CL_SUCCESS) && ...),
            std::string(what.kernel) + " has other parameters than its source");
    const std::array range = {(columns + what.tile[0] - 1) / what.tile[0] * what.block[0],
                              (rows + what.tile[1] - 1) / what.tile[1] * what.block[1]};
    require(clEnqueueNDRangeKernel(queue_, kernel, 2, nullptr, range.data(), what.block.data(), 0,
                                   nullptr, nullptr) == CL_SUCCESS,
            std::string("cannot launch ") + what.kernel);
  }

  std::string folder_;
  PlainHost host_;
  cl_command_queue queue_ = clCreateCommandQueue(host_.context, host_.device, 0, nullptr);
};

std::vector<float> small_numbers(int count, int period) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i * 7 % period - 5);
  return values;
}

} // namespace
} // namespace cuport::testing

int main(int argc, char** argv) {
  using namespace cuport::testing;
  require(argc == 2, "usage: opencl_host_test FOLDER");
  const std::vector<float> a = small_numbers(kM * kK, 11);
  const std::vector<float> b = small_numbers(kK * kN, 13);
  std::vector<float> want(std::size_t{kM} * kN);
  for (int row = 0; row < kM; ++row)
    for (int i = 0; i < kK; ++i)
      for (int column = 0; column < kN; ++column)
        want[row * kN + column] += a[row * kK + i] * b[i * kN + column];

  Ladder ladder(argv[1]);
  for (const Launch& rung : kRungs)
    require(ladder.multiply(rung, a, b) == want, std::string(rung.kernel) + " is wrong");
}
