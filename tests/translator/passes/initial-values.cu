// A variable gets a kernel that fills it, unless it starts at zero.
__device__ int primes[2] = {2, 3};
__device__ int zeros[2];

__global__ void keeps_its_own_body(int* out) { *out = primes[1] + zeros[1]; }
