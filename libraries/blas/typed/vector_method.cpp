// The thresholds come from timings of floats and doubles on an H100.
#include "libraries/blas/typed/vector_method.h"

#include <algorithm>

namespace cuport::blas {
namespace {

// A kernel's work-items, the loads that each has under way, and Method::fill.
struct Crew {
  int lanes, slices, depth;
  int fill = 0;
};

struct Matrix {
  Index rows, k, batch; // Of op(A).
  Index width;          // The elements of one load.
  Index element_bytes;

  double bytes() const { return 1.0 * rows * k * batch * element_bytes; }
};

// Each row lies along memory. Few lanes have little to add up at the end, and more are needed only
// to read long rows in long runs, or to fill the device when rows are few.
Crew crew_across(const Matrix& a, Index units) {
  constexpr std::pair<Crew, Index> kByRowBytes[] = {{{1, 128, 4}, 64},   {{2, 64, 4}, 256},
                                                    {{4, 64, 4}, 512},   {{8, 16, 8}, 6200},
                                                    {{32, 8, 4}, 32000}, {{64, 4, 4}, 64000}};
  const auto fills = [&](Index lanes) { return a.rows * a.batch * lanes >= 240 * units; };
  for (const auto& [crew, most] : kByRowBytes)
    if (a.k * a.element_bytes <= most && (fills(crew.lanes) || a.k < 8 * a.width * crew.lanes))
      return crew;
  return {256, 1, 4, fills(256) || a.bytes() < 6e6 ? 0 : 4};
}

// Each column lies along memory. The widest tiles win that fill the device evenly. If none do, a
// large matrix is divided along k.
Crew crew_along(const Matrix& a, Index units) {
  const auto tiles_of = [&](Crew crew) {
    return divide_up(a.rows, crew.lanes * a.width) * a.batch;
  };
  const Crew narrow = a.width > 1 ? Crew{8, 64, 4} : Crew{16, 32, 8};
  for (const Crew crew : {Crew{128, 2, 8}, {32, 8, 8}, {32, 16, 8}, {16, 32, 8}, narrow}) {
    const Index tiles = tiles_of(crew), items = tiles * crew.lanes * crew.slices;
    const bool is_even = crew.lanes < 32
                             ? tiles <= units
                             : tiles >= 3 * units || 100 * tiles >= 85 * round_up(tiles, units);
    const bool fills = is_even && items >= (crew.slices == 2 ? 700 : 460) * units;
    if (crew.lanes * a.width < 2 * a.rows && (fills || a.k <= Index{8} * crew.slices)) return crew;
  }
  if (a.bytes() <= 1e6 || (a.bytes() <= 20e6 && 8 * tiles_of(narrow) >= units)) return narrow;
  for (const Crew crew : {Crew{32, 16, 8}, {16, 32, 8}, {8, 64, 4}})
    if (2 * a.width * crew.lanes <= a.rows)
      return {crew.lanes, crew.slices, crew.depth, tiles_of(crew) <= units / 2 ? 2 : 8};
  return {4, 128, 4, 2};
}

} // namespace

Method vector_method(const Signature& call, bool portable, const runtime::Capabilities& device) {
  const Shape& shape = call.shape;
  const Matrix a = {shape.m, shape.k, call.batch, call.wide_a ? per_vector(shape.type) : 1,
                    size_of(shape.type)};
  const Index units = std::max(device.compute_units, 1U);
  Crew crew = shape.transpose_a ? crew_across(a, units) : crew_along(a, units);
  // One kernel serves every shape there, as building is what takes long.
  if (device.is_cpu) crew = {8, 2, 4, a.bytes() < 1e6 ? 0 : 8};
  // Only NVIDIA's cards are known to do well with groups of more than 256.
  const auto most = static_cast<int>(std::bit_floor(
      std::min<std::size_t>(device.nvidia_architecture != 0 ? 512 : 256, device.max_group_size)));
  const int lanes = std::min(crew.lanes, most);
  return {.kernel = {.tile_k = crew.depth,
                     .lanes_m = lanes,
                     .slices = std::min(crew.slices, most / lanes),
                     .vector = 1,
                     .counts = !portable && !device.is_cpu && can_count(device)},
          .fill = crew.fill};
}

} // namespace cuport::blas
