// A library's choices by a constant are made, and the user's own are not.
#include "library-constants.h"

__global__ void dead_arms(int* out) { store_either(out); }
__global__ void constant_case(int* out) { store_in_order(out, 1); }
__global__ void no_round(int* out) { store_later_words<int>(out); }
__global__ void one_round(int* out) { store_later_words<double>(out); }
__global__ void keeps_two_rounds(int* out) { store_later_words<int3>(out); }
__global__ void keeps_unknown_case(int* out) { store_in_order(out, *out); }

__device__ void own_choice(int* out, int order) {
  switch (order) {
  case 0: *out = true ? 1 : out[1];
  }
}
__global__ void keeps_own_choice(int* out) { own_choice(out, 0); }
