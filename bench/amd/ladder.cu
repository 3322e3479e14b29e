// The SGEMM ladder, for compare.py. HIP's compiler sees only the kernels.
#include "kernels_cuda/rungs.cuh"

#ifndef __HIP__
#include "bench/amd/both_ways.h"

void run_all() {
  constexpr int kM = 128, kN = 128, kK = 128;
  const Input<float> a(kM * kK, -8, 8, 1), b(kK * kN, -8, 8, 2);
  DeviceArray<float> scratch(kK * kN);
  for (const Rung& rung : kRungs) {
    both_ways<float>(
        rung.name, kM * kN,
        [&](float* c) {
          scratch.poison();
          rung.launch({kM, kN, kK, a.device(), b.device(), c, scratch.data()});
        },
        [&](int at) {
          return sum_of(kK, [&](int i) { return a[at / kN * kK + i] * b[i * kN + at % kN]; });
        });
  }
}
#endif
