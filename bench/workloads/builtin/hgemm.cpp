// The workload "hgemm": the three rungs for tensor cores beside cuBLAS.
#include "bench/workloads/libraries.h"
#include "bench/workloads/product.h"
#include "bench/workloads/workload.h"

bool can_run_hgemm();
void launch_hgemm(int rung, int m, int n, int k, const void* a, const void* b, float* c);

namespace cuport::bench::hgemm {
namespace {

constexpr const char* kRungs[] = {"1_wmma", "2_mma", "3_stages"};

void set_up(Problem& problem, const Values& values) {
  if (values.number("size", 0) % 128 != 0 || values.number("size", 1) % 128 != 0 ||
      values.number("size", 2) % 16 != 0)
    throw Unfit("M and N must be multiples of 128, and K of 16");
  if (!can_run_hgemm()) throw Unfit("nvcc has these instructions from sm_80 on");
  const auto p = set_up_product<float, _Float16>(problem, values, 0);
  for (int rung = 0; rung < std::ssize(kRungs); ++rung) {
    problem.define(kRungs[rung],
                   [=] { launch_hgemm(rung, p.m, p.n, p.k, p.a.device, p.b.device, p.c.device); });
  }
  problem.define("cublas",
                 [=] { cublas_hgemm(p.m, p.n, p.k, p.a.device, p.b.device, p.c.device); });
}

const bool kAdded = add_workload({
    .name = "hgemm",
    .summary = "C = A B on the tensor cores, with factors in half precision",
    .position = 8,
    .axes = {{"size", "N or MxNxK", parse_product, "128", "128,256", "256,1024,4096,8192"}},
    .variants = {{.name = kRungs[0], .slow_to_build = true},
                 {kRungs[1]},
                 {.name = kRungs[2], .slow_to_build = true},
                 {.name = "cublas", .role = Role::Library, .api = "cuda"}},
    .set_up = set_up,
    .matrix_type = [](const Values&) { return std::string("half"); },
});

} // namespace
} // namespace cuport::bench::hgemm
