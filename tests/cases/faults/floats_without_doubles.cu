// Kernels in single precision that mention doubles by the way. They run on a device that has none.
// floats only
#include "../check.h"

#include <curand_kernel.h>

#define HALF 0.5
constexpr double kQuarter = 0.25;

__global__ void literals(float* x) {
  x[0] = x[0] * HALF;
  x[1] += 1.0;
  if (x[2] > -kQuarter) x[2] = 0.1;
  x[3] = (double)x[3] / 8;
  printf("%f\n", x[3]);
}

__global__ void mixed_calls(float* x) {
  x[0] = pow(x[0], 2);
  x[1] = fmax(-x[1], 0.0);
  x[2] = normcdff(x[2]);
  x[3] = __fdiv_rn(x[3], 3.0f) + __fsqrt_rn(x[3]);
}

struct Particle {
  float speed;
  double energy;
  float place;
};

__global__ void copies(Particle* p) {
  p[1] = p[0];
  p[1].place += p[1].speed;
  p[2] = Particle{};
}

__global__ void normal_numbers(float* x) {
  curandState state;
  curand_init(threadIdx.x, 0, 0, &state);
  x[threadIdx.x] = curand_normal(&state) * curand_normal(&state);
}

int main() {
  float* x = upload(std::vector<float>{3, 5, 0, 4});
  literals<<<1, 1>>>(x);
  CHECK_ALL(download(x, 4), (std::vector<float>{1.5, 6, 0.1f, 0.5}));

  x = upload(std::vector<float>{3, 5, 0, 9});
  mixed_calls<<<1, 1>>>(x);
  const std::vector<float> got = download(x, 4), want = {9, 0, 0.5, 6};
  for (int i = 0; i < 4; ++i) CHECK_NEAR(got[i], want[i], 1e-5);

  Particle* p = upload(std::vector<Particle>(3, {2, 0.1, 3}));
  copies<<<1, 1>>>(p);
  const std::vector<Particle> moved = download(p, 3);
  CHECK(moved[1].energy == 0.1 && moved[1].place == 5 && moved[2].energy == 0);

  x = device_array<float>(256);
  normal_numbers<<<1, 256>>>(x);
  double size = 0;
  for (const float product : download(x, 256)) size += std::fabs(product) / 256;
  CHECK_NEAR(size, 2 / M_PI, 0.2);
  puts("PASS");
}
