// Workloads for a worker of the tests' own: tiny, and with variants that go wrong in each way.
#include "bench/workloads/workload.h"

#include <unistd.h>

#include <csignal>

void launch_copy_matrix(int rows, int columns, const float* in, float* out);

namespace cuport::bench {
namespace {

void set_up(Problem& problem, const Values& values) {
  const int size = values.number("size");
  problem.work = {1.0 * size, 1000.0 * size, 8.0 * size, 0, "float", "GFLOPS"};
  const Array<float> in = problem.input<float>(size), out = problem.output<float>(size);
  fill(in, [](std::size_t index) { return static_cast<float>(random_real(1, index)); });
  problem.check = [=] {
    return first_problem(size, [&](std::size_t i) {
      return is_near(out[i], in[i], 0) ? std::string() : mismatch("element", i, out[i], in[i]);
    });
  };
  const auto copy = [=](int count) { launch_copy_matrix(1, count, in.device, out.device); };
  problem.define("right", [=] { copy(size); });
  problem.define("unwritten", [=] { copy(size - 1); });
  problem.define("only-once", [=, runs = 0]() mutable {
    if (runs++ == 0) copy(size);
  });
  problem.define("crash", [] { std::raise(SIGKILL); });
  // The check takes two runs, and the warm-up at least one.
  problem.define("late-crash", [=, runs = 0]() mutable {
    if (++runs > 2) std::raise(SIGKILL);
    copy(size);
  });
  problem.define("bad-launch", [=] { launch_copy_matrix(0, 0, in.device, out.device); });
  problem.define("interrupt", [=] {
    if (size > 100) kill(getppid(), SIGINT);
    while (size > 100) pause();
    copy(size);
  });
  problem.define_loops(size, [=](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) out[index] = in[index];
  });
}

const bool kAdded = add_workload({
    .name = "trial",
    .axes = {{"size", "N", parse_count, "8", "8", "8"}},
    .variants = {{"right"},
                 {"unwritten"},
                 {"only-once"},
                 {"crash"},
                 {"late-crash"},
                 {"bad-launch"},
                 {"interrupt"},
                 {"sequential", Role::Baseline}},
    .set_up = set_up,
});

const bool kAddedProbe = add_workload({
    .name = "roofline",
    .position = -1,
    .axes = {{"size", "N", parse_count, "8", "8", "8"}},
    .variants = {{"right"}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench
