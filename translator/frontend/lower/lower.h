// Lowers Clang's instantiated AST to the IR. C++ ends here.
//
// Only what a kernel reaches is lowered. Templates, overloads, methods and lambdas become plain
// functions; references become pointers; constructors and destructors become calls.
#pragma once

#include "translator/frontend/parse_device.h"
#include "translator/ir/unit.h"

namespace cuport::frontend {

// False if the source is not valid CUDA; Clang's messages are then on standard error.
bool lower(const SourceOptions& source, ir::Unit& unit, const DeviceObserver& observer = {});

} // namespace cuport::frontend
