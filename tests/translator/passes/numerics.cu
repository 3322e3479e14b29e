// Conversions saturate and shifts clamp, unless they are sure to be in range.
__global__ void unbounded(int* out, float x, int count) {
  out[0] = x;
  out[1] >>= count;
}

__global__ void keeps_bounded(int* out, int count) {
  out[0] = 2.5f;
  out[1] >>= count & 31;
}
