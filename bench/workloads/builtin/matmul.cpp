// The workload "matmul".
#include "bench/workloads/libraries.h"
#include "bench/workloads/product.h"
#include "bench/workloads/workload.h"

#include <algorithm>

template <class T>
void launch_matmul(bool shared, int sections, int width, int height, int m, int n, int k,
                   const T* a, const T* b, T* c, T* parts);

namespace cuport::bench::matmul {
namespace {

template <class T> void set_up_as(Problem& problem, const Values& values) {
  const int width = values.number("group", 0), height = values.number("group", 1);
  const int sections = values.number("sections");
  const Product<T> p = set_up_product<T>(problem, values, 0);
  const auto launch = [=](bool shared, int parts, T* scratch) {
    launch_matmul(shared, parts, width, height, p.m, p.n, p.k, p.a.device, p.b.device, p.c.device,
                  scratch);
  };
  problem.define("global", [=] { launch(false, 0, nullptr); });
  problem.define("shared", [=] { launch(true, 0, nullptr); });
  // Its parts are allocated when it first runs, so that the others run where they do not fit.
  problem.define("sections", [=, &problem, parts = Array<T>()]() mutable {
    if (!parts.device) parts = problem.scratch<T>(1.0 * sections * p.m * p.n);
    launch(false, sections, parts.device);
  });

  problem.define_loops(p.m, vectorised([=](std::size_t first, std::size_t end) {
                         for (std::size_t row = first; row < end; ++row) {
                           T* const sums = &p.c[row * p.n];
                           std::fill_n(sums, p.n, T());
                           for (std::size_t i = 0; i < static_cast<std::size_t>(p.k); ++i) {
                             const T factor = p.a[row * p.k + i];
                             for (int column = 0; column < p.n; ++column)
                               sums[column] += factor * p.b[i * p.n + column];
                           }
                         }
                       }));
  problem.define("eigen", [=] { eigen_multiply(p.m, p.n, p.k, p.a.host, p.b.host, p.c.host); });
}

void set_up(Problem& problem, const Values& values) {
  if (values.text("type") == "int") return set_up_as<int>(problem, values);
  if (values.text("type") == "float") return set_up_as<float>(problem, values);
  set_up_as<double>(problem, values);
}

std::string parse_type(const std::string& text) {
  return parse_choice(text, {"int", "float", "double"});
}

const bool kAdded = add_workload({
    .name = "matmul",
    .summary = "C = A B in three plain ways, for three types",
    .position = 3,
    .axes = {{"size", "N or MxNxK", parse_product, "192", "32,128,256", "32,128,512,2048"},
             {"type", "int, float or double", parse_type, "float", "float,int,double",
              "float,int,double"},
             {"group", "WIDTHxHEIGHT", parse_tile_group, "16x16", "16x16,8x8,32x32",
              "16x16,8x8,32x32"},
             {"sections", "the parts that k is split into", parse_count, "4", "4,2,16", "4,2,16"}},
    .variants = {{"global", Role::Kernel, {"group"}},
                 {"shared", Role::Kernel, {"group"}},
                 {.name = "sections", .launch = {"group", "sections"}, .launches = 2},
                 {"sequential", Role::Baseline},
                 {"threaded", Role::Baseline},
                 {"eigen", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::matmul
