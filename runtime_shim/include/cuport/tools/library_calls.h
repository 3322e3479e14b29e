// What libraries that lie outside the runtime's archive need of it, beside CUDA's own API. They are
// C calls, so that they reach the one runtime of the process.
#pragma once

#include <cuport/tools/fft_call.h>
#include <driver_types.h>

extern "C" {

// What the calling thread launches and copies between Begin and End is timed as one routine, and
// the label, if there is one, is shown with it. Call the others only if Begin returned true. The
// symbol must live as long as the process.
bool __cuportBeginRoutine(const char* symbol, const char* label);
void __cuportLabelRoutine(const char* label); // In between, for one that is known only then.
void __cuportEndRoutine();

// Builds what a launch with such a block and such arguments is likely to need, and runs nothing.
cudaError_t __cuportBuildForLaunch(const void* kernel, dim3 block, void** arguments);

// Builds the kernels that were registered since the last call of the runtime, if the current device
// is one for which kernels are built at the start.
void __cuportBuildRegistered();

// The PCI number of the current device's maker if that is a GPU's, and otherwise 0.
unsigned __cuportVendor();

// The CPU reference runs only kernels that have a CUDA source, so it takes a Fourier transform as a
// whole. The symbol names a row of fft_call.h. The result is 0 for success.
bool __cuportIsReference();
int __cuportTransformOnReference(const char* symbol, const cuport::fft::Call* call,
                                 cudaStream_t stream);
}
