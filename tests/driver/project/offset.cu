#include "steps.h"

static __global__ void apply(int* values, int amount) { values[threadIdx.x] += amount; }

void offset(int* values, int count, int amount) { apply<<<1, count>>>(values, amount); }
