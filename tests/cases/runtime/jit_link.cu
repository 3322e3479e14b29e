// flags: -lnvrtc -lnvJitLink -lcuda
// Two sources that NVRTC has compiled are linked into one module, which runs in virtual memory.
#include "../check.h"
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>

const char *kKernel = R"(
__device__ int scaled(int);
static __constant__ int term;
extern "C" __global__ void change(int *values) { values[threadIdx.x] = scaled(values[threadIdx.x]) + term; })";
const char *kFunction = "__device__ int scaled(int value) { return 3 * value; }";

void add(nvJitLinkHandle link, const char *source, const char *name) {
  nvrtcProgram program;
  const char *options[] = {"-dlto", "-rdc=true"};
  size_t size;
  CUDA_OK(nvrtcCreateProgram(&program, source, name, 0, nullptr, nullptr));
  CUDA_OK(nvrtcCompileProgram(program, 2, options));
  CUDA_OK(nvrtcGetLTOIRSize(program, &size));
  std::string code(size, '\0');
  CUDA_OK(nvrtcGetLTOIR(program, &code[0]));
  CUDA_OK(nvrtcDestroyProgram(&program));
  CUDA_OK(nvJitLinkAddData(link, NVJITLINK_INPUT_LTOIR, code.data(), size, name));
}

CUmodule linked_module() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  const std::string architecture = "-arch=sm_" + std::to_string(10 * device.major + device.minor);
  const char *options[] = {"-lto", architecture.c_str()};
  nvJitLinkHandle link;
  size_t size;
  CUDA_OK(nvJitLinkCreate(&link, 2, options));
  add(link, kKernel, "kernel.cu");
  add(link, kFunction, "function.cu");
  CUDA_OK(nvJitLinkComplete(link));
  CUDA_OK(nvJitLinkGetLinkedCubinSize(link, &size));
  std::string image(size, '\0');
  CUDA_OK(nvJitLinkGetLinkedCubin(link, &image[0]));
  CUDA_OK(nvJitLinkDestroy(&link));
  CUmodule module;
  CUDA_OK(cuModuleLoadData(&module, image.data()));
  return module;
}

int main() {
  CUDA_OK(cudaFree(nullptr));
  const CUmodule module = linked_module();
  CUfunction change;
  CUdeviceptr term, range;
  CUDA_OK(cuModuleGetFunction(&change, module, "change"));
  CUDA_OK(cuModuleGetGlobal(&term, nullptr, module, "term"));
  CUDA_OK(cuMemsetD32(term, 1, 1));

  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t page;
  CUmemGenericAllocationHandle pages[2];
  CUDA_OK(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CUDA_OK(cuMemAddressReserve(&range, 2 * page, 0, 0, 0));
  for (int i = 0; i < 2; ++i) {
    CUDA_OK(cuMemCreate(&pages[i], page, &properties, 0));
    CUDA_OK(cuMemMap(range + i * page, page, 0, pages[i], 0));
    CUDA_OK(cuMemSetAccess(range + i * page, page, &access, 1));
    CUDA_OK(cuMemsetD32(range + i * page, 10 + i, page / sizeof(int)));
  }
  CHECK(cuMemMap(range, page, 0, pages[1], 0) != CUDA_SUCCESS);
  CUDA_OK(cuCtxSynchronize());

  // The pages change places, and keep their contents. The kernel works across their border.
  CUDA_OK(cuMemUnmap(range, 2 * page));
  for (int i = 0; i < 2; ++i) {
    CUDA_OK(cuMemMap(range + i * page, page, 0, pages[1 - i], 0));
    CUDA_OK(cuMemRelease(pages[1 - i]));
  }
  CUDA_OK(cuMemSetAccess(range, 2 * page, &access, 1));
  int *values = (int *)(range + page) - 2;
  void *arguments[] = {&values};
  CUDA_OK(cuLaunchKernel(change, 1, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK_ALL(download(values, 4), (std::vector<int>{34, 34, 31, 10}));
  CUDA_OK(cuParamSetv(change, 0, &values, sizeof values));
  CUDA_OK(cuParamSetSize(change, sizeof values));
  CUDA_OK(cuFuncSetBlockShape(change, 2, 1, 1));
  CUDA_OK(cuLaunchGrid(change, 1, 1));
  CHECK_ALL(download(values, 4), (std::vector<int>{103, 103, 31, 10}));
  CUDA_OK(cuMemUnmap(range, 2 * page));
  CUDA_OK(cuMemAddressFree(range, 2 * page));
  puts("PASS");
}
