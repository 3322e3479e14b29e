// What libraries that lie outside the runtime's archive need of it, beside CUDA's own API. They are
// C calls, so that they reach the one runtime of the process.
#pragma once

#include <driver_types.h>

extern "C" {

// What the calling thread launches and copies between these two is timed as one routine, and the
// label, if there is one, is shown with it. Call the second only if the first returned true. The
// symbol must live as long as the process.
bool __cuportBeginRoutine(const char* symbol, const char* label);
void __cuportEndRoutine();
}
