// A function is copied for each space, and a pointer into either of two spaces is tagged.
__device__ int first_of(const int* values) { return *values; }
__global__ void two_spaces(int* out) {
  __shared__ int cell;
  *out = first_of(out) + first_of(&cell);
}

__global__ void either_space(int* out, bool which) {
  int own;
  int* chosen = which ? out : &own;
  *chosen = 1;
}

__global__ void keeps_numbers(int x) { x += 1; }
