// The two libraries with which NVIDIA's OpenCL driver builds a program: one turns OpenCL C into
// PTX, and the other assembles that.
//
// The driver builds one program at a time, and only once it has a context. Called directly, with
// the options that the driver gives them, they make the same code while the context is still being
// made, and assemble several programs at once. The first has no public interface, so this is only
// for the versions that are known, and whatever fails here is left to the driver.
#pragma once

#include "runtime_shim/device/capabilities.h"

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::runtime {

// The compiler crashes if two threads are in it, and the driver's own lock is out of reach. So hold
// this while the driver builds from source. It also loads the compiler, which the driver would do
// only in the middle of the build.
std::unique_lock<std::mutex> take_nvidias_compiler();

// Whether the two functions below may serve this device now. They may not if other code in the
// process, which knows nothing of that lock, could be building with OpenCL.
bool compiles_without_context(const Capabilities& device);

// These give none if the library is missing or refuses the text. The driver can then say why.
std::optional<std::string> compile_to_ptx(const Capabilities& device, std::string_view source,
                                          const std::string& options);

struct MachineCode {
  std::string binary; // For clCreateProgramWithBinary.
  std::string log;
};
// A limit of 0 is none.
std::optional<MachineCode> assemble(const Capabilities& device, const std::string& ptx,
                                    unsigned register_limit);

} // namespace cuport::runtime
