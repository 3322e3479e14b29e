// CLBlast gives an event for only the last kernel of a routine. While a program is timed, the shim
// loads this before CLBlast, and points the targets at its own forwarders, which see every command.
#include "support/forward.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define WATCH(function, count)                                                                     \
  extern "C" {                                                                                     \
  decltype(&function) target_of_##function;                                                        \
  }                                                                                                \
  CUPORT_FORWARD(function, decltype(function), count, target_of_##function)

WATCH(clEnqueueNDRangeKernel, 9)
WATCH(clEnqueueCopyBuffer, 9)
WATCH(clEnqueueReadBuffer, 9)
WATCH(clEnqueueWriteBuffer, 9)
