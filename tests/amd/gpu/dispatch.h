// Runs a launch. Work-groups run one by one, and the waves of each take turns.
#pragma once

#include "tests/amd/gpu/code_object.h"
#include "tests/amd/gpu/pages.h"

namespace gfx {

// A launch, laid out as kernels expect to read it. It must lie in mapped memory.
struct Packet {
  u16 header, axes, group[3], unused;
  u32 grid[3]; // In work-items.
  u32 private_bytes, local_bytes;
  const Descriptor* kernel;
  u8* arguments;
  u64 unused2[2];
};
static_assert(sizeof(Packet) == 64);

// One launch runs at a time. The name is for the log. Returns the global memory that it reached.
std::vector<Range> dispatch(const Packet& packet, CodeObject& code, const std::string& name);

} // namespace gfx
