#include "libraries/blas/tune/candidates.h"

#include "libraries/blas/gemm/any_plan.h"

#include <algorithm>

namespace cuport::blas {
namespace {

// clang-format off
constexpr Shape kGpuShapes[] = {
    {1024, 1024, 1024}, {4096, 4096, 4096}, {256, 256, 256}, {2048, 2048, 2048}, {512, 512, 512},
    {96, 96, 96}, {384, 384, 384}, {576, 576, 576}, {704, 704, 704}, {768, 768, 768},
    {896, 896, 896}, {1152, 1152, 1152}, {1280, 1280, 1280}, {1536, 1536, 1536},
    {1792, 1792, 1792}, {2560, 2560, 2560}, {3072, 3072, 3072}, {8192, 8192, 8192},
    // Unaligned
    {251, 251, 251}, {379, 379, 379}, {523, 523, 523}, {763, 763, 763}, {1019, 1019, 1019},
    {1531, 1531, 1531}, {2039, 2039, 2039}, {4091, 4091, 4091}, {4091, 15, 4091}, {4091, 61, 4091},
    {15, 4091, 4091}, {61, 4091, 4091}, {123, 123, 32749}, {4091, 4091, 61},
    // Thin
    {4096, 4, 4096}, {4096, 16, 4096}, {4096, 32, 4096}, {4096, 64, 4096}, {4096, 128, 4096},
    {4096, 256, 4096}, {1024, 32, 1024}, {1024, 128, 1024},
    {4, 4096, 4096}, {16, 4096, 4096}, {32, 4096, 4096}, {64, 4096, 4096}, {128, 4096, 4096},
    {256, 4096, 4096}, {32, 1024, 1024}, {128, 1024, 1024},
    // Shallow and deep
    {4096, 4096, 32}, {4096, 4096, 256}, {1024, 1024, 64}, {32, 32, 32768}, {64, 64, 32768},
    {128, 128, 32768}, {256, 256, 2048}, {256, 256, 16384}, {512, 512, 8192}};
constexpr Shape kCpuShapes[] = {
    {512, 512, 512}, {96, 96, 96}, {1024, 1024, 1024}, {251, 251, 251}, {2048, 4, 2048},
    {16, 2048, 2048}, {1024, 1024, 32}, {64, 64, 8192}};
// The typed family chooses well enough between its tiles to need fewer.
constexpr Shape kTypedGpuShapes[] = {
    {4096, 4096, 4096}, {1024, 1024, 1024}, {8192, 8192, 8192}, {2048, 2048, 2048}, {512, 512, 512},
    {2039, 2039, 2039}, {4096, 64, 4096}, {64, 4096, 4096}, {256, 256, 16384}};
constexpr Shape kTypedCpuShapes[] = {{512, 512, 512}, {96, 96, 96}};
constexpr Shape kGemvShapes[] = {
    {8192, 1, 8192}, {2048, 1, 2048}, {512, 1, 512}, {4091, 1, 4091}, {65536, 1, 256},
    {256, 1, 65536}};
// clang-format on

template <class T> T pick(std::mt19937& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

void double_or_halve(int& value, std::mt19937& random) {
  value = random() % 2 ? value * 2 : value / 2;
}

// Keeps the number of work-items, or else the tile.
void change_item(int& item, int& tile, std::mt19937& random) {
  const int changed = pick(random, {4, 8, 8, 12, 16});
  if (random() % 2) tile = tile / item * changed;
  item = changed;
}

void change_tiled(KernelConfig& kernel, std::mt19937& random) {
  switch (random() % 15) {
  case 0: double_or_halve(kernel.tile_m, random); break;
  case 1: double_or_halve(kernel.tile_n, random); break;
  case 2: double_or_halve(kernel.tile_k, random); break;
  case 3: change_item(kernel.item_m, kernel.tile_m, random); break;
  case 4: change_item(kernel.item_n, kernel.tile_n, random); break;
  case 5: double_or_halve(kernel.lanes_m, random); break;
  case 6: double_or_halve(kernel.slices, random); break;
  case 7: kernel.tile_k *= 2, kernel.slices *= 2; break;
  case 8: kernel.stages = pick(random, {2, 3, 4, 5}); break;
  case 9:
    kernel.async = !kernel.async, kernel.stages = kernel.async ? 3 : 2,
    kernel.spread = kernel.async;
    break;
  case 10: kernel.registers = pick(random, {0, 0, 96, 128, 168, 255}); break;
  case 11: kernel.order = pick(random, {0, 1, 2, 3}); break;
  case 12: kernel.spread = kernel.async && !kernel.spread; break;
  default: kernel.fetch_step = pick(random, {0, 1, 2, 3, 4, 6}); break;
  }
}

void change_typed(KernelConfig& kernel, std::mt19937& random) {
  switch (random() % 8) {
  case 0: double_or_halve(kernel.tile_m, random); break;
  case 1: double_or_halve(kernel.tile_n, random); break;
  case 2: double_or_halve(kernel.item_m, random); break;
  case 3: double_or_halve(kernel.item_n, random); break;
  case 4: kernel.stages = kernel.async ? pick(random, {2, 3, 4, 5}) : pick(random, {1, 2}); break;
  case 5: kernel.async = !kernel.async, kernel.stages = kernel.async ? 3 : 2; break;
  default: double_or_halve(kernel.tile_k, random); break;
  }
}

void change_wgmma(KernelConfig& kernel, std::mt19937& random) {
  switch (random() % 3) {
  case 0: kernel.tile_m = pick(random, {64, 128, 192, 256}); break;
  case 1: double_or_halve(kernel.tile_n, random); break;
  default: kernel.slices += pick(random, {-2, -1, 1, 2}); break;
  }
  kernel = wgmma_config(kernel.tile_m, kernel.tile_n, kernel.slices);
}

void change_vector(KernelConfig& kernel, std::mt19937& random) {
  double_or_halve(*pick(random, {&kernel.lanes_m, &kernel.slices, &kernel.tile_k}), random);
}

// More sums than this would not stay in registers.
bool is_buildable_typed(const KernelConfig& kernel, Type type,
                        const runtime::Capabilities& device) {
  const int lanes = kernel.matrix ? matrix_instruction(type, device).lanes() : 32;
  const int registers = kernel.item_m * kernel.item_n / lanes * size_of(sum_type(type)) / 4;
  const int group = kernel.tile_m / kernel.item_m * (kernel.tile_n / kernel.item_n) * lanes;
  return kernel.vector || (registers <= 128 && (registers + 48) * group <= 65536);
}

} // namespace

bool fits_memory(const Shape& shape, const runtime::Capabilities& device) {
  const double m = shape.m, n = shape.n, k = shape.k;
  const double bytes = size_of(sum_type(shape.type)) * std::max({m * k, k * n, m * n});
  return bytes <= static_cast<double>(device.max_allocation_bytes) &&
         8 * bytes <= static_cast<double>(device.global_bytes);
}

bool has_use_for(Type type, const runtime::Capabilities& device) {
  if (type == Type::Tf32) return has_matrix_units(type, device);
  return type != Type::Double || device.doubles;
}

std::vector<Shape> standard_shapes(const Shape& kind, const runtime::Capabilities& device) {
  if (!has_use_for(kind.type, device)) return {};
  std::vector<Shape> shapes;
  const auto add = [&](const auto& sizes) {
    for (int transposes = 0; transposes < (kind.is_gemv ? 2 : 4); ++transposes) {
      for (const Shape& size : sizes) {
        const Shape shape = {size.m,          size.n,    size.k,      transposes % 2 == 1,
                             transposes >= 2, kind.type, kind.is_gemv};
        if (fits_memory(shape, device)) shapes.push_back(shape);
      }
    }
  };
  if (kind.is_gemv)
    add(kGemvShapes);
  else if (kind.is_sgemm())
    device.is_cpu ? add(kCpuShapes) : add(kGpuShapes);
  else
    device.is_cpu ? add(kTypedCpuShapes) : add(kTypedGpuShapes);
  return shapes;
}

bool is_buildable(const Method& method, const Shape& shape, const runtime::Capabilities& device) {
  const KernelConfig& kernel = method.kernel;
  if (!is_valid(method, shape) || !fits(kernel, shape.type, device)) return false;
  if (kernel.wgmma) return true;
  if (kernel.is_typed()) return is_buildable_typed(kernel, shape.type, device);
  if (kernel.direct) return true;
  const int sums = kernel.item_m * kernel.item_n;
  const int needed = sums + 2 * (kernel.item_m + kernel.item_n) + 8;
  const int registers = kernel.registers != 0 ? kernel.registers : needed;
  // A longer loop overflows the instruction cache.
  return registers >= needed && registers * group_size_of(kernel) <= 65536 &&
         sums * (kernel.tile_k / kernel.slices) <= 2048;
}

bool is_plausible(const Method& method, const Shape& shape, const runtime::Capabilities& device) {
  if (!is_buildable(method, shape, device)) return false;
  const KernelConfig& kernel = method.kernel;
  if (kernel.vector) return true;
  const auto pads_little = [](Index size, int tile) {
    return round_up(size, tile) <= size + size / 3 + 16;
  };
  if (!pads_little(shape.m, kernel.tile_m) || !pads_little(shape.n, kernel.tile_n)) return false;
  const Index tiles = divide_up(shape.m, kernel.tile_m) * divide_up(shape.n, kernel.tile_n);
  return kernel.direct || kernel.tile_m * kernel.tile_n >= 4096 ||
         tiles <= Index{24} * device.compute_units;
}

Method mutate(Method method, std::mt19937& random) {
  KernelConfig& kernel = method.kernel;
  method.clblast = 0;
  if (kernel.direct) {
    if (random() % 2) kernel.tile_m = pick(random, {16, 32, 48, 64});
    kernel.tile_n = pick(random, {1, 2, 3, 4, 6, 8, 12, 14});
    return method;
  }
  for (int changes = pick(random, {1, 1, 2, 2, 3}); changes > 0; --changes)
    (kernel.vector       ? change_vector
     : kernel.wgmma      ? change_wgmma
     : kernel.is_typed() ? change_typed
                         : change_tiled)(kernel, random);
  return method;
}

std::vector<Method> variations(const Method& method) {
  const auto& [kernel, pack_a, pack_b, fill, clblast] = method;
  std::vector<Method> all;
  for (const int other : {0, 1, 2, 3, 4, 6, 8}) all.push_back({kernel, pack_a, pack_b, other});
  for (const auto& [a, b] : {std::pair{0, 0}, {1, 1}, {0, 1}, {1, 0}})
    all.push_back({kernel, a, b, fill});
  // Only a CPU's caches gain from packing an operand that already lies well.
  if (kernel.direct)
    for (const auto& [a, b] : {std::pair{2, 0}, {2, 2}}) all.push_back({kernel, a, b, fill});
  return all;
}

} // namespace cuport::blas
