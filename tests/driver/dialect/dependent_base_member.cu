// A device method may call a method of a dependent base class with no `this->`.
#include "../../cases/check.h"

template <class T> struct Base {
  static __device__ T doubled(T x) { return x + x; }
};
template <class T> struct Derived : Base<T> {
  static __device__ T run(T x) { return doubled(x) + 1; }
};

__global__ void apply(int *out) { out[threadIdx.x] = Derived<int>::run(threadIdx.x); }

int main() {
  int *out = device_array<int>(3);
  apply<<<1, 3>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<int>{1, 3, 5}));
  puts("PASS");
}
