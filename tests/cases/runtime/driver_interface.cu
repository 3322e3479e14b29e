// flags: -lnvrtc -lcuda
// The driver API loads a module twice, with separate variables, and mixes with the runtime API.
#include "../check.h"
#include <cstring>
#include <cuda.h>
#include <nvrtc.h>
#include <string>

const char *kSource = R"(
#include "detail/step.h"
namespace tally { __device__ int total = 5; }
extern "C" __global__ void add(char sign, const unsigned *values, short count) {
  if (threadIdx.x < count) atomicAdd(&tally::total, sign * STEP * int(values[threadIdx.x] >> 16));
})";

std::string compile(std::string &variable) {
  const char *header = "#define STEP 2", *name = "detail/step.h", *lowered;
  nvrtcProgram program;
  size_t size;
  CUDA_OK(nvrtcCreateProgram(&program, kSource, "it's \"here\".cu", 1, &header, &name));
  CUDA_OK(nvrtcAddNameExpression(program, "&tally::total"));
  CUDA_OK(nvrtcCompileProgram(program, 0, nullptr));
  CUDA_OK(nvrtcGetLoweredName(program, "&tally::total", &lowered));
  variable = lowered;
  CUDA_OK(nvrtcGetPTXSize(program, &size));
  std::vector<char> image(size);
  CUDA_OK(nvrtcGetPTX(program, image.data()));
  CUDA_OK(nvrtcDestroyProgram(&program));
  return image.data();
}

int total_of(CUmodule module, const std::string &variable) {
  CUdeviceptr address;
  int total = 0;
  CUDA_OK(cuModuleGetGlobal(&address, nullptr, module, variable.c_str()));
  CUDA_OK(cuMemcpyDtoH(&total, address, sizeof total));
  return total;
}

void test_rows(CUdeviceptr values) {
  unsigned short rows[2][2] = {{1, 2}, {3, 4}};
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = rows, copy.srcPitch = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = values, copy.dstPitch = 8;
  copy.dstXInBytes = 4, copy.dstY = 1, copy.WidthInBytes = 4, copy.Height = 2;
  CUDA_OK(cuMemsetD16(values, 0x0102, 12));
  CUDA_OK(cuMemcpy2D(&copy));
  const unsigned kept = 0x01020102;
  CHECK_ALL(download((unsigned *)values, 6), (std::vector<unsigned>{kept, kept, kept, 0x20001, kept, 0x40003}));
}

int main() {
  CUcontext context, current;
  CUmodule first, second;
  CUfunction add;
  CUdeviceptr values;
  std::string variable;
  const std::string image = compile(variable);
  CUDA_OK(cuInit(0));
  CUDA_OK(cuCtxCreate(&context, nullptr, 0, 0));
  CUDA_OK(cuCtxGetCurrent(&current));
  CHECK(current == context);
  CUDA_OK(cuModuleLoadData(&first, image.c_str()));
  CUDA_OK(cuModuleLoadData(&second, image.c_str()));
  CUDA_OK(cuModuleGetFunction(&add, first, "add"));
  CUDA_OK(cuMemAlloc(&values, 128));
  CUDA_OK(cuMemsetD32(values, 0x00030007, 32));

  struct { char sign; CUdeviceptr values; short count; } packed{-1, values, 10};
  size_t size = 18;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  CUDA_OK(cuLaunchKernel(add, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra));
  CHECK_EQ(total_of(first, variable), 5 - 60);
  CHECK_EQ(total_of(second, variable), 5);
  test_rows(values);

  CUlibrary library;
  CUkernel kernel;
  CUDA_OK(cuLibraryLoadData(&library, image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  CUDA_OK(cuLibraryGetKernel(&kernel, library, "add"));
  CUDA_OK(cuKernelGetFunction(&add, kernel));
  CUDA_OK(cuLibraryGetModule(&second, library));
  CUDA_OK(cuMemsetD32(values, 0x00010000, 32));
  const CUlaunchConfig configuration{1, 1, 1, 32, 1, 1};
  CUDA_OK(cuLaunchKernelEx(&configuration, add, nullptr, extra));
  CHECK_EQ(total_of(second, variable), 5 - 20);

  CUDA_OK(cuModuleUnload(first));
  CHECK_EQ(cuModuleLoad(&first, "/no/such/file"), CUDA_ERROR_FILE_NOT_FOUND);
  CUDA_OK(cudaGetLastError());
  CUDA_OK(cuCtxDestroy(context));
  CUDA_OK(cuLibraryUnload(library)); // It has outlived the context.
  cudaPointerAttributes attributes;
  CUDA_OK(cudaPointerGetAttributes(&attributes, (void *)values));
  CHECK_EQ(attributes.type, cudaMemoryTypeUnregistered);
  puts("PASS");
}
