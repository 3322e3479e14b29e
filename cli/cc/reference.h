// --cuport-reference: a module also carries its original kernels, compiled for the CPU.
//
// This never fails a build. Where it cannot be done there is a warning, and the module carries the
// reason for `cuport verify` to give.
#pragma once

#include "cli/cc/system.h"
#include "cli/cc/toolkit.h"

namespace cuport::driver {

// The source's device code, in a form that only add_reference reads.
std::string reference_code(const Request& request, const Toolkit& toolkit,
                           const frontend::SourceOptions& source);

// `code` is that of the module's source, then that of the sources that it is linked with.
void add_reference(const Request& request, const std::vector<std::string_view>& code,
                   ScratchFiles& scratch, module::Module& module);

} // namespace cuport::driver
