// Succeeds if each file builds alone, as OpenCL C 1.2, on the first device.
#include "tests/driver/plain_opencl.h"

int main(int argc, char** argv) {
  cuport::testing::require(argc > 1, "usage: build_opencl FILE...");
  const cuport::testing::PlainHost host;
  for (int i = 1; i < argc; ++i) clReleaseProgram(host.build(argv[i]));
}
