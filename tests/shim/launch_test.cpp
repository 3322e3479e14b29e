#include "tests/shim/support.h"

#include "module/serialize.h"
#include "runtime_shim/interop/interop.h"

#include <cuda.h>
#include <cuport/log_format.h>

#include <algorithm>
#include <cstdlib>

namespace cuport::test {
namespace {

using module::ParameterKind;
using module::Target;
using Launches = Shim;
using Devices = Shim;

TEST_F(Launches, EveryThreadOfAGridRunsOnce) {
  const Kernel kernel(module_of({pointer("out")},
                                "const int n = (get_global_id(2) * 6 + get_global_id(1)) * 12 + i;"
                                "out[n] += n;"));
  int* const out = upload(Ints(std::size_t{12} * 6 * 10));
  ASSERT_OK(kernel({{3, 2, 5}, {4, 3, 2}}, out));
  EXPECT_EQ(download(out, 720), counting(720));
}

TEST_F(Launches, BadLaunchesGetTheirCodes) {
  int* const data = upload(counting(kBlock));
  const Kernel& kernel = double_and_add();
  const Kernel::Shape shapes[] = {{0, 1},          {1, 0},          {1, 1025},       {1, {64, 32}},
                                  {1, {1, 1, 65}}, {{1, 65536}, 1}, {0x80000000U, 1}};
  for (const Kernel::Shape& shape : shapes)
    EXPECT_EQ(kernel(shape, data, 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(kernel({1, 1, SIZE_MAX}, data, 0), cudaErrorInvalidValue);
  EXPECT_EQ(kernel({1, 1}, data), cudaErrorInvalidValue);
  EXPECT_EQ(cudaLaunchKernel(kernel.stub(), 1, 1, nullptr, 0, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaLaunchKernel(data, 1, 1, nullptr), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(download(data, kBlock), counting(kBlock));
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDeviceFunction);
  EXPECT_OK(cudaGetLastError());
}

TEST_F(Launches, UnusedPointersMayHoldAnything) {
  const Kernel kernel(module_of({pointer("out"), pointer("unused")}, "out[i] += 1;"));
  int* const out = upload(Ints(kBlock));
  for (const std::uintptr_t bits : {0, 0x1234567}) ASSERT_OK(kernel({1, kBlock}, out, bits));
  EXPECT_EQ(download(out, kBlock), Ints(kBlock, 2));
}

TEST_F(Launches, PointersMayLieOutsideTheirAllocation) {
  if (memory_is("buffers")) GTEST_SKIP() << "such pointers need SVM";
  constexpr int kCount = 1 << 19;
  const Kernel kernel(module_of({pointer("p"), integer("back")}, "p[i - back] = back;"));
  int* const out = upload(Ints(kCount));
  for (const int back : {kCount, -1}) {
    ASSERT_OK(kernel({1, kBlock}, out + back, back));
    EXPECT_EQ(download(out, kBlock), Ints(kBlock, back));
  }
}

TEST_F(Launches, DynamicSharedMemoryGrowsToTheLimitOnRequest) {
  const Kernel kernel(module_of(
      {pointer("out"), integer("n"), trailing(ParameterKind::DynamicShared, "__local int*", "s")},
      "for (int k = i; k < n; k += 32) s[k] = k;"
      "barrier(CLK_LOCAL_MEM_FENCE);"
      "out[i] = s[n - 1 - i] + i;"));
  int limit = 0;
  ASSERT_OK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  int* const out = upload(Ints(kBlock));
  const auto allow = [&](int bytes) {
    return cudaFuncSetAttribute(kernel.stub(), cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  };
  EXPECT_EQ(kernel({1, kBlock, (48 << 10) + 4}, out, 32), cudaErrorInvalidValue);
  EXPECT_EQ(allow(limit + 1), cudaErrorInvalidValue);
  ASSERT_OK(allow(limit));
  for (const int bytes : {128, std::min(48 << 10, limit), limit}) {
    ASSERT_OK(kernel({1, kBlock, static_cast<std::size_t>(bytes)}, out, bytes / 4));
    EXPECT_EQ(download(out, kBlock), Ints(kBlock, bytes / 4 - 1));
  }
}

TEST_F(Launches, AHungryKernelRunsInTheLargestBlock) {
  const Kernel kernel(module_of({pointer("data")}, R"(
    int held[96];
    #pragma unroll
    for (int k = 0; k < 96; ++k) held[k] = ((volatile __global int*)data)[1024 + k];
    int sum = 0;
    #pragma unroll
    for (int k = 0; k < 96; ++k) sum += held[95 - k] * ((volatile __global int*)data)[1024 + k];
    data[i] = sum;)"));
  int* const data = upload(Ints(1024 + 96, 2));
  ASSERT_OK(kernel({1, 1024}, data));
  EXPECT_EQ(download(data, 1024), Ints(1024, 96 * 4));
}

TEST_F(Launches, ABlockMayHoldMorePrivateMemoryThanAUsualStack) {
  const Kernel kernel(module_of({pointer("data")}, R"(
    int held[4096];
    for (int k = 0; k < 4096; ++k) held[k] = k + data[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[i] = held[data[i] + i];)"));
  int* const data = upload(Ints(1024, 1));
  ASSERT_OK(kernel({1, 1024}, data));
  EXPECT_EQ(download(data, 1024), counting(1024, 2));
}

TEST_F(Launches, FlatFormsLearnTheirBlock) {
  module::Module module =
      module_of({pointer("out")}, "out[i] = get_local_size(0) * 1000 + CUPORT_BLOCK_X * 100 + "
                                  "CUPORT_BLOCK_Y * 10 + CUPORT_BLOCK_Z;");
  module.kernels[0].forms[0].flat = module.kernels[0].forms[0].needs_block_size = true;
  module.kernels[0].max_threads_per_block = 24;
  const Kernel kernel(module);
  int* const out = upload(Ints(48));
  ASSERT_OK(kernel({2, {4, 3, 2}}, out));
  EXPECT_EQ(download(out, 48), Ints(48, 24432));
  ASSERT_OK(kernel({4, {2, 6}}, out));
  EXPECT_EQ(download(out, 48), Ints(48, 12261));
  EXPECT_EQ(kernel({1, 25}, out), cudaErrorInvalidValue);
}

// Each form writes its position in the list.
int form_chosen_among(const std::vector<Target>& targets, bool first_is_broken = false) {
  module::Module module = module_of({pointer("out")}, "");
  std::vector<module::Form>& forms = module.kernels[0].forms;
  forms.resize(targets.size(), module::Form(forms[0]));
  for (std::size_t index = 0; index < forms.size(); ++index) {
    forms[index].target = targets[index];
    forms[index].body += "out[i] = " + std::to_string(index) + ';';
  }
  if (first_is_broken) forms[0].body += "not OpenCL";
  int* const out = upload(Ints(kBlock, -1));
  EXPECT_OK(Kernel(module)({1, kBlock}, out));
  return download(out, 1)[0];
}

TEST_F(Launches, TheFirstFormThatSuitsAndBuildsIsUsed) {
  const runtime::Capabilities& device = interop::capabilities();
  int expected = std::ranges::count(device.sub_group_sizes, 32U) ? 2 : 3;
  if (device.quirks.vendor == runtime::Vendor::Nvidia) expected = 0;
  if (device.quirks.vendor == runtime::Vendor::Amd) expected = 1;
  if (std::getenv("CUPORT_FORM")) expected = 3;
  EXPECT_EQ(form_chosen_among({Target::Nvidia, Target::Amd, Target::SubGroups, Target::Portable}),
            expected);
  EXPECT_EQ(form_chosen_among({Target::Portable, Target::Portable}, true), 1);
}

TEST_F(Launches, VariablesStartWithTheirValuesAndAgainAfterAReset) {
  module::Module module =
      module_of({trailing(ParameterKind::Variable, "__global int*", "total", 0),
                 trailing(ParameterKind::ConstantVariable, "__constant int*", "terms", 1),
                 trailing(ParameterKind::Variable, "__global int*", "shared", 2)},
                "if (i == 0) *total += terms[0] + terms[1] + (*shared)++;");
  module.variables = {{"total", "total", module::VariableKind::Device, 4, {1}},
                      {"terms", "terms", module::VariableKind::Constant, 8, {20}},
                      {"shared", "shared", module::VariableKind::Managed, 4, {100}},
                      {"link", "link", module::VariableKind::Device, 8, {}, {{0, 1, 4}}}};
  const Kernel kernel(module);
  int* const shared =
      static_cast<int*>(__cuportManagedAddress(const_cast<void*>(kernel.symbol(2))));
  for (const int term : {3000, 5000}) {
    int total = 0;
    ASSERT_OK(cudaMemcpyToSymbol(kernel.symbol(1), &term, 4, 4));
    ASSERT_OK(kernel({1, kBlock}));
    ASSERT_OK(cudaMemcpyFromSymbol(&total, kernel.symbol(0), 4));
    EXPECT_EQ(total, 121 + term);
    EXPECT_EQ(*shared, 101);
    ASSERT_OK(cudaMemcpyFromSymbol(&total, static_cast<const void*>(shared), 4));
    EXPECT_EQ(total, 101);
    ASSERT_OK(cudaDeviceReset());
  }
  int *terms = nullptr, *link = nullptr;
  ASSERT_OK(cudaMemcpyFromSymbol(&link, kernel.symbol(3), sizeof link));
  ASSERT_OK(cudaGetSymbolAddress(reinterpret_cast<void**>(&terms), kernel.symbol(1)));
  EXPECT_EQ(link, terms + 1);
  EXPECT_EQ(cudaFree(terms), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(kernel.symbol(1), &link, 8, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(kernel.stub(), &link, 4), cudaErrorInvalidSymbol);
  EXPECT_EQ(cudaMemcpyToSymbol(kernel.symbol(1), &link, 4, 0, cudaMemcpyDeviceToHost),
            cudaErrorInvalidMemcpyDirection);
}

TEST_F(Launches, AFailedAssertionStaysUntilAReset) {
  const Kernel kernel(module_of({trailing(ParameterKind::Log, "__global uint*", "log")},
                                "log[2] = " + std::to_string(kCuportAssertFailed) + ';'));
  void* block = nullptr;
  ASSERT_OK(kernel({1, kBlock}));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
  EXPECT_EQ(cudaMalloc(&block, 4), cudaErrorAssert);
  EXPECT_EQ(kernel({1, kBlock}), cudaErrorAssert);
  ASSERT_OK(cudaDeviceReset());
  EXPECT_OK(cudaMalloc(&block, 4));
}

TEST_F(Launches, OccupancyFallsWithThreadsAndSharedMemory) {
  const void* const stub = double_and_add().stub();
  const auto blocks = [&](int threads, std::size_t shared) {
    int count = -1;
    EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, stub, threads, shared));
    return count;
  };
  cudaDeviceProp device{};
  ASSERT_OK(cudaGetDeviceProperties(&device, 0));
  EXPECT_EQ(blocks(256, 0),
            std::min(device.maxThreadsPerMultiProcessor / 256, device.maxBlocksPerMultiProcessor));
  EXPECT_EQ(blocks(1, 0), device.maxBlocksPerMultiProcessor);
  EXPECT_EQ(blocks(2048, 0), 0);
  EXPECT_EQ(blocks(32, device.sharedMemPerBlock + 1), 0);
  EXPECT_LE(blocks(32, device.sharedMemPerBlock) * device.sharedMemPerBlock,
            device.sharedMemPerMultiprocessor);
}

TEST_F(Devices, PropertiesAttributesAndTheDriverApiAgree) {
  cudaDeviceProp device{};
  ASSERT_OK(cudaGetDeviceProperties(&device, 0));
  EXPECT_EQ(device.name, interop::capabilities().name);
  EXPECT_EQ(device.totalGlobalMem, interop::capabilities().global_bytes);
  EXPECT_EQ(device.major * 10 + device.minor, 75);
  EXPECT_EQ(device.warpSize, 32);
  int value = 0;
  ASSERT_OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxGridDimY, 0));
  EXPECT_EQ(value, device.maxGridSize[1]);
  ASSERT_EQ(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0),
            CUDA_SUCCESS);
  EXPECT_EQ(value, device.multiProcessorCount);
  EXPECT_EQ(cuDeviceGet(&value, 99), CUDA_ERROR_INVALID_DEVICE);
  EXPECT_OK(cudaGetLastError());
  EXPECT_EQ(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(127), 0),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetDeviceProperties(&device, 99), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetDeviceProperties(nullptr, 0), cudaErrorInvalidValue);
  EXPECT_STREQ(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady");
  EXPECT_STREQ(cudaGetErrorString(static_cast<cudaError_t>(12345)), "unrecognized error code");
}

// These run in a new process each, which exits with 0 if the launch returns the code.
class Failures : public testing::Test {
protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  [[noreturn]] static void launch_and_exit(const Kernel& kernel, cudaError_t expected) {
    std::exit(kernel({1, kBlock}) == expected ? 0 : 3);
  }
};

TEST_F(Failures, AKernelThatDoesNotBuildFailsTheProcess) {
  EXPECT_EXIT(
      launch_and_exit(Kernel(module_of({}, "missing_name;")), cudaErrorNoKernelImageForDevice),
      testing::ExitedWithCode(1), "kernel 'sample' \\(sample.cu:7\\) did not build.*missing_name");
}

TEST_F(Failures, AKernelThatWasNotTranslatedFailsTheProcess) {
  module::Module module = module_of({}, "");
  module.kernels[0].forms.clear();
  module.kernels[0].error = "it is recursive";
  EXPECT_EXIT(launch_and_exit(Kernel(module), cudaErrorNoKernelImageForDevice),
              testing::ExitedWithCode(1), "was not translated.*it is recursive");
}

TEST_F(Failures, ADamagedModuleFailsTheProcess) {
  std::string image = module::serialize(module_of({}, ""));
  image.back() ^= 1;
  EXPECT_EXIT(launch_and_exit(Kernel(image), cudaErrorInvalidKernelImage),
              testing::ExitedWithCode(1), "damaged");
}

TEST_F(Failures, BadSettingsAreNamed) {
  const auto launch_with = [](const char* name, const char* value) {
    setenv(name, value, 1);
    launch_and_exit(double_and_add(), cudaErrorNoDevice);
  };
  EXPECT_EXIT(launch_with("CUPORT_DEVICE", "no such card"), testing::ExitedWithCode(1),
              "CUPORT_DEVICE is 'no such card'");
  EXPECT_EXIT(launch_with("CUPORT_FORM", "fast"), testing::ExitedWithCode(1),
              "CUPORT_FORM is 'fast'; it must be one of: auto, portable");
  EXPECT_EXIT(launch_with("OCL_ICD_VENDORS", "/nonexistent"), testing::ExitedWithCode(1),
              "/nonexistent does not load");
}

TEST_F(Failures, AHostWriteThatAKernelCouldMissStopsTheProgram) {
  const auto write_early = [] {
    setenv("CUPORT_MEMORY", "buffers", 1);
    int* managed = nullptr;
    cudaMallocManaged(&managed, 4 << 20);
    managed[kBlock] = 0;
    double_and_add()({1, kBlock}, managed, 1);
    managed[kBlock] = 1;
    double_and_add()({1, kBlock}, managed, 1);
    std::exit(cudaDeviceSynchronize());
  };
  EXPECT_EXIT(write_early(), testing::ExitedWithCode(1), "cannot share memory with the host");
}

TEST_F(Failures, StoredPointersAreRefusedWithoutSvm) {
  module::Module module = module_of({}, "");
  module.kernels[0].loads_pointers = true;
  EXPECT_EXIT((setenv("CUPORT_MEMORY", "buffers", 1),
               launch_and_exit(Kernel(module), cudaErrorNotSupported)),
              testing::ExitedWithCode(1), "needs a device with SVM");
}

} // namespace
} // namespace cuport::test
