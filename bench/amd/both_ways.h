// Runs the same launches with cuport's kernels and with HIP's, and checks the results of each.
//
// The program is linked with --wrap for the three functions below, and with the emulator. After
// each launch it says what that was, and compare.py finds the emulator's counts on the line before.
#pragma once

#include "kernels_cuda/measure.h"
#include "module/instance_key.h"

#include <cuport/tools/registration.h>
#include <cxxabi.h>

#include <map>
#include <string>

// The emulator's. `name` is the kernel's, demangled and without its parameters.
extern "C" void gfx_launch_hip(const char* code_object, const char* name, const unsigned grid[3],
                               const unsigned block[3], void** arguments, size_t shared_bytes);

inline const char* hip_code_object = nullptr; // The program's argument.
inline bool uses_hip = false;

inline std::map<const void*, std::string>& kernel_names() {
  static std::map<const void*, std::string> names;
  return names;
}

inline void note_name(const void* stub, const char* symbol) {
  char* const text = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
  const std::string name = text;
  std::free(text);
  kernel_names()[stub] = name.substr(0, name.find('('));
}

extern "C" decltype(__cudaRegisterFunction) __real___cudaRegisterFunction;
extern "C" void __wrap___cudaRegisterFunction(void** unit, const void* stub, const char* unused,
                                              const char* symbol) {
  note_name(stub, symbol);
  __real___cudaRegisterFunction(unit, stub, unused, symbol);
}

extern "C" decltype(__cuportRegisterInstance) __real___cuportRegisterInstance;
extern "C" void __wrap___cuportRegisterInstance(void** unit, const void* stub, const char* label,
                                                const char* name, bool is_clang, size_t bytes,
                                                const __cuportInstance* instances) {
  using cuport::module::Mangling;
  const auto key = cuport::module::key_of_stub(name, is_clang ? Mangling::Clang : Mangling::Gcc);
  for (const __cuportInstance* each = instances; each->key; ++each)
    if (each->key == label + (" " + key.value())) note_name(stub, each->symbol);
  __real___cuportRegisterInstance(unit, stub, label, name, is_clang, bytes, instances);
}

extern "C" cudaError_t __real_cudaLaunchKernel(const void*, dim3, dim3, void**, size_t,
                                               cudaStream_t);
extern "C" cudaError_t __wrap_cudaLaunchKernel(const void* stub, dim3 grid, dim3 block,
                                               void** arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
  const std::string& name = kernel_names().at(stub);
  CUDA_CHECK(cudaDeviceSynchronize());
  if (uses_hip) {
    const unsigned blocks[] = {grid.x, grid.y, grid.z}, threads[] = {block.x, block.y, block.z};
    gfx_launch_hip(hip_code_object, name.c_str(), blocks, threads, arguments, shared_bytes);
  } else {
    CUDA_CHECK(__real_cudaLaunchKernel(stub, grid, block, arguments, shared_bytes, stream));
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  std::fprintf(stderr, "launched: %s %s\n", uses_hip ? "hip" : "cuport", name.c_str());
  return cudaSuccess;
}

// `run` launches kernels that fill an array of `count` values, all of whose bits it finds set.
// `expected` gives each value, which the inputs keep exact.
template <class T, class Run, class Expected>
void one_way(const char* name, size_t count, Run run, Expected expected) {
  DeviceArray<T> out(count);
  out.poison();
  run(out.data());
  const std::vector<T> found = out.download();
  for (size_t i = 0; i < count; ++i) {
    if (double(found[i]) == double(expected(int(i)))) continue;
    std::fprintf(stderr, "%s, built by %s: element %zu is %g, and should be %g\n", name,
                 uses_hip ? "HIP" : "cuport", i, double(found[i]), double(expected(int(i))));
    std::exit(1);
  }
}

template <class T, class Run, class Expected>
void both_ways(const char* name, size_t count, Run run, Expected expected) {
  for (const bool hip : {true, false}) {
    uses_hip = hip;
    one_way<T>(name, count, run, expected);
  }
}

// The sum of `term` over [0, count).
template <class Term> double sum_of(int count, Term term) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += term(i);
  return sum;
}

// Whole numbers from `low` to `high`, on the host and on the device.
template <class T> struct Input {
  explicit Input(std::vector<T> values) : host(std::move(values)), array(host) {}
  Input(size_t count, int low, int high, unsigned seed)
      : Input(random_values<T>(count, low, high, seed)) {}

  double operator[](size_t index) const { return double(host[index]); }
  const T* device() const { return array.data(); }

  std::vector<T> host;
  DeviceArray<T> array;
};

void run_all();

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s HIP_CODE_OBJECT\n", argv[0]);
    return 2;
  }
  hip_code_object = argv[1];
  run_all();
}
