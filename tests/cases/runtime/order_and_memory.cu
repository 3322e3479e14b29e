// A stream's work stays in order however it reaches memory, and events see all of it. Boxes move
// between every two kinds of memory. A mapped flag reaches a host that never waits for the stream.
#include "../check.h"

#include <cublas_v2.h>

#include <chrono>
#include <cstring>
#include <thread>

struct Hidden {
  int* values;
};

__global__ void add_through(Hidden hidden, int term) { hidden.values[threadIdx.x] += term; }
__global__ void twice(int* values) { values[threadIdx.x] *= 2; }
__global__ void set_flag(volatile int* flag) { *flag = 1; }

// Each allocation is too large to share a slab.
constexpr size_t kLarge = 2 << 20;

void kernels_stay_in_order() {
  int *first = device_array<int>(kLarge, 0), *other = device_array<int>(kLarge, 0);
  cudaEvent_t start, stop;
  CUDA_OK(cudaEventCreate(&start));
  CUDA_OK(cudaEventCreate(&stop));
  for (int round = 0; round < 2; ++round) {
    CUDA_OK(cudaMemsetAsync(first, 0, 128));
    CUDA_OK(cudaEventRecord(start));
    for (int step = 0; step < 24; ++step) {
      add_through<<<1, 32>>>({first}, 1);
      twice<<<1, 32>>>(other);
      twice<<<1, 32>>>(first);
    }
    CUDA_OK(cudaEventRecord(stop));
    CHECK_ALL(download(first, 32), std::vector<int>(32, (1 << 25) - 2));
  }
  float milliseconds = 0;
  CUDA_OK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(milliseconds > 0);
  CUDA_OK(cudaFree(first));
  CUDA_OK(cudaFree(other));
}

void boxes_move_between_all_kinds() {
  constexpr int kPitch = 64, kWidth = 24, kRows = 5, kBytes = kPitch * kRows;
  std::vector<char> pageable(2 * kBytes);
  char* kinds[4] = {pageable.data(), device_array<char>(2 * kBytes)};
  CUDA_OK(cudaMallocHost(&kinds[2], 2 * kBytes));
  CUDA_OK(cudaMallocManaged(&kinds[3], 2 * kBytes));
  unsigned seed = 0;
  for (char* from : kinds)
    for (char* base : kinds)
      for (const int pitch : {kWidth, kPitch}) {
        char* const to = base + kBytes;
        const std::vector<char> sent = sample<char>(kBytes, 1, 100, ++seed);
        std::vector<char> expected(kBytes), found(kBytes);
        for (int row = 0; row < kRows; ++row)
          std::memcpy(&expected[row * pitch], &sent[row * kPitch], kWidth);
        CUDA_OK(cudaMemcpy(from, sent.data(), kBytes, cudaMemcpyDefault));
        CUDA_OK(cudaMemcpy(to, found.data(), kBytes, cudaMemcpyDefault));
        // The device then has the managed memory when the copy starts, half of the time.
        if (seed % 4 < 2) add_through<<<1, 1>>>({reinterpret_cast<int*>(kinds[3])}, 0);
        CUDA_OK(cudaMemcpy2DAsync(to, pitch, from, kPitch, kWidth, kRows, cudaMemcpyDefault));
        CUDA_OK(cudaMemcpy(found.data(), to, kBytes, cudaMemcpyDefault));
        CHECK_ALL(found, expected);
      }
}

void managed_memory_takes_turns() {
  int* values = nullptr;
  CUDA_OK(cudaMallocManaged(&values, kLarge));
  std::memset(values, 0, kLarge);
  for (int round = 1; round <= 4; ++round) {
    add_through<<<1, 32>>>({values}, 3);
    twice<<<1, 1>>>(values + 40);
    CUDA_OK(cudaDeviceSynchronize());
    CHECK_EQ(values[31], 3 * round);
    if (round == 2) values[40] = 5;
  }
  CHECK_EQ(values[40], 20);
  CUDA_OK(cudaFree(values));
}

void a_librarys_memory_is_freed_and_used_again() {
  cublasHandle_t handle;
  CUDA_OK(cublasCreate(&handle));
  for (int round = 1; round <= 2; ++round) {
    float* matrices = device_array<float>(kLarge, 0);
    const float value = round + 1, one = 1, zero = 0;
    CUDA_OK(cudaMemcpy(matrices, &value, sizeof value, cudaMemcpyHostToDevice));
    CUDA_OK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, matrices, 1, matrices, 1,
                        &zero, matrices + 64, 1));
    CHECK_EQ(download(matrices + 64, 1)[0], value * value);
    CUDA_OK(cudaFree(matrices));
  }
}

void work_ends_without_a_wait() {
  int* flag = nullptr;
  CUDA_OK(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
  *flag = 0;
  set_flag<<<1, 1>>>(flag);
  for (int tries = 0; tries < 60000 && !*static_cast<volatile int*>(flag); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  CHECK_EQ(*flag, 1);
  CUDA_OK(cudaDeviceSynchronize());
}

int main() {
  kernels_stay_in_order();
  boxes_move_between_all_kinds();
  managed_memory_takes_turns();
  a_librarys_memory_is_freed_and_used_again();
  work_ends_without_a_wait();
  puts("PASS");
}
