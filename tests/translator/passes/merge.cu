// Copies of a function that came out the same become one.
__device__ void clear(int* at) { *at = 0; }

__global__ void same_space_twice(int* a, int* b) {
  clear(a);
  clear(b);
}

__global__ void keeps_different_copies(int* a) {
  int own;
  clear(a);
  clear(&own);
}
