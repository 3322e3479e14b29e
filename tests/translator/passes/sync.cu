// Intrinsics become built-ins, in one way for each kind of device.
__global__ void axes(unsigned* out) { *out = threadIdx.y + blockDim.z; }

__global__ void vote(unsigned* out) { *out = __ballot_sync(~0u, 1); }

__global__ void keeps_arithmetic(int* out) { *out += 1; }
