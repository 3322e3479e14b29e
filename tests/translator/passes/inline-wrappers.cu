// The library's one-line functions are inlined, and the user's are not.
__global__ void library_call(float2* out, float x) { *out = make_float2(x, 1.0f); }

__device__ int doubled(int x) { return x + x; }
__global__ void keeps_own_function(int* out) { *out = doubled(*out); }
