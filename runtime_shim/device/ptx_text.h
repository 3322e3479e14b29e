// Changes to the PTX text that NVIDIA's driver gives as a program's binary, for what no build
// option achieves.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace cuport::runtime {

// Under -cl-denorms-are-zero the driver leaves `.ftz` off divisions, many built-ins and inline
// assembly. This adds it to all arithmetic on floats, as nvcc's -ftz does.
std::string with_flushing_arithmetic(std::string_view ptx);

// nvcc's fast math divides without the scaling that huge divisors need, and the driver has no such
// option. Use this first, while assembly that the source spells out still lacks `.ftz`.
constexpr std::string_view kFastDivideOption = "-DCUPORT_FAST_DIVIDE";
std::string with_fast_divisions(const std::string& ptx);

// A build from PTX ignores -cl-nv-maxrregcount, so the limit must stand in each kernel's head.
std::string with_register_limit(std::string ptx, unsigned registers);

// The driver looks each pointer argument up among its buffers, which adds up to a third to the cost
// of a launch, and it refuses one that lies in none. This makes plain numbers of the kernel's
// parameters at these positions, and leaves its code as it is.
std::string with_pointers_as_numbers(std::string ptx, std::string_view entry,
                                     std::span<const std::uint32_t> positions);

// The driver gives PTX only after it has assembled it, which takes half of a build's time. This
// puts the PTX of a source inside a comment, and the next takes it out again. That gives nothing if
// the PTX is not as expected.
std::string hidden_from_assembler(std::string_view source);
std::string without_hiding(std::string ptx);

} // namespace cuport::runtime
