// All that a workload's file needs. It lies in builtin/, its kernels in kernels_cuda/. It is plain
// C++: it is compiled once and linked into every worker, so all sides get their inputs, launch
// shapes and checks from the same code. docs/contributing/adding-a-workload.md has an example.
//
// A workload names its axes and variants, and sets up a Problem for any values of the axes. Timing,
// copies, flags and output are not its concern.
#pragma once

#include "bench/results/results.h"
#include "bench/workloads/host.h"
#include "bench/workloads/problem.h"
#include "bench/workloads/values.h"

namespace cuport::bench {

// Becomes the flag --NAME. Workloads that use the same name share the flag.
struct Axis {
  std::string name, help;
  // Returns the value's one spelling, or throws BadValue.
  std::string (*parse)(const std::string& text) = nullptr;
  // The defaults, with commas: under --quick, for a CPU and for a GPU. The first is the one at
  // which the other axes are swept. Of "size", which ascends, that is the last.
  std::string quick, cpu, gpu;
  std::string alias;                 // A second flag.
  bool is_file = false;              // Its values may hold commas.
  std::vector<std::string> replaces; // The axes that mean nothing once this one has a value.
};

struct Variant {
  std::string name;
  Role role = Role::Kernel;
  // Axes that say how to launch and not what to compute. Other variants ignore them.
  std::vector<std::string> launch;
  std::string api;            // For a library: "cuda" or "opencl".
  std::string versus;         // For a library: the one on CUDA that it is compared with.
  bool slow_to_build = false; // --quick leaves it out on a CPU.
  int launches = 1;           // In one run. Each adds to the noise on a GPU.
};

struct Workload {
  std::string name, summary;
  int position = 100; // Among the workloads. A negative one runs only for the roofline.
  std::vector<Axis> axes;
  std::vector<Variant> variants;
  // Throws Unfit if these values cannot be run.
  void (*set_up)(Problem& problem, const Values& values) = nullptr;
  // One of kMatrixTypes if that roof must be measured for these values, or else empty.
  std::string (*matrix_type)(const Values& values) = [](const Values&) { return std::string(); };
};

// Call it once, to initialise a variable of the workload's file.
bool add_workload(Workload workload);
const std::vector<Workload>& workloads();
const Workload& find_workload(const std::string& name); // Throws BadValue.

} // namespace cuport::bench
