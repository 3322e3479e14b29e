// Calls whose symbols differ from their names.
#pragma once

// What a null stream means is chosen for each source file, so every call that uses a stream has a
// second symbol for files that ask for one default stream per thread.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUPORT_IN_STREAM(name, parameters) name parameters __asm__(#name "_ptsz")
#else
#define CUPORT_IN_STREAM(name, parameters) name parameters
#endif

// These calls take structs whose layout is not NVIDIA's. A symbol of their own keeps a file that
// was compiled with NVIDIA's headers from linking, and then reading the wrong fields.
#define CUPORT_OWN_LAYOUT(name, parameters) name parameters __asm__(#name "_cuport")
