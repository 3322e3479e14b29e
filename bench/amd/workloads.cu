// The other workloads of `cuport bench`, for compare.py. HIP's compiler sees only the kernels.
#include <cuda_fp16.h>

// The files use the same names for their constants.
namespace convolution {
#include "kernels_cuda/convolution.cu"
}
namespace matmul {
#include "kernels_cuda/matmul.cu"
}
namespace matrix_max {
#include "kernels_cuda/matrix_max.cu"
}
namespace peaks {
#include "kernels_cuda/peaks.cu"
}
namespace radix_sort {
#include "kernels_cuda/radix_sort.cu"
}
namespace spmv {
#include "kernels_cuda/spmv.cu"
}
namespace transpose {
#include "kernels_cuda/transpose.cu"
}

#ifndef __HIP__
#include "bench/amd/both_ways.h"

template <class T> cudaTextureObject_t texture_of(const Input<T>& image, int width, int height) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {const_cast<T*>(image.device()),
                          {8 * sizeof(T), 0, 0, 0, cudaChannelFormatKindFloat},
                          size_t(width),
                          size_t(height),
                          width * sizeof(T)};
  cudaTextureDesc sampling = {};
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  cudaTextureObject_t texture = 0;
  CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

template <class T> void run_convolution(int side) {
  constexpr int kWidth = 64, kHeight = 32;
  const Input<T> image(kWidth * kHeight, 0, 4, 1);
  const std::vector<float> weights = random_values<float>(side * side, -3, 3, 2);
  const auto expected = [&](int at) {
    return sum_of(side * side, [&](int tap) {
      const int x = std::clamp(at % kWidth + tap % side - side / 2, 0, kWidth - 1);
      const int y = std::clamp(at / kWidth + tap / side - side / 2, 0, kHeight - 1);
      return weights[tap] * image[y * kWidth + x];
    });
  };
  const auto launcher = [&](bool shared, cudaTextureObject_t texture) {
    return [&, shared, texture](T* out) {
      convolution::launch_convolution(shared, texture, 16, 16, kWidth, kHeight, side,
                                      weights.data(), sizeof(T) == 2, image.device(), out);
    };
  };
  for (const bool shared : {false, true})
    both_ways<T>("convolution", kWidth * kHeight, launcher(shared, 0), expected);
  // HIP's kernel needs images, which the emulator lacks.
  one_way<T>("convolution", kWidth * kHeight, launcher(false, texture_of(image, kWidth, kHeight)),
             expected);
}

template <class T> void run_matmul() {
  constexpr int kM = 32, kN = 32, kK = 128, kSections = 4;
  const Input<T> a(kM * kK, -8, 8, 1), b(kK * kN, -8, 8, 2);
  DeviceArray<T> parts(kSections * kM * kN);
  for (const int way : {0, 1, 2}) {
    both_ways<T>(
        "matmul", kM * kN,
        [&](T* c) {
          parts.poison();
          matmul::launch_matmul(way == 1, way == 2 ? kSections : 0, 16, 16, kM, kN, kK, a.device(),
                                b.device(), c, parts.data());
        },
        [&](int at) {
          return sum_of(kK, [&](int i) { return a[at / kN * kK + i] * b[i * kN + at % kN]; });
        });
  }
}

void run_matrix_max() {
  constexpr int kRows = 64, kColumns = 512;
  const Input<float> matrix(kRows * kColumns, -100000, 100000, 1);
  for (const bool tree : {false, true}) {
    both_ways<float>(
        "matrix-max", kRows + 1,
        [&](float* maxima) {
          matrix_max::launch_matrix_max(tree, 256, kRows, kColumns, matrix.device(), maxima);
        },
        [&](int row) {
          const float* first = &matrix.host[row % kRows * kColumns];
          return *std::max_element(first, first + (row < kRows ? 1 : kRows) * kColumns);
        });
  }
}

template <class T> void run_multiply_add() {
  constexpr int kThreads = 256, kSteps = 64;
  both_ways<T>(
      "multiply-add", kThreads, [](T* out) { peaks::launch_multiply_add(kThreads, kSteps, out); },
      [](int thread) {
        return sum_of(peaks::kChains, [&](int i) { return thread + i + kSteps; });
      });
}

void run_words() {
  constexpr int kWords = 16384;
  const Input<unsigned> words(kWords, 0, 1000, 1);
  both_ways<unsigned>(
      "copy", kWords, [&](unsigned* out) { peaks::launch_copy_words(kWords, words.device(), out); },
      [&](int i) { return words[i]; });
  both_ways<unsigned>(
      "sum", kWords / 64,
      [&](unsigned* out) { peaks::launch_sum_words(kWords, words.device(), out); },
      [&](int thread) {
        return sum_of(64, [&](int i) { return words[(i / 4 * 256 + thread) * 4 + i % 4]; });
      });
}

void run_radix_sort() {
  constexpr int kLength = 5000;
  std::vector<unsigned> sorted = random_values<unsigned>(kLength, 0, 1 << 24, 1);
  for (unsigned& key : sorted) key *= 2654435761u;
  const Input<unsigned> keys(sorted);
  std::sort(sorted.begin(), sorted.end());
  DeviceArray<unsigned> spare(kLength);
  DeviceArray<int> counters(radix_sort::radix_sort_counters(kLength));
  both_ways<unsigned>(
      "radix-sort", kLength,
      [&](unsigned* out) {
        spare.poison();
        radix_sort::launch_radix_sort(kLength, keys.device(), out, spare.data(), counters.data());
      },
      [&](int i) { return sorted[i]; });
}

void run_spmv() {
  constexpr int kRows = 256;
  std::vector<int> ends = {0};
  for (const int length : random_values<int>(kRows, 0, 100, 1))
    ends.push_back(ends.back() + length);
  const Input<int> starts(ends), columns(ends.back(), 0, kRows - 1, 2);
  const Input<float> values(ends.back(), -8, 8, 3), x(kRows, -8, 8, 4);
  for (const bool by_warp : {false, true}) {
    both_ways<float>(
        "spmv", kRows,
        [&](float* y) {
          spmv::launch_spmv(by_warp, 256, kRows, starts.device(), columns.device(), values.device(),
                            x.device(), y);
        },
        [&](int row) {
          return sum_of(ends[row + 1] - ends[row], [&](int i) {
            return values[ends[row] + i] * x[columns.host[ends[row] + i]];
          });
        });
  }
}

void run_transpose() {
  constexpr int kRows = 96, kColumns = 64;
  const Input<float> in(kRows * kColumns, 0, 100000, 1);
  const auto turned = [&](int at) { return in[at % kRows * kColumns + at / kRows]; };
  both_ways<float>(
      "copy", kRows * kColumns,
      [&](float* out) { transpose::launch_copy_matrix(kRows, kColumns, in.device(), out); },
      [&](int at) { return in[at]; });
  both_ways<float>(
      "transpose", kRows * kColumns,
      [&](float* out) { transpose::launch_transpose_naive(kRows, kColumns, in.device(), out); },
      turned);
  for (const bool padded : {false, true}) {
    both_ways<float>(
        "transpose", kRows * kColumns,
        [&](float* out) {
          transpose::launch_transpose_tiled(padded, kRows, kColumns, in.device(), out);
        },
        turned);
  }
}

void run_all() {
  for (const int side : {3, 5, 9}) {
    run_convolution<float>(side);
    run_convolution<__half>(side);
  }
  run_matmul<int>();
  run_matmul<float>();
  run_matmul<double>();
  run_matrix_max();
  run_multiply_add<unsigned>();
  run_multiply_add<float>();
  run_multiply_add<double>();
  run_words();
  run_radix_sort();
  run_spmv();
  run_transpose();
}
#endif
