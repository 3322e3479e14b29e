// Names for the kernels of Thrust and CUB, whose real ones fill a screen with policies and
// iterators.
//
//   cub::detail::scan::DeviceScanKernel<cub::detail::scan::policy_hub<int, int, ...>, ..., MyOp>
//
// becomes cub::DeviceScanKernel<int, MyOp>: the kernel, and the first few types that are the
// program's own or the language's. Two instances may therefore get the same short name.
#pragma once

#include <string>

namespace cuport::module {

// `name` has its scopes and template arguments, as a compiler or a demangler prints them.
bool is_cccl_name(const std::string& name);

// Any other kernel keeps its name.
std::string short_kernel_name(const std::string& name);

} // namespace cuport::module
