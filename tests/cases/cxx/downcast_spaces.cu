// Casts from a base class to its derived class, whose fields point into different address spaces.
#include "../check.h"

template <class Derived> struct Facade {
  __device__ int read() const { return static_cast<const Derived *>(this)->get(); }
};
template <class Derived> struct Adaptor : Facade<Derived> {
  const int *first;
  __device__ int read_twice() const { return 2 * static_cast<const Derived *>(this)->get(); }
};
struct Pair : Adaptor<Pair> {
  const int *second;
  __device__ int get() const { return *first + 10 * *second; }
};
struct Single : Adaptor<Single> {
  int add;
  __device__ int get() const { return *first + add; }
};
struct Nested : Facade<Nested> {
  Pair inner;
  __device__ int get() const { return inner.read(); }
};
struct Handle {};
struct Two {
  const int *a, *b;
};

__device__ Pair pair_of(const int *first, const int *second) {
  Pair pair;
  pair.first = first;
  pair.second = second;
  return pair;
}

// Each is a kernel of its own, since a pointer that cannot be followed affects all such in a kernel.
template <int kCase> __global__ void cast(int *out, const int *far, Pair *stored, bool which) {
  __shared__ int near;
  near = 2;
  const int own = 3;
  const Pair one = pair_of(far, &near), other = pair_of(&own, far);
  if constexpr (kCase == 0) {
    Nested nested;
    nested.inner = one;
    Single single;
    single.first = &near;
    single.add = 1;
    *out = nested.read() + 100 * single.read_twice();
  } else if constexpr (kCase == 1) {
    *out = (which ? one : other).read() + 100 * (which ? other : one).read();
  } else if constexpr (kCase == 2) {
    *stored = pair_of(far, far);
    *out = (which ? one : *stored).read() + 100 * (which ? *stored : one).read();
  } else {
    const int *list[] = {&own, &near};
    const Two *two = (const Two *)(const Handle *)list;
    *out = *two->a + 10 * *two->b;
  }
}

int main() {
  int *out = device_array<int>(4), *far = upload(std::vector<int>{1});
  Pair *stored = device_array<Pair>(1);
  cast<0><<<1, 1>>>(out, far, stored, true);
  cast<1><<<1, 1>>>(out + 1, far, stored, true);
  cast<2><<<1, 1>>>(out + 2, far, stored, true);
  cast<3><<<1, 1>>>(out + 3, far, stored, true);
  CHECK_ALL(download(out, 4), std::vector<int>({621, 1321, 1121, 23}));
  puts("PASS");
}
