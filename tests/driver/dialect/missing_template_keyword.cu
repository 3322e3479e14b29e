// Device code may call a member template of a dependent object, with a number as its template
// argument, without the word `template`.
#include "../../cases/check.h"

template <class T> struct Quad {
  T cells[4];
  template <int I> __device__ T plus(T x) const { return cells[I] + x; }
};

template <class T> __global__ void third(const Quad<T> *in, T *out) {
  const Quad<T> quad = in[threadIdx.x];
  out[threadIdx.x] = quad.plus<2>(100);
}

int main() {
  int *out = device_array<int>(2);
  third<<<1, 2>>>(upload(std::vector<Quad<int>>{{{1, 2, 3, 4}}, {{10, 20, 30, 40}}}), out);
  CHECK_ALL(download(out, 2), (std::vector<int>{103, 130}));
  puts("PASS");
}
