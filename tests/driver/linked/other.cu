#include "library.cuh"

__device__ int* to_calls = &calls;

__global__ void take_ticket(int* out) { *out = next_ticket(); }
