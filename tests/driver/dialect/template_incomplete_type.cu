// A device function template that is never instantiated may use a member of a type that is
// only completed further down.
#include "../../cases/check.h"

struct Settings;

template <int Shift> __device__ int shifted_gain(const Settings *settings) {
  return settings->gain << Shift;
}

struct Settings {
  int gain;
};

__global__ void amplify(Settings settings, int *out) {
  out[threadIdx.x] = settings.gain * threadIdx.x;
}

int main() {
  int *out = device_array<int>(3);
  amplify<<<1, 3>>>(Settings{7}, out);
  CHECK_ALL(download(out, 3), (std::vector<int>{0, 7, 14}));
  puts("PASS");
}
