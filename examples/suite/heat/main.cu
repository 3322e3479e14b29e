// Heat spreads over a square plate whose edges wrap around.
//
//   heat SIZE STEPS
#include "../common/common.h"

#include <cmath>
#include <utility>

__global__ void diffuse(const float* in, float* out, int size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size || y >= size) return;
  const float around = in[y * size + (x + 1) % size] + in[y * size + (x + size - 1) % size] +
                       in[(y + 1) % size * size + x] + in[(y + size - 1) % size * size + x];
  out[y * size + x] = 0.5f * in[y * size + x] + 0.125f * around;
}

int main(int argc, char** argv) {
  const int size = count_argument(argc, argv, 1, 16384);
  const int steps = count_argument(argc, argv, 2, 1000);
  // A wave keeps its shape, and each step lowers it by a known factor.
  const double angle = 2 * M_PI * (size / 16) / size;
  std::vector<float> start(size_t(size) * size);
  for (size_t i = 0; i < start.size(); ++i) start[i] = float(2 + std::cos(angle * (i % size)));
  float *now = upload(start), *next = upload(start);

  const dim3 block(16, 16), grid((size + 15) / 16, (size + 15) / 16);
  const double time = milliseconds([&] {
    for (int step = 0; step < steps; ++step) {
      diffuse<<<grid, block>>>(now, next, size);
      std::swap(now, next);
    }
  });
  std::printf("elapsed: %.4f ms\n", time);

  const double factor = std::pow(0.75 + 0.25 * std::cos(angle), steps);
  const std::vector<float> end = download(now, start.size());
  bool is_right = true;
  for (size_t i = 0; i < end.size(); ++i)
    is_right = is_right && std::fabs(end[i] - (2 + (start[i] - 2) * factor)) < 1e-3;
  return conclude(is_right);
}
