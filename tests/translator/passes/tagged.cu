// A store through a tagged pointer tests for just the spaces that it can be in.
__global__ void store_to_either(int* out, bool which) {
  __shared__ int cell;
  *(which ? out : &cell) = 1;
}

__global__ void keeps_known_space(int* a, int* b, bool which) { *(which ? a : b) = 1; }
