// The OpenCL programs that libraries have built for one device.
//
// Which of them a call needs often depends on its sizes. So the kernel cache notes those that had
// to be built at a call, and the next run of the same executable builds them ahead.
#pragma once

#include "runtime_shim/interop/program_text.h"
#include "runtime_shim/queue/queue.h"

#include <map>
#include <unordered_map>

namespace cuport::interop {

// Hold the ResourceLock of the device's libraries. Building gives the runtime's lock up.
class LibraryPrograms {
public:
  cl_kernel kernel(runtime::Queue& queue, std::string_view source, const std::string& options,
                   const char* entry);
  // Builds these on all processors, and the noted ones too the first time that it is called.
  void build_ahead(runtime::Device& device, const std::vector<ProgramText>& foreseen);

private:
  struct Entry {
    ProgramText text;
    runtime::ClProgram program;
    std::map<std::string, runtime::ClKernel, std::less<>> kernels;
  };

  Entry* find(std::string_view source, const std::string& options);
  Entry& build(runtime::Device& device, const ProgramText& text);

  std::unordered_multimap<std::size_t, Entry> by_hash_;
  bool has_built_ahead_ = false;
};

} // namespace cuport::interop
