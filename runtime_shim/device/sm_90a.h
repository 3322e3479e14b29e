// The way to NVIDIA's wgmma, and to the other instructions that only the target sm_90a has.
//
// No build option selects that target, but a program's binary is PTX text. So a kernel writes each
// such instruction in `asm` as a comment, "//sm_90a wgmma...", and is built a second time from its
// binary with the comments uncovered. A comment "//sm_90a-head .maxnreg 168" becomes a directive of
// the kernel that holds it. OpenCL promises none of this, so try a kernel before trusting it.
#pragma once

#include <string>
#include <string_view>

namespace cuport::runtime {

// Among a program's options, it asks for the second build.
constexpr std::string_view kSm90aOption = "-DCUPORT_SM_90A";

// Throws cudaErrorNoKernelImageForDevice if it is not PTX for sm_90.
std::string uncovered_for_sm_90a(std::string ptx);

} // namespace cuport::runtime
