// One step of an n-body simulation.
//
//   nbody BODIES
#include "../common/common.h"
#include "forces.h"

#include <cmath>

// The acceleration of one body along x.
double exact_acceleration(const std::vector<float4>& bodies, const float4& own) {
  double sum = 0;
  for (const float4& other : bodies) {
    const double x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    sum += other.w * x * std::pow(x * x + y * y + z * z + kSoftening, -1.5);
  }
  return sum;
}

int main(int argc, char** argv) {
  const int count = count_argument(argc, argv, 1, 1 << 20);
  std::vector<float4> bodies(count);
  for (int i = 0; i < count; ++i)
    bodies[i] =
        make_float4(std::sin(1.0f * i), std::sin(1.7f * i), std::sin(2.3f * i), 1.0f / count);
  const float4* input = upload(bodies);
  float4* output = upload(bodies);

  std::printf("elapsed: %.4f ms\n",
              milliseconds([&] { compute_accelerations(input, output, count); }));

  const std::vector<float4> found = download(output, count);
  bool is_right = true;
  for (int i = 0; i < count; i += count / 16 + 1)
    is_right = is_right && std::fabs(found[i].x - exact_acceleration(bodies, bodies[i])) < 1e-3;
  return conclude(is_right);
}
