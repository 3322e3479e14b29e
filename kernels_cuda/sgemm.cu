// The ladder's kernels, for the workload in sgemm.cpp.
#include "rungs.cuh"

void launch_rung(int rung, int m, int n, int k, const float* a, const float* b, float* c,
                 float* scratch) {
  kRungs[rung].launch({m, n, k, a, b, c, scratch});
}
