// Host code names nothing here, so a static library's member gets into a program only by its
// device code.
#include "library.cuh"

extern "C" __device__ int plain(int value) { return value; }

__device__ int next_ticket() {
  static int ticket = 40;
  return ++ticket;
}
