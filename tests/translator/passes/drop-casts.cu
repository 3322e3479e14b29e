// Casts that C makes by itself go, from constants too. Those that the source wrote stay.
#define MIXED_SUM (1 + 2L)
__global__ void implied_casts(long* out, short x) { *out = x + MIXED_SUM; }

__global__ void keeps_written_cast(float* out, int x) { *out = (float)x / *out; }
