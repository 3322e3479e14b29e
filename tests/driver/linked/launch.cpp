#include <cuda_runtime.h>

void take_ticket(int* out);

void launch_from_cpp(int* out) {
  void* arguments[] = {&out};
  cudaLaunchKernel(reinterpret_cast<void*>(take_ticket), 1, 1, arguments, 0, nullptr);
}
