// What `cuport bench` and `cuport verify` ask of the runtime that they are linked with.
#pragma once

#include "runtime_shim/include/cuport/tools/log_message.h"

namespace cuport::interop {

// Why the kernel's best form on the current device is not like for like. Null if it is.
const char* emulation_label(const void* stub);
bool specializes();

// From now on printf's messages go there, in place of standard output.
void collect_printed(std::vector<log::Message>& messages);

} // namespace cuport::interop
