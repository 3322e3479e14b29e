// The one platform and its one device.
#pragma once

#include "tests/amd/driver/driver.h"

struct _cl_platform_id : gfx::Object {};
struct _cl_device_id : gfx::Object {};
struct _cl_context : gfx::Object {};

namespace gfx {

constexpr u64 kLocalMemory = 65536;

extern _cl_platform_id the_platform;
extern _cl_device_id the_device;

u64 largest_allocation();
std::string target_name(); // The processor, with its features.
std::string extensions();

} // namespace gfx
