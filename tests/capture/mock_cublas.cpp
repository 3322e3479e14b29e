// A stand-in for cuBLAS. Like the real one, it launches kernels of its own, and its symbols have a
// version.
#include "tests/capture/mock_cuda.h"

namespace {

CUdeviceptr workspace = 0;

void launch_hidden(std::function<void(void**)> work) {
  const CUfunction kernel = mock::load({{"hidden", {}, std::move(work)}})[0];
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
}

} // namespace

void mock::start_cublas() {
  if (cuMemAlloc(&workspace, 512) != CUDA_SUCCESS) std::abort();
}

void mock::unknown_routine() {
  launch_hidden([](void**) {});
}

extern "C" int cublasGetPointerMode_v2(void* handle, int* mode) { return *mode = 0, !handle; }
extern "C" int cublasGetMathMode(void* handle, int* mode) { return *mode = 3, !handle; }

extern "C" int cublasSscal_v2(void* handle, int n, const float* alpha, CUdeviceptr x, int step) {
  if (!handle || step == 0) return 7;
  launch_hidden([=, factor = *alpha](void**) {
    for (int i = 0; i < n; ++i) static_cast<float*>(mock::memory(x))[i * step] *= factor;
    if (workspace) ++*static_cast<int*>(mock::memory(workspace));
  });
  return 0;
}
