// A stand-in for NVIDIA's driver and CUPTI, whose kernels are host functions.
//
// It is strict where the real one is known to be: device memory cannot be read directly, launches
// wait in a queue, kernels load late and are launched by a CUkernel, our own calls are reported to
// us like any others, and waiting for the device during a graph's capture or a host function is
// fatal. It shows that the recorder does what it is meant to, not that the real driver behaves so.
#pragma once

#include <cuda.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace mock {

struct Kernel {
  std::string symbol;
  std::vector<std::size_t> parameter_sizes;
  std::function<void(void** arguments)> run;
  bool prints = false;
};

// The kernels of one module, with its variables and their sizes. Gives handles to launch.
std::vector<CUfunction> load(std::vector<Kernel> kernels,
                             const std::map<std::string, std::size_t>& variables = {});

// For kernels.
void* memory(CUdeviceptr address);
void* variable(const std::string& symbol);
std::byte* texels(CUarray array);
void fault();

// The runtime's launch, which makes the driver's in `body`.
void runtime_launch(const std::function<void()>& body);
void destroy_context();
void end_host_function();

// From the mock of cuBLAS: a routine that the recorder does not know.
void unknown_routine();
// And what a new handle does: it allocates a workspace, which each routine then writes to.
void start_cublas();

// From the mock of cuSPARSE: what the kernel of the next routine does.
extern std::function<void()> sparse_effect;

} // namespace mock
