// Spaces may split the brackets of a launch. Lines keep their numbers.
#include "expect.h"

template <class T> struct Box { static constexpr int kSize = sizeof(T); };
__managed__ int total;
__global__ void add(int value) { atomicAdd(&total, value); }
#define LAUNCH(value) add << <1, 1 >> > (value)

int main() {
  add << <1, 2 >> > (1);
  add<< <1, (8 >> 2)>> >(10);
  add
      << <1, Box<Box<int>>::kSize>> >
      (100);
  LAUNCH(1000);
  EXPECT(__LINE__ == 16);
  EXPECT(strlen("<< <1, 1 >> >") == 13);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && total == 1122);
  puts("PASS");
}
