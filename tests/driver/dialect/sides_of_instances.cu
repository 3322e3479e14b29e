// An explicit instantiation, a specialisation or a friend need not repeat the sides.
#include "expect.h"

template <class T> __host__ __device__ int size_of(T) { return sizeof(T); }
template int size_of<short>(short);

template <class T> __device__ int weight(T) { return 1; }
template <> int weight(int) { return 10; }

template <class T> __global__ void peek(int* out);
class Secret {
  template <class T> friend void peek(int*);
  int value = 100;
};
template <class T> __global__ void peek(int* out) {
  *out = T().value + weight(0) + size_of(short(0));
}

int main() {
  EXPECT(result_of(peek<Secret>) == 112 && size_of(short(0)) == 2);
  puts("PASS");
}
