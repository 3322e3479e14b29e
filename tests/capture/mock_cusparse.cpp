// A stand-in for those routines of cuSPARSE and cuSOLVER that need a GPU. The descriptors are
// NVIDIA's own. Each routine launches a kernel, which stores what the program has said it should.
#include "tests/capture/mock_cuda.h"

#include <utility>

std::function<void()> mock::sparse_effect;

namespace {

int launch_effect() {
  const auto work = [effect = std::exchange(mock::sparse_effect, {})](void**) {
    if (effect) effect();
  };
  const CUfunction kernel = mock::load({{"sparse", {}, work}})[0];
  return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
}

} // namespace

#define ROUTINE(name)                                                                              \
  extern "C" int cusparse##name() { return launch_effect(); }
// clang-format off
ROUTINE(SpMV) ROUTINE(SpMM) ROUTINE(SDDMM) ROUTINE(SpGEMM_compute) ROUTINE(SpGEMM_copy)
ROUTINE(SpGEMMreuse_compute) ROUTINE(SpSV_analysis) ROUTINE(SpSV_solve) ROUTINE(SpSM_solve)
ROUTINE(Axpby) ROUTINE(Gather) ROUTINE(Scatter) ROUTINE(Rot) ROUTINE(SpVV) ROUTINE(SparseToDense)
ROUTINE(DenseToSparse_convert) ROUTINE(Csr2cscEx2) ROUTINE(Xcoo2csr) ROUTINE(Xcsr2coo)
ROUTINE(CreateIdentityPermutation) ROUTINE(XcoosortByColumn) ROUTINE(Xcsrsort)
ROUTINE(Xcsrgeam2Nnz) ROUTINE(Scsrgeam2) ROUTINE(Snnz) ROUTINE(Scsrilu02)
#define SOLVER(name) extern "C" int cusolver##name() { return launch_effect(); }
SOLVER(DnXpotrf) SOLVER(DnXpotrs) SOLVER(DnXgetrf) SOLVER(DnXgetrs) SOLVER(DnXgeqrf)
// These give a result to the host, so they wait.
extern "C" int cusolverSpScsrlsvchol() { return launch_effect(), cuCtxSynchronize(); }
extern "C" int cusolverSpScsrlsvqr() { return launch_effect(), cuCtxSynchronize(); }

extern "C" int cusparseSpSV_updateMatrix() { return 0; }
extern "C" int cusparseGetPointerMode(void* /*handle*/, int* mode) { return *mode = 1, 0; }
// clang-format on
