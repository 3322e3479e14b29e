// A child that was forked after the runtime started gets an error from CUDA calls, and can exit.
// One forked before works, and the parent is none the worse.
#include "../../cases/check.h"
#include <sys/wait.h>
#include <unistd.h>

__global__ void set(int *x) { *x = 1; }

void use_device() {
  int *x = device_array<int>(1);
  set<<<1, 1>>>(x);
  CHECK_EQ(download(x, 1)[0], 1);
}

void be_refused() {
  int *x = nullptr;
  CHECK_EQ(cudaMalloc(&x, sizeof *x), cudaErrorInitializationError);
  set<<<1, 1>>>(x);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorInitializationError);
}

void in_child(void (*work)()) {
  if (fork() == 0) {
    alarm(100);
    work();
    exit(0);
  }
  int status = -1;
  wait(&status);
  CHECK_EQ(status, 0);
}

int main() {
  in_child(use_device);
  int devices;
  CUDA_OK(cudaGetDeviceCount(&devices));
  in_child(be_refused);
  use_device();
  in_child(be_refused);
  use_device();
  puts("PASS");
}
