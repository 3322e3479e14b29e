// The host and a kernel wait for each other. With no argument every scene runs, and all pass where
// the two share memory. Where each has a copy of its own, a scene must pass or say why it cannot.
#include "../../cases/check.h"
#include <cstring>
#include <string>
#include <thread>
#include <unistd.h>

using Words = volatile int*;

__global__ void answer(Words words) {
  words[0] = 1;
  while (words[1] == 0) {
  }
  words[2] = words[1] + 1;
}

__global__ void store(Words words, int at, int value) { words[at] = value; }

__global__ void hold(Words gate) {
  while (*gate == 0) {
  }
}

// It counts its rounds in words[2], and stores to words[0] only at its end.
__global__ void hold_and_count(Words gate, Words words) {
  while (*gate == 0) words[2] = words[2] + 1;
  words[0] = 1;
}

static int seconds_of_long_kernel = 0;

static int* managed() {
  int* memory = nullptr;
  CUDA_OK(cudaMallocManaged(&memory, 4 * sizeof(int)));
  std::memset(memory, 0, 4 * sizeof(int));
  return memory;
}

static int* registered(int* memory, size_t bytes) {
  std::memset(memory, 0, bytes);
  CUDA_OK(cudaHostRegister(memory, bytes, cudaHostRegisterMapped));
  return memory;
}

static cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

static void await(Words word) {
  while (*word == 0) usleep(1000);
}

// A gate in device memory, which a copy opens on any device.
struct Gate {
  int* word = device_array<int>(1, 0);
  cudaStream_t beside = new_stream();

  Gate() { CUDA_OK(cudaDeviceSynchronize()); }
  void open() const {
    static const int one = 1;
    CUDA_OK(cudaMemcpyAsync(word, &one, sizeof one, cudaMemcpyHostToDevice, beside));
  }
};

static void converse(Words words) {
  answer<<<1, 1>>>(words);
  await(words);
  words[1] = 41;
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(words[2], 42);
}

static void in_managed() { converse(managed()); }

static void in_whole_pages() {
  alignas(4096) static int pages[2048];
  converse(registered(pages, sizeof pages));
}

// Another thread is waiting for the device all the while.
static void on_stack() {
  int words[3];
  std::thread waiter([] { usleep(500000), cudaDeviceSynchronize(); });
  converse(registered(words, sizeof words));
  waiter.join();
  CUDA_OK(cudaHostUnregister(words));
}

// The kernel that waits has no part in the memory that the host reads.
static void behind_waiter() {
  const Gate gate;
  int* const words = managed();
  hold<<<1, 1>>>(device_array<int>(1)); // No build may leave the memory idle, and so bring it back.
  CUDA_OK(cudaDeviceSynchronize());
  store<<<1, 1>>>(words, 0, 1);
  hold<<<1, 1>>>(gate.word);
  store<<<1, 1>>>(words, 1, 1);
  await(words);
  gate.open();
}

// The memory is already on its way back when the host writes.
static void before_host_function() {
  int* const words = managed();
  hold<<<1, 1>>>(words);
  CUDA_OK(cudaLaunchHostFunc(0, [](void*) {}, nullptr));
  usleep(100000);
  *Words(words) = 1;
}

static void in_host_function() {
  int* const words = managed();
  hold<<<1, 1, 0, new_stream()>>>(words);
  CUDA_OK(cudaLaunchHostFunc(new_stream(), [](void* word) { *Words(word) = 1; }, words));
}

// The host needs an ended kernel's result from memory that the waiting kernel uses too.
static void after_event() {
  const Gate gate;
  int* const words = managed();
  cudaEvent_t stored = nullptr;
  CUDA_OK(cudaEventCreateWithFlags(&stored, cudaEventDisableTiming));
  store<<<1, 1>>>(words, 3, 7);
  CUDA_OK(cudaEventRecord(stored));
  hold_and_count<<<1, 1>>>(gate.word, words);
  CUDA_OK(cudaEventSynchronize(stored));
  CHECK_EQ(words[3], 7);
  gate.open();
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(words[0], 1);
}

template <class Wait> static void outlast(Words words, const Wait& wait) {
  const Gate gate;
  hold_and_count<<<1, 1>>>(gate.word, words);
  std::thread opener([&] { sleep(seconds_of_long_kernel), gate.open(); });
  wait();
  opener.join();
  CHECK_EQ(words[0], 1);
}

// The kernels from here on are merely long.
static void long_and_polled() {
  int* const words = managed();
  outlast(words, [&] { await(words); });
}

// The host waits for a count that the kernel keeps as it runs, and the kernel does not wait for
// that.
static void long_with_progress() {
  int* const words = managed();
  outlast(words, [&] { await(words + 2), await(words); });
}

static void long_before_host_function() {
  int* const words = managed();
  outlast(words, [] {
    CUDA_OK(cudaLaunchHostFunc(new_stream(), [](void*) {}, nullptr));
    CUDA_OK(cudaDeviceSynchronize());
  });
}

static void long_and_awaited() {
  alignas(4096) static int page[1024];
  outlast(registered(page + 8, 64), [] { CUDA_OK(cudaDeviceSynchronize()); });
}

int main(int argc, char** argv) {
#define SCENE(name) {#name, name}
  const std::pair<std::string, void (*)()> scenes[] = {
      SCENE(in_managed),         SCENE(in_whole_pages),           SCENE(on_stack),
      SCENE(behind_waiter),      SCENE(before_host_function),     SCENE(in_host_function),
      SCENE(after_event),        SCENE(long_and_polled),          SCENE(long_and_awaited),
      SCENE(long_with_progress), SCENE(long_before_host_function)};
  if (argc > 1) seconds_of_long_kernel = 16;
  for (const auto& [name, scene] : scenes) {
    if (argc > 1 && name != argv[1]) continue;
    scene();
    CUDA_OK(cudaDeviceSynchronize());
  }
  puts("PASS");
}
