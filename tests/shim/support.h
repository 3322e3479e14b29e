// Kernels written in OpenCL C and registered as a compiled program would, so that the shim is
// tested apart from the translator.
#pragma once

#include "module/module.h"

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <atomic>
#include <string>
#include <vector>

#define ASSERT_OK(call) ASSERT_EQ((call), cudaSuccess)
#define EXPECT_OK(call) EXPECT_EQ((call), cudaSuccess)

namespace cuport::test {

using Ints = std::vector<int>;

module::Parameter pointer(const std::string& name, bool is_written = true);
module::Parameter integer(const std::string& name);
module::Parameter trailing(module::ParameterKind kind, const std::string& type,
                           const std::string& name, std::uint32_t index = 0);

// One kernel with one portable form. In the body, `i` is the global index along x.
module::Module module_of(std::vector<module::Parameter> parameters, const std::string& body);

class Kernel {
public:
  explicit Kernel(const module::Module& module);
  // From a serialised module, whose kernel's symbol is "k".
  explicit Kernel(const std::string& image, const std::vector<std::string>& variables = {});

  const void* stub() const { return stub_; }
  const void* symbol(std::size_t index) const { return stub_ + 1 + index; }

  struct Shape {
    dim3 grid, block;
    std::size_t shared = 0;
    cudaStream_t stream = nullptr;
  };
  template <class... Arguments> cudaError_t operator()(Shape shape, Arguments... arguments) const {
    void* addresses[] = {&arguments..., nullptr};
    return cudaLaunchKernel(stub(), shape.grid, shape.block, addresses, shape.shared, shape.stream);
  }

private:
  const char* stub_;
};

// data[i] = data[i] * 2 + term, which shows the order of launches. Takes (data, term).
const Kernel& double_and_add();
constexpr int kBlock = 32; // Each shape of block costs PoCL a build.
constexpr std::size_t kBytes = kBlock * sizeof(int);

Ints counting(std::size_t count, int first = 0);
int* upload(const Ints& values);
Ints download(const int* device, std::size_t count);

// Whether CUPORT_MEMORY has this value.
bool memory_is(const std::string& choice);

// Holds a stream up until it is opened, or goes out of scope.
class Gate {
public:
  explicit Gate(cudaStream_t stream);
  ~Gate();
  void open();

private:
  std::atomic<bool> is_open_ = false, has_passed_ = false;
};

// Each test starts on a device with nothing in it.
class Shim : public testing::Test {
protected:
  void TearDown() override;
};

} // namespace cuport::test
