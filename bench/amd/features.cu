// The kernels of features.cuh, for compare.py. HIP's compiler sees only the kernels.
#include "bench/amd/features.cuh"

#ifndef __HIP__
#include "bench/amd/both_ways.h"

constexpr int kBlocks = 8, kBlock = 256, kThreads = kBlocks * kBlock;
constexpr int kRagged = kThreads - 100; // Leaves the last block partly idle.

void run_reductions() {
  const Input<float> in(8 * kThreads, -8, 8, 1);
  const auto block_sum = [&](int block) {
    return sum_of(std::min(kBlock, kRagged - block * kBlock),
                  [&](int i) { return in[block * kBlock + i]; });
  };
  both_ways<float>(
      "shuffle_reduce", kBlocks,
      [&](float* out) { shuffle_reduce<<<kBlocks, kBlock>>>(in.device(), out, kRagged); },
      block_sum);
  both_ways<float>(
      "early_exit", kBlocks,
      [&](float* out) { early_exit<<<kBlocks, kBlock>>>(in.device(), out, kRagged); }, block_sum);
  both_ways<float>(
      "warp_rows", 61,
      [&](float* out) { warp_rows<<<kBlocks, kBlock>>>(in.device(), out, 61, 200); },
      [&](int row) { return sum_of(200, [&](int i) { return in[row * 200 + i]; }); });
  both_ways<float>(
      "divergent_barrier", kBlocks * 128,
      [&](float* out) { divergent_barrier<<<kBlocks, kBlock>>>(in.device(), out, 16); },
      [&](int at) {
        return sum_of(16, [&](int r) { return in[(at / 128 * 16 + r) * 128 + 127 - at % 128]; });
      });
  both_ways<float>(
      "butterflies", kThreads,
      [&](float* out) { butterflies<<<kBlocks, kBlock>>>(in.device(), out); },
      [&](int at) {
        const float* warp = &in.host[at / 32 * 32];
        return in[at] - *std::max_element(warp, warp + 32) +
               sum_of(32, [&](int i) { return warp[i]; });
      });
}

void run_votes() {
  const Input<int> key(kThreads, 0, 15, 1);
  const auto is_odd = [&](int i) { return key.host[i] % 2; };
  both_ways<int>(
      "warp_scan", kThreads, [&](int* out) { warp_scan<<<kBlocks, kBlock>>>(key.device(), out); },
      [&](int at) { return sum_of(at % 32 + 1, [&](int i) { return key[at - i]; }); });
  DeviceArray<int> counts(kThreads / 32);
  both_ways<int>(
      "compaction", kThreads,
      [&](int* out) {
        counts.clear();
        compaction<<<kBlocks, kBlock>>>(key.device(), counts.data(), out);
      },
      [&](int at) { return sum_of(at % 32, [&](int i) { return is_odd(at - 1 - i); }); });
  both_ways<int>(
      "equal_keys", kThreads, [&](int* out) { equal_keys<<<kBlocks, kBlock>>>(key.device(), out); },
      [&](int at) { return sum_of(32, [&](int i) { return key[at / 32 * 32 + i] == key[at]; }); });
  both_ways<int>(
      "block_count", kThreads,
      [&](int* out) { block_count<<<kBlocks, kBlock>>>(key.device(), out); },
      [&](int at) { return sum_of(kBlock, [&](int i) { return is_odd(at - at % kBlock + i); }); });
}

template <class T> void run_histogram(void (*kernel)(const int*, const float*, T*, int)) {
  constexpr int kCount = 8 * kThreads, kBins = 64;
  const Input<int> key(kCount, 0, kBins - 1, 1);
  const Input<float> weight(kCount, 1, 8, 2);
  both_ways<T>(
      "histogram", kBins,
      [&](T* bins) {
        CUDA_CHECK(cudaMemset(bins, 0, kBins * sizeof(T)));
        kernel<<<kBlocks, kBlock>>>(key.device(), weight.device(), bins, kCount);
      },
      [&](int bin) {
        return sum_of(kCount, [&](int i) { return key[i] == bin ? weight[i] : 0; });
      });
}

void run_one_total() {
  const Input<float> weight(kRagged, 1, 8, 2);
  both_ways<float>(
      "one_total", 1,
      [&](float* total) {
        CUDA_CHECK(cudaMemset(total, 0, sizeof(float)));
        one_total<<<kBlocks, kBlock>>>(weight.device(), total, kRagged);
      },
      [&](int) { return sum_of(kRagged, [&](int i) { return weight[i]; }); });
}

// `launch` takes the points, the coefficients and the results. Term k of the polynomial at point
// `at` is coefficient `stride * k + at % width`.
template <class T, class Launch> void run_horner(int stride, int width, Launch launch) {
  const Input<T> x(width * kRagged, -1, 1, 1), c(32, -8, 8, 2);
  both_ways<T>(
      "horner", width * kRagged, [&](T* y) { launch(x.device(), c.device(), y); },
      [&](int at) {
        double sum = 0;
        for (int k = 0; k < 16; ++k) sum = sum * x[at] + c[stride * k + at % width];
        return sum;
      });
}

template <class T> void run_stored(void (*kernel)(const T*, T*, int)) {
  const Input<T> x(kRagged, -50, 50, 1);
  both_ways<T>(
      "stored", kRagged, [&](T* y) { kernel<<<kBlocks, kBlock>>>(x.device(), y, kRagged); },
      [&](int i) { return 3 * x[i] + 1; });
}

void run_narrow_floats() {
  run_horner<__half>(2, 2, [](const __half* x, const __half* c, __half* y) {
    packed_horner<<<kBlocks, kBlock>>>(reinterpret_cast<const __half2*>(x),
                                       reinterpret_cast<const __half2*>(c),
                                       reinterpret_cast<__half2*>(y), kRagged);
  });
  run_horner<__half>(2, 1, [](const __half* x, const __half* c, __half* y) {
    scalar_horner<<<kBlocks, kBlock>>>(x, c, y, kRagged);
  });
  using Brain = __nv_bfloat16;
  run_horner<Brain>(1, 1, [](const Brain* x, const Brain* c, Brain* y) {
    bfloat16_horner<<<kBlocks, kBlock>>>(x, c, y, kRagged);
  });
  run_stored(stored_half);
  run_stored(stored_bfloat16);
}

// In range, since HIP defines nothing else.
void run_conversions() {
  std::vector<float> values = random_values<float>(kRagged, 0, 10000, 1);
  values[0] = 2;
  const Input<float> in(values);
  const Input<int> by(kRagged, 0, 31, 2);
  both_ways<int>(
      "casts", kRagged,
      [&](int* out) { casts<<<kBlocks, kBlock>>>(in.device(), by.device(), out, kRagged); },
      [&](int i) { return (int(in[i]) << by.host[i] % 8) + (unsigned(in[i] * 3) >> by.host[i]); });
  both_ways<int>(
      "quantize", kRagged,
      [&](int* out) { quantize<<<kBlocks, kBlock>>>(in.device(), out, kRagged); },
      [&](int i) { return rint(in[i] / 8); });
}

void run_all() {
  run_reductions();
  run_votes();
  run_histogram(histogram_shared);
  run_histogram(histogram_global);
  run_histogram(histogram_double);
  run_one_total();
  run_narrow_floats();
  run_conversions();
}
#endif
