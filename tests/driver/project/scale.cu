#include "steps.h"

// offset.cu has a kernel of the same name.
static __global__ void apply(int* values, int factor) { values[threadIdx.x] *= factor; }

void scale(int* values, int count, int factor) { apply<<<1, count>>>(values, factor); }
