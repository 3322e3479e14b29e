// What there is to know of a kernel from the handle that a launch gives: its name, its parameters,
// its source and the variables beside it. Use it only while holding the recorder's lock.
#pragma once

#include "verify/recording/recording.h"

#include <cuda.h>

#include <map>
#include <set>

namespace cuport::cuda {

struct ModuleFacts {
  std::string file;
  std::vector<std::string> kernels;
  std::vector<recording::Allocation> variables;
};

struct KernelFacts {
  struct Parameter {
    std::size_t offset, size;
  };

  recording::CalleePointer callee;
  std::string problem; // Why its launches cannot be recorded. It has no parameters then.
  std::string library; // NVIDIA's, if it is a kernel of one.
  std::vector<Parameter> parameters;
  const ModuleFacts* module = nullptr;
  bool may_repeat = true;
  bool may_print = true;
};

class Kernels {
public:
  // Call it from within the launch. `symbol` is what CUPTI calls the kernel, or null.
  const KernelFacts& find(CUcontext context, CUfunction handle, const char* symbol);
  // The one object for callees that are equal.
  recording::CalleePointer intern(recording::Callee callee);

private:
  KernelFacts examine(CUfunction handle);
  ModuleFacts examine(CUmodule module);
  std::string read_program_behind(CUmodule module);

  unsigned unloads_ = 0;
  std::map<std::pair<CUcontext, CUfunction>, KernelFacts> kernels_;
  std::map<CUmodule, ModuleFacts> modules_;
  std::multimap<std::string, recording::CalleePointer> callees_;
  std::set<std::string> programs_read_;
};

} // namespace cuport::cuda
