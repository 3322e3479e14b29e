// How the benchmark programs print their results, which the suites beside them read.
#pragma once

#include "../../kernels_cuda/measure.h"

#include <chrono>

// A wrong result has no time.
inline void print_result(const char* name, bool right, double milliseconds) {
  if (!right) {
    std::printf("%s gave a wrong result\nFAIL\n", name);
    std::exit(1);
  }
  std::printf("%-26s %12.6f ms\n", name, milliseconds);
}

// The median of a few runs by the host's clock, after one to warm up. `work` waits for the device,
// and so does `prepare`, which runs before it each time and is not timed.
template <class Prepare, class Work>
double host_milliseconds(int runs, Prepare prepare, Work work) {
  prepare();
  work();
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    const auto stop = std::chrono::steady_clock::now();
    times.push_back(std::chrono::duration<double, std::milli>(stop - start).count());
  }
  return median(times);
}

template <class Work> double host_milliseconds(int runs, Work work) {
  return host_milliseconds(runs, [] {}, work);
}

// A graph of what `launch` puts in the stream, that many times over.
template <class Launch> cudaGraphExec_t captured(cudaStream_t stream, int times, Launch launch) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < times; ++i) launch();
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return executable;
}

// The program's one argument: a size, from `least` up to the default `most`.
inline int size_argument(int argc, char** argv, int least, int most) {
  const int size = argc > 1 ? parse_count(argv[1], most) : most;
  if (argc <= 2 && size >= least) return size;
  std::fprintf(stderr, "usage: %s [SIZE], from %d to %d\n", argv[0], least, most);
  std::exit(2);
}
