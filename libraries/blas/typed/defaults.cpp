#include "libraries/blas/typed/defaults.h"

#include "libraries/blas/typed/plan.h"
#include "libraries/blas/typed/vector_method.h"

#include <algorithm>
#include <map>
#include <span>

namespace cuport::blas {
namespace {

struct Tiling {
  int tile_m, tile_n, warp_m, warp_n;
  int depth_bytes, stages;
};

// None spills registers, by ptxas and by AMD's compiler. A double's sum takes two.
constexpr Tiling kAsync[] = {{128, 256, 64, 64, 64, 4}, {128, 128, 64, 64, 64, 4},
                             {128, 64, 64, 32, 64, 4},  {64, 64, 32, 32, 128, 3},
                             {64, 16, 16, 16, 128, 4},  {16, 64, 16, 16, 128, 4},
                             {32, 32, 16, 16, 128, 4}};
constexpr Tiling kAsyncDoubles[] = {{64, 64, 32, 32, 128, 3}, {32, 32, 16, 16, 128, 4}};
// AMD's compute units have 64 KiB for all their groups, so one stage lets more of them overlap.
constexpr Tiling kThroughRegisters[] = {{128, 128, 64, 64, 64, 1}, {128, 64, 64, 32, 64, 1},
                                        {64, 64, 32, 32, 128, 1},  {64, 16, 16, 16, 128, 1},
                                        {16, 64, 16, 16, 128, 1},  {32, 32, 16, 16, 128, 1}};
constexpr Tiling kDoublesThroughRegisters[] = {
    {128, 64, 64, 32, 64, 1}, {64, 64, 32, 32, 128, 1}, {32, 32, 16, 16, 128, 1}};
constexpr Tiling kPlain[] = {{128, 128, 32, 64, 32, 2},
                             {64, 64, 32, 32, 64, 2},
                             {64, 16, 16, 16, 64, 2},
                             {16, 64, 16, 16, 64, 2},
                             {32, 32, 16, 16, 64, 2}};
// One kernel serves every shape, as building is what takes long there.
constexpr Tiling kCpu[] = {{64, 32, 64, 32, 64, 1}};

std::span<const Tiling> tilings_for(Type type, bool on_matrix_units,
                                    const runtime::Capabilities& device) {
  const bool is_double = type == Type::Double;
  if (!on_matrix_units) {
    if (device.is_cpu) return kCpu;
    return std::span(kPlain).subspan(is_double ? 1 : 0);
  }
  if (device.nvidia_architecture >= 80) {
    if (is_double) return kAsyncDoubles;
    return kAsync;
  }
  if (is_double) return kDoublesThroughRegisters;
  return kThroughRegisters;
}

std::vector<KernelConfig> tiled_configs(Type type, bool on_matrix_units,
                                        const runtime::Capabilities& device) {
  std::vector<KernelConfig> configs;
  for (const Tiling& tiling : tilings_for(type, on_matrix_units, device))
    configs.push_back({.tile_m = tiling.tile_m,
                       .tile_n = tiling.tile_n,
                       .tile_k = tiling.depth_bytes / size_of(type),
                       .item_m = tiling.warp_m,
                       .item_n = tiling.warp_n,
                       .stages = tiling.stages,
                       .async = on_matrix_units && device.nvidia_architecture >= 80,
                       .matrix = on_matrix_units,
                       .plain = !on_matrix_units});
  return configs;
}

} // namespace

std::vector<Method> typed_methods(const Signature& call, bool portable,
                                  const runtime::Capabilities& device) {
  const Shape& shape = call.shape;
  if (shape.n == 1) return {vector_method(call, portable, device)};
  const bool on_matrix_units = !portable && has_matrix_units(shape.type, device);
  // CLBlast comes with parameters that were measured on many devices, and ours were not.
  const bool clblast = shape.type == Type::Double && !on_matrix_units && !portable;
  std::multimap<double, Method> by_time;
  for (const KernelConfig& config : tiled_configs(shape.type, on_matrix_units, device)) {
    if (!fits_typed(config, shape.type, device)) continue;
    const Method in_place = {config, 0, 0, 4, clblast}, padded = {config, 1, 1, 4, clblast};
    const double first = TypedPlan(in_place, call, device).estimate(device);
    const double second = TypedPlan(padded, call, device).estimate(device);
    by_time.emplace(std::min(first, second), second < first && !device.is_cpu ? padded : in_place);
  }
  if (by_time.empty())
    throw runtime::Error(cudaErrorNotSupported,
                         device.name + " has too little local memory or too small work-groups "
                                       "for this type of product");
  std::vector<Method> methods;
  for (const auto& [time, method] : by_time) methods.push_back(method);
  return methods;
}

} // namespace cuport::blas
