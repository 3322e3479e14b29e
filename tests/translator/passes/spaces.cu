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

// The cast from a base to its derived class does not mix up the spaces of the fields.
template <class Derived> struct Facade {
  __device__ int read() const { return static_cast<const Derived*>(this)->get(); }
};
struct Both;
struct Adaptor : Facade<Both> {
  const int* far;
};
struct Both : Adaptor {
  const int* near;
  __device__ int get() const { return *far + *near; }
};
__global__ void downcast(int* out) {
  __shared__ int cell;
  Both both;
  both.far = out;
  both.near = &cell;
  *out = both.read();
}

__global__ void keeps_numbers(int x) { x += 1; }
