// The workload "sgemm": the ladder's eight rungs beside the libraries.
#include "bench/workloads/libraries.h"
#include "bench/workloads/product.h"
#include "bench/workloads/workload.h"

void launch_rung(int rung, int m, int n, int k, const float* a, const float* b, float* c,
                 float* scratch);

namespace cuport::bench::sgemm {
namespace {

constexpr const char* kRungs[] = {"1_naive",        "2_tiled",          "3_more_work",
                                  "4_wide",         "5_transposed",     "6_register_blocked",
                                  "7_wide_blocked", "8_double_buffered"};

void set_up(Problem& problem, const Values& values) {
  const double transposed_b = 1.0 * values.number("size", 1) * values.number("size", 2);
  const Product<float> p = set_up_product<float>(problem, values, transposed_b);
  for (int rung = 0; rung < std::ssize(kRungs); ++rung) {
    problem.define(kRungs[rung], [=] {
      launch_rung(rung, p.m, p.n, p.k, p.a.device, p.b.device, p.c.device, p.scratch.device);
    });
  }
  for (const char* name : {"cublas", "tuned"})
    problem.define(name, [=] { cublas_sgemm(p.m, p.n, p.k, p.a.device, p.b.device, p.c.device); });
  problem.define("clblast",
                 [=] { clblast_sgemm(p.m, p.n, p.k, p.a.device, p.b.device, p.c.device); });
  problem.define("openblas", [=] { openblas_sgemm(p.m, p.n, p.k, p.a.host, p.b.host, p.c.host); });
}

std::vector<Variant> variants() {
  std::vector<Variant> all;
  for (const char* rung : kRungs)
    all.push_back({.name = rung, .launches = std::string_view(rung) == "5_transposed" ? 2 : 1});
  all.push_back({.name = "cublas", .role = Role::Library, .api = "cuda"});
  all.push_back({.name = "tuned", .role = Role::Library, .api = "opencl", .versus = "cublas"});
  all.push_back({.name = "clblast",
                 .role = Role::Library,
                 .api = "opencl",
                 .versus = "cublas",
                 .slow_to_build = true});
  all.push_back({"openblas", Role::Baseline});
  return all;
}

const bool kAdded = add_workload({
    .name = "sgemm",
    .summary = "C = A B in single precision: the ladder, and the libraries",
    .position = 1,
    .axes = {{"size", "N or MxNxK", parse_product, "256", "64,128,256,512",
              "64,256,1024,2048,4096,10240x6192x6192"}},
    .variants = variants(),
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::sgemm
