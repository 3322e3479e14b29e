// Kernels that lean on what OpenCL C lacks or defines differently.
//
//   features [SIDE]      Each works on about SIDE x SIDE elements.
#include "workload.h"

#include <cmath>
#include <numeric>

constexpr int kBlock = 256;
constexpr int kRounds = 32;
constexpr unsigned kAllLanes = 0xffffffff;

int blocks_for(int count) { return (count + kBlock - 1) / kBlock; }

// A prefix sum over each warp, again and again.
__global__ void warp_scans(const unsigned* in, unsigned* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % 32;
  unsigned value = in[i];
  for (int round = 0; round < kRounds; ++round) {
    for (int distance = 1; distance < 32; distance *= 2) {
      const unsigned below = __shfl_up_sync(kAllLanes, value, distance);
      if (lane >= distance) value += below;
    }
  }
  out[i] = value;
}

void shuffles(const std::vector<unsigned>& in, const unsigned* device_in) {
  const int count = in.size() / kBlock * kBlock;
  time_workload<unsigned>(
      "shuffles", count,
      [&](unsigned* out) { warp_scans<<<count / kBlock, kBlock>>>(device_in, out); },
      [&](size_t i, unsigned got) {
        std::vector<unsigned> lanes(&in[i - i % 32], &in[i] + 1);
        for (int round = 0; round < kRounds; ++round)
          std::partial_sum(lanes.begin(), lanes.end(), lanes.begin());
        return got == lanes.back();
      });
}

// Threads past the end leave before the barriers.
__global__ void smooth(const unsigned* in, unsigned* out, int count) {
  __shared__ unsigned tile[kBlock];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned value = in[i];
  for (int round = 0; round < kRounds; ++round) {
    tile[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x > 0) value += tile[threadIdx.x - 1];
    __syncthreads();
  }
  out[i] = value;
}

void early_exit(const std::vector<unsigned>& in, const unsigned* device_in) {
  const int count = in.size() - kBlock / 3;
  time_workload<unsigned>(
      "early_exit", count,
      [&](unsigned* out) { smooth<<<blocks_for(count), kBlock>>>(device_in, out, count); },
      [&](size_t i, unsigned got) {
        std::vector<unsigned> tile(&in[i - i % kBlock], &in[i] + 1);
        for (int round = 0; round < kRounds; ++round)
          for (size_t t = tile.size() - 1; t > 0; --t) tile[t] += tile[t - 1];
        return got == tile.back();
      });
}

// Integer atomics in shared memory, then float ones in global memory.
__global__ void histogram(const unsigned* in, float* bins, int count) {
  __shared__ unsigned counts[kBlock];
  counts[threadIdx.x] = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    for (int shift = 0; shift < 8; ++shift) atomicAdd(&counts[(in[i] >> shift) % kBlock], 1u);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], float(counts[threadIdx.x]));
}

void atomics(const std::vector<unsigned>& in, const unsigned* device_in) {
  std::vector<unsigned> want(kBlock);
  for (const unsigned value : in)
    for (int shift = 0; shift < 8; ++shift) ++want[(value >> shift) % kBlock];
  time_workload<float>(
      "atomics", kBlock,
      [&](float* bins) {
        CUDA_CHECK(cudaMemsetAsync(bins, 0, kBlock * sizeof(float)));
        histogram<<<blocks_for(in.size()), kBlock>>>(device_in, bins, in.size());
      },
      [&](size_t i, float got) { return got == want[i]; });
}

__host__ __device__ double series(unsigned seed) {
  double sum = 0;
  for (int term = 1; term <= 8; ++term) {
    const double x = seed / 16384.0 + term;
    sum += exp(-x) * sin(x) + log(x) / sqrt(x) + pow(x, 0.3);
  }
  return sum;
}

__global__ void sum_series(const unsigned* in, double* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = series(in[i]);
}

void double_math(const std::vector<unsigned>& in, const unsigned* device_in) {
  const int count = in.size() / 4;
  time_workload<double>(
      "double_math", count,
      [&](double* out) { sum_series<<<blocks_for(count), kBlock>>>(device_in, out, count); },
      [&](size_t i, double got) { return std::fabs(got - series(in[i])) < 1e-12; });
}

// A step of a sequence alignment, on the four bytes of a word at once.
__global__ void align_bytes(const unsigned* in, unsigned* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned score = in[i], letters = in[i] * 0x9E3779B1;
  for (int round = 0; round < kRounds; ++round) {
    score = __vmaxu4(__vsubus4(score, 0x03030303), __vabsdiffu4(score, letters));
    letters = __vadd4(letters, score);
  }
  out[i] = score;
}

void packed_bytes(const std::vector<unsigned>& in, const unsigned* device_in) {
  const int count = in.size();
  time_workload<unsigned>(
      "packed_bytes", count,
      [&](unsigned* out) { align_bytes<<<blocks_for(count), kBlock>>>(device_in, out, count); },
      [&](size_t i, unsigned got) {
        unsigned expected = 0;
        for (int shift = 0; shift < 32; shift += 8) {
          int score = in[i] >> shift & 255, letter = in[i] * 0x9E3779B1 >> shift & 255;
          for (int round = 0; round < kRounds; ++round) {
            score = std::max(score - 3, std::abs(score - letter));
            letter = (letter + score) & 255;
          }
          expected |= unsigned(score) << shift;
        }
        return got == expected;
      });
}

// Each sample lies midway between four texels, so filtering is exact.
__global__ void blur(cudaTextureObject_t image, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  float sum = 0;
  for (int dy = -1; dy <= 2; ++dy)
    for (int dx = -1; dx <= 2; ++dx) sum += tex2D<float>(image, x + dx, y + dy);
  out[y * side + x] = sum;
}

void textures(const std::vector<unsigned>& in, int side) {
  const std::vector<float> texels(in.begin(), in.end());
  const size_t pitch = side * sizeof(float);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  CUDA_CHECK(cudaMallocArray(&resource.res.array.array, &format, side, side));
  CUDA_CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), pitch, pitch, side,
                                 cudaMemcpyHostToDevice));
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t image = 0;
  CUDA_CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));

  const dim3 grid((side + 15) / 16, (side + 15) / 16);
  time_workload<float>(
      "textures", in.size(), [&](float* out) { blur<<<grid, dim3(16, 16)>>>(image, out, side); },
      [&](size_t i, float got) {
        const auto at = [&](int centre, int offset) {
          return std::clamp(centre + offset, 0, side - 1);
        };
        const double weights[] = {0.5, 1, 1, 1, 0.5};
        double want = 0;
        for (int dy = -2; dy <= 2; ++dy)
          for (int dx = -2; dx <= 2; ++dx)
            want += weights[dy + 2] * weights[dx + 2] *
                    texels[at(i / side, dy) * side + at(i % side, dx)];
        return std::fabs(got - want) <= 1e-5 * want;
      });
  CUDA_CHECK(cudaDestroyTextureObject(image));
  CUDA_CHECK(cudaFreeArray(resource.res.array.array));
}

int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 16, 4096);
  print_device();
  const std::vector<unsigned> in = random_values<unsigned>(size_t(side) * side, 0, 65535, 1);
  const DeviceArray<unsigned> device_in(in);
  shuffles(in, device_in.data());
  early_exit(in, device_in.data());
  atomics(in, device_in.data());
  double_math(in, device_in.data());
  packed_bytes(in, device_in.data());
  textures(in, side);
  std::puts("PASS");
}
