// The least that a program does, so that the time of its whole run is that of starting and ending.
#include "result.h"

__global__ void store(int* to, int value) { *to = value; }

int main() {
  const auto start = std::chrono::steady_clock::now();
  print_device();
  DeviceArray<int> value(1);
  store<<<1, 1>>>(value.data(), 7);
  const bool right = value.download()[0] == 7;
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  print_result("first_result", right, time.count());
  std::puts("PASS");
}
