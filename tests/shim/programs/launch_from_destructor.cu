// Exit handlers and destructors launch kernels that have never been built. Those made after the
// first CUDA call get their results. An older one may get an error, and never crashes.
#include "../../cases/check.h"
#include <unistd.h>

__global__ void fill(int *cells, int value) { cells[threadIdx.x] = value; }
__global__ void wipe(int *cells) { cells[threadIdx.x] = 0; }
template <int kTerm> __global__ void add(int *cells) { cells[threadIdx.x] += kTerm; }

struct Secret {
  int *cells = nullptr;
  ~Secret() {
    wipe<<<1, 64>>>(cells);
    int last = -1;
    const cudaError_t error = cudaMemcpy(&last, cells + 63, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(cells);
    puts(error == cudaErrorCudartUnloading || last == 0 ? "PASS" : "FAIL");
  }
} secret;

template <int kTerm, int kSum> void add_and_check() {
  add<kTerm><<<1, 64>>>(secret.cells);
  int last = 0;
  cudaMemcpy(&last, secret.cells + 63, sizeof last, cudaMemcpyDeviceToHost);
  if (last != kSum) _exit(3);
}

struct Late {
  ~Late() { add_and_check<100, 117>(); }
};

int main() {
  secret.cells = device_array<int>(64);
  static Late late;
  atexit(add_and_check<10, 17>);
  fill<<<1, 64>>>(secret.cells, 7);
  CHECK_ALL(download(secret.cells, 64), std::vector<int>(64, 7));
}
