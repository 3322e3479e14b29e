// Arrays give the results of CUDA's texture hardware in every address mode, filter and format,
// whether a kernel gets the handle as a parameter or loads it from memory.
#include "../check.h"
#include <algorithm>
#include <cuda_fp16.h>

constexpr int kReads = 512;
constexpr int kSize[3] = {7, 5, 3};

template <int kAxes> __device__ float2 read(cudaTextureObject_t texture, float3 at) {
  if constexpr (kAxes == 1)
    return tex1D<float2>(texture, at.x);
  else if constexpr (kAxes == 2)
    return tex2D<float2>(texture, at.x, at.y);
  else
    return tex3D<float2>(texture, at.x, at.y, at.z);
}

template <int kAxes>
__global__ void by_parameter(cudaTextureObject_t texture, const float3* at, float2* out) {
  out[threadIdx.x] = read<kAxes>(texture, at[threadIdx.x]);
}

template <int kAxes>
__global__ void from_memory(const cudaTextureObject_t* texture, const float3* at, float2* out) {
  out[threadIdx.x] = read<kAxes>(*texture, at[threadIdx.x]);
}

// What a texture holds, and how precisely it is filtered.
struct Contents {
  cudaChannelFormatDesc format;
  std::vector<char> bytes;
  std::vector<double> values;
  cudaTextureReadMode read_mode;
  double tolerance;
};

template <class T> Contents contents(cudaChannelFormatDesc format, int low, int high, int unit) {
  const auto stored = sample<int>(2 * kSize[0] * kSize[1] * kSize[2], low, high);
  Contents result{format};
  for (int number : stored) {
    const T value = T(number);
    result.bytes.insert(result.bytes.end(), (const char*)&value, (const char*)(&value + 1));
    result.values.push_back(std::max(double(number) / unit, unit > 1 ? -1.0 : low));
  }
  result.read_mode = unit > 1 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  result.tolerance = unit > 1 ? 3e-5 : sizeof(T) == 2 ? 0.032 : 0;
  return result;
}

struct Model {
  const Contents& texels;
  cudaTextureDesc settings;
  int size[3];

  double position(int axis, float x) const {
    return settings.normalizedCoords ? std::floor(x * 0x1p21) * 0x1p-21 * size[axis] : x;
  }

  bool clamps(int axis) const {
    const int mode = settings.addressMode[axis];
    return settings.normalizedCoords ? mode == cudaAddressModeClamp : mode != cudaAddressModeBorder;
  }

  int index(int axis, int i) const {
    const int n = size[axis], mode = settings.addressMode[axis];
    if (mode == cudaAddressModeBorder) return i >= 0 && i < n ? i : -1;
    if (clamps(axis)) return std::clamp(i, 0, n - 1);
    const int period = mode == cudaAddressModeWrap ? n : 2 * n;
    i = (i % period + period) % period;
    return i < n ? i : period - 1 - i;
  }

  double texel(int x, int y, int z, int channel) const {
    x = index(0, x), y = index(1, y), z = index(2, z);
    if (x < 0 || y < 0 || z < 0) return settings.borderColor[channel];
    return texels.values[((z * size[1] + y) * size[0] + x) * 2 + channel];
  }

  double at(float3 p, int axes, int channel) const {
    const double x[3] = {position(0, p.x), axes > 1 ? position(1, p.y) : 0,
                         axes > 2 ? position(2, p.z) : 0.5};
    if (settings.filterMode == cudaFilterModePoint)
      return texel(std::floor(x[0]), std::floor(x[1]), std::floor(x[2]), channel);
    int first[3], weight[3];
    for (int axis = 0; axis < 3; ++axis) {
      int fixed = std::floor((x[axis] - 0.5) * 256 + 0.5);
      if (clamps(axis)) fixed = std::clamp(fixed, 0, 256 * (size[axis] - 1));
      first[axis] = fixed >> 8, weight[axis] = fixed & 255;
    }
    const auto part = [](int whole, int share) { return (whole * share + 128) / 256; };
    double sum = 0;
    for (int k = 0; k < 2; ++k) {
      const int slice = k ? weight[2] : 256 - weight[2], right = part(slice, weight[0]);
      const int top_left = part(slice - right, 256 - weight[1]);
      const int bottom_right = part(right, weight[1]);
      const int shares[4] = {top_left, right - bottom_right, slice - right - top_left,
                             bottom_right};
      for (int c = 0; c < 4; ++c)
        sum += shares[c] * texel(first[0] + c % 2, first[1] + c / 2, first[2] + k, channel);
    }
    return sum / 256;
  }
};

template <int kAxes> void check_settings(cudaArray_t array, const Model& model) {
  static float3* const device_at = device_array<float3>(kReads);
  static float2* const out = device_array<float2>(2 * kReads);
  static auto* const stored = device_array<cudaTextureObject_t>(1);
  const auto numbers = sample<float>(3 * kReads, -30000, 40000);
  const float scale = model.settings.normalizedCoords ? 1 / 21001.0f : 1 / 4096.0f;
  std::vector<float3> at(kReads);
  for (int i = 0; i < kReads; ++i)
    at[i] = {numbers[3 * i] * scale, numbers[3 * i + 1] * scale, numbers[3 * i + 2] * scale / 2};
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  cudaTextureObject_t texture = 0;
  CUDA_OK(cudaCreateTextureObject(&texture, &resource, &model.settings, nullptr));
  CUDA_OK(cudaMemcpy(device_at, at.data(), kReads * sizeof(float3), cudaMemcpyHostToDevice));
  CUDA_OK(cudaMemcpy(stored, &texture, sizeof texture, cudaMemcpyHostToDevice));
  by_parameter<kAxes><<<1, kReads>>>(texture, device_at, out);
  from_memory<kAxes><<<1, kReads>>>(stored, device_at, out + kReads);
  const auto got = download(out, 2 * kReads);
  for (int i = 0; i < 2 * kReads; ++i) {
    const double tolerance = model.texels.tolerance, want = model.at(at[i % kReads], kAxes, 0);
    if (!(std::fabs(got[i].x - want) <= tolerance)) {
      printf("%d axes, %d bits, mode %d, filter %d, normalised %d, read %d\n", kAxes,
             model.texels.format.x, model.settings.addressMode[0], model.settings.filterMode,
             model.settings.normalizedCoords, i);
    }
    CHECK_NEAR(got[i].x, want, tolerance);
    CHECK_NEAR(got[i].y, model.at(at[i % kReads], kAxes, 1), tolerance);
  }
  CUDA_OK(cudaDestroyTextureObject(texture));
}

template <int kAxes> void check_array(const Contents& texels) {
  Model model{texels, {}, {kSize[0], kAxes > 1 ? kSize[1] : 1, kAxes > 2 ? kSize[2] : 1}};
  cudaMemcpy3DParms copy = {};
  CUDA_OK(cudaMalloc3DArray(
      &copy.dstArray, &texels.format,
      make_cudaExtent(kSize[0], kAxes > 1 ? kSize[1] : 0, kAxes > 2 ? kSize[2] : 0)));
  copy.srcPtr = make_cudaPitchedPtr((void*)texels.bytes.data(), kSize[0] * texels.format.x / 4,
                                    kSize[0], model.size[1]);
  copy.extent = make_cudaExtent(model.size[0], model.size[1], model.size[2]);
  copy.kind = cudaMemcpyHostToDevice;
  CUDA_OK(cudaMemcpy3D(&copy));
  // The last two kinds of addressing are a mixture and a coloured border.
  for (int choice = 0; choice < 6 * 4; ++choice) {
    const int addressing = choice / 4;
    model.settings = {};
    model.settings.filterMode = cudaTextureFilterMode(choice % 2);
    model.settings.normalizedCoords = choice / 2 % 2;
    model.settings.readMode = texels.read_mode;
    for (int axis = 0; axis < kAxes; ++axis) {
      model.settings.addressMode[axis] =
          cudaTextureAddressMode(addressing == 4 ? 2 - axis : std::min(addressing, 3));
    }
    model.settings.borderColor[0] = addressing == 5;
    check_settings<kAxes>(copy.dstArray, model);
  }
  CUDA_OK(cudaFreeArray(copy.dstArray));
}

int main() {
  for (const Contents& texels : {
           contents<float>(cudaCreateChannelDesc<float2>(), -99, 99, 1),
           contents<__half>(cudaCreateChannelDescHalf2(), -99, 99, 1),
           contents<unsigned char>(cudaCreateChannelDesc<uchar2>(), 0, 255, 255),
           contents<short>(cudaCreateChannelDesc<short2>(), -32767, 32767, 32767),
       }) {
    check_array<1>(texels);
    check_array<2>(texels);
    check_array<3>(texels);
  }
  puts("PASS");
}
