// A build can pick up NVIDIA's libraries beside cuport's. They know nothing of this runtime's
// memory, so such a program would compute nonsense.
#pragma once

namespace cuport::runtime {

// Ends the process with a message if the program or library that holds `address` was linked with
// one. An error code would not do: the program's calls may be going to NVIDIA's runtime.
void refuse_nvidia_libraries(const void* address);

} // namespace cuport::runtime
