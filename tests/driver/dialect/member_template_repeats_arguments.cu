// A member template that is defined outside its class may repeat its parameters after its name.
#include "../../cases/check.h"

template <class T> struct Scale {
  T factor;
  template <class U> __device__ U apply(U x) const;
};

template <class T> template <class U> __device__ U Scale<T>::apply<U>(U x) const { return factor * x; }

__global__ void scale_all(Scale<int> scale, float *out) {
  out[threadIdx.x] = scale.apply(0.5f * threadIdx.x);
}

int main() {
  float *out = device_array<float>(3);
  scale_all<<<1, 3>>>({3}, out);
  CHECK_ALL(download(out, 3), (std::vector<float>{0, 1.5f, 3}));
  puts("PASS");
}
