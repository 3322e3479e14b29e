// Keeps the driver whole while the program's destructors and exit handlers run.
//
// Exit handlers run newest first, and a driver's compiler adds its own as late as its last build.
// It would so be gone before the destructor of an older object, which may launch a kernel that is
// yet to be built. The shim therefore stands in for the C library's __cxa_atexit. The handlers of
// libraries that it has loaded are left out at exit, and all others are passed on unchanged.
#pragma once

namespace cuport::runtime {

// Call before the driver is loaded.
void hold_exit_handlers();

// False if the C library comes first, as it does when the shim is loaded with dlopen.
bool holds_exit_handlers();

} // namespace cuport::runtime
