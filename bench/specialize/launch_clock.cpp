// Times the kernels of a CUDA program that was not written to be timed twice.
//
// Link it in, with either compiler, and with --wrap for each function that is wrapped below. It
// suits programs that upload, launch, download and free, in that order. A round runs from the start
// of main to the first cudaFree after a download, so a slow check on the CPU is left out. The clock
// runs from the first launch until the last kernel is known to have ended. The first round builds
// and warms up. Each round prints its seconds and a hash of all that was downloaded.
#include <cuda_runtime_api.h>

#include <chrono>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>

extern "C" {
int __real_main(int count, char** arguments);
unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
                                            cudaStream_t stream);
cudaError_t __real_cudaDeviceSynchronize();
cudaError_t __real_cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind);
cudaError_t __real_cudaFree(void* pointer);
}

namespace {

using Clock = std::chrono::steady_clock;

struct Round {
  Clock::time_point start, stop;
  bool has_launched = false, is_running = false, has_downloaded = false;
  std::size_t hash = 0;
};

Round current;
std::jmp_buf end_of_round;

void run_round(int count, char** arguments) {
  current = {};
  if (setjmp(end_of_round) == 0) __real_main(count, arguments);
}

} // namespace

extern "C" {

unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
                                            cudaStream_t stream) {
  if (!current.has_launched) {
    __real_cudaDeviceSynchronize();
    current.start = Clock::now();
  }
  current.has_launched = current.is_running = true;
  return __real___cudaPushCallConfiguration(grid, block, shared, stream);
}

cudaError_t __wrap_cudaDeviceSynchronize() {
  const cudaError_t error = __real_cudaDeviceSynchronize();
  if (current.is_running) current.stop = Clock::now();
  current.is_running = false;
  return error;
}

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  if (current.is_running) __wrap_cudaDeviceSynchronize();
  const cudaError_t error = __real_cudaMemcpy(to, from, size, kind);
  if (kind == cudaMemcpyDeviceToHost && current.has_launched) {
    current.has_downloaded = true;
    current.hash =
        current.hash * 31 + std::hash<std::string_view>()({static_cast<char*>(to), size});
  }
  return error;
}

cudaError_t __wrap_cudaFree(void* pointer) {
  if (current.has_downloaded) std::longjmp(end_of_round, 1);
  return __real_cudaFree(pointer);
}

int __wrap_main(int count, char** arguments) {
  const char* rounds = std::getenv("LAUNCH_CLOCK_ROUNDS");
  for (int left = rounds ? std::atoi(rounds) : 4; left > 0; --left) {
    run_round(count, arguments);
    cudaDeviceProp device{};
    cudaGetDeviceProperties(&device, 0);
    // Solvers often end by launching an empty grid, which CUDA refuses with one of these.
    cudaError_t error = cudaGetLastError();
    if (error == cudaErrorInvalidValue || error == cudaErrorInvalidConfiguration)
      error = cudaSuccess;
    if (error || !current.has_downloaded) {
      std::fprintf(stderr, "launch_clock: %s\n", error ? cudaGetErrorName(error) : "no results");
      return 1;
    }
    std::printf("\nlaunch_clock %.9f %zx %s\n",
                std::chrono::duration<double>(current.stop - current.start).count(), current.hash,
                device.name);
  }
  return 0;
}
}
