// In a class template that only the device sees, a default argument is not checked until used.
#include "../../cases/check.h"
#ifdef __CUDA_ARCH__
template <int Bits> struct Number {
  static const int words = Bits / 32;
  static __device__ int bytes(int words = words) { return 4 * words; }
};
#endif
__global__ void size(int *out) {
#ifdef __CUDA_ARCH__
  *out = Number<128>::bytes(3);
#endif
}
int main() {
  int *out = device_array<int>(1);
  size<<<1, 1>>>(out);
  CHECK_EQ(download(out, 1)[0], 12);
  puts("PASS");
}
