// OpenBLAS is loaded when it is first needed, so that a worker starts without it.
#include "bench/machine/host.h"
#include "bench/workloads/engine.h"
#include "bench/workloads/host.h"
#include "bench/workloads/libraries.h"
#include "support/shared_library.h"

#include <cblas.h>

#include <cstdlib>

namespace cuport::bench {
namespace {

decltype(&cblas_sgemm) load_sgemm() {
  setenv("OPENBLAS_NUM_THREADS", std::to_string(usable_processors()).c_str(), 0);
  // Its threads would spin for 2^26 cycles after a call, well into the next contender's turn.
  setenv("OPENBLAS_THREAD_TIMEOUT", "18", 0);
  // On a processor that is newer than itself, it would fall back to its oldest kernels.
  if (has_avx2())
    setenv("OPENBLAS_CORETYPE", __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell", 0);
  const auto function = support::SharedLibrary::or_carried("libopenblas.so.0")
                            .find<decltype(cblas_sgemm)>("cblas_sgemm");
  if (!function) throw Unfit("OpenBLAS is not installed (Debian: libopenblas0)");
  return function;
}

} // namespace

void openblas_sgemm(int m, int n, int k, const float* a, const float* b, float* c) {
  static const auto sgemm = load_sgemm();
  sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
}

} // namespace cuport::bench
