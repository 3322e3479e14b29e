// Changes to the PTX text that NVIDIA's driver gives as a program's binary, for what no build
// option achieves.
#pragma once

#include <string>
#include <string_view>

namespace cuport::runtime {

// Under -cl-denorms-are-zero the driver leaves `.ftz` off divisions, many built-ins and inline
// assembly. This adds it to all arithmetic on floats, as nvcc's -ftz does.
std::string with_flushing_arithmetic(std::string_view ptx);

// A build from PTX ignores -cl-nv-maxrregcount, so the limit must stand in each kernel's head.
std::string with_register_limit(std::string ptx, unsigned registers);

} // namespace cuport::runtime
