// What nvcc lets pass in the templates of device code, in more places than one program shows.
#include "expect.h"

template <class T> struct Base {
  T value;
  __device__ T plus(T x) const { return value + x; }
  template <int I, int J = 0> __device__ T at(T x) const { return x + I + J; }
  template <bool B> static __device__ T pick(T x) { return B ? x : 0; }
  template <class U> struct Box { U item; };
};

template <class T> struct Derived : Base<T> {
  __device__ T run(T x) const { return [&] { return plus(x); }() + this->at<2>(x) + Base<T>::at<3>(x); }
};

template <class T, int N> __device__ T members(const Base<T>* base) {
  typename Base<T>::Box<int> box{1};
  Base<T>::pick<false>(0);
  return base->at<N>(box.item) + base->at<N + 1, 2>(1) + Base<T>::pick<true>(3) + base[0].at<(N > 1)>(4);
}

struct Late;
template <int N> __device__ int late(const Late* pointer, const Late& reference) {
  return pointer->gain * N + reference.gain + (*pointer).gain - pointer[0].gain + 7;
}
struct Late { int gain; };

template <int N> __device__ int hidden() {
  { int N = 2; return N; }
}

template <class U, int N> __device__ U repeated(U x);
template <class U, int N> __device__ U repeated<U, N>(U x) { return x + N; }

int on_host();
template <class T> __device__ T never_instantiated() { return on_host(); }
static inline __device__ int never_called() { return on_host(); }

#ifdef __CUDA_ARCH__
template <int Bits> struct Number {
  static const int words = Bits / 32;
  static __device__ int bytes(int words = words) { return 4 * words; }
};
#endif

__global__ void check(int* out) {
  Derived<int> derived;
  derived.value = 100;
  const Late settings{7};
  *out = (derived.run(1) == 108) + (members<int, 2>(&derived) == 17) +
         (late<2>(&settings, settings) == 28) + (hidden<1>() == 2) + (repeated<int, 3>(4) == 7);
#ifdef __CUDA_ARCH__
  *out += Number<128>::bytes() == 16;
#endif
}

int main() {
  EXPECT(result_of(check) == 6);
  puts("PASS");
}
