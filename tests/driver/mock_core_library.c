// What the runtime asks of NVIDIA's core library about a card's memory.
#include <driver_types.h>

int cuInit(unsigned flags) { return flags != 0; }

int cuDeviceGetByPCIBusId(int* card, const char* address) {
  *card = 0;
  return *address == 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int card) {
  *value = attribute == cudaDevAttrMemoryClockRate        ? 2619000
           : attribute == cudaDevAttrGlobalMemoryBusWidth ? 5120
                                                          : 0;
  return card != 0 || *value == 0;
}
