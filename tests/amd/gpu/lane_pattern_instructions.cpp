// Instructions that read another lane in a pattern that they name: DPP, permlanex16 and ds_swizzle.
//
// DPP is known only with a move or a sum of integers. On a card, some other instructions take the
// operand from the other lane that their description does not, so cuport must never emit any of
// them.
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operands.h"

#include <cstdio>
#include <optional>

namespace gfx {
namespace {

using LaneSources = std::array<int, kMostLanes>;
constexpr int kNoLane = kMostLanes;

template <class Function> LaneSources sources_by(Function source_of) {
  LaneSources sources;
  for (int lane = 0; lane < kMostLanes; ++lane) sources[lane] = source_of(lane);
  return sources;
}

// A row is 16 lanes, and a quad is 4. With bound_ctrl, a lane that is not there is read as 0.
std::optional<LaneSources> dpp_sources(const Assembly& assembly) {
  if (assembly.number("row_mask") != 15 || assembly.number("bank_mask") != 15 ||
      !assembly.flag("bound_ctrl") || assembly.flag("fi"))
    return std::nullopt;
  if (int from[4]; std::sscanf(assembly.word("quad_perm").c_str(), "[%d,%d,%d,%d]", &from[0],
                               &from[1], &from[2], &from[3]) == 4)
    return sources_by([&](int lane) { return lane / 4 * 4 + from[lane % 4]; });
  if (const i64 by = assembly.number("row_ror"))
    return sources_by([&](int lane) { return lane / 16 * 16 + (lane + 16 - by) % 16; });
  if (const i64 by = assembly.number("row_shl"))
    return sources_by([&](int lane) { return lane % 16 + by < 16 ? lane + by : kNoLane; });
  if (assembly.flag("wave_shl")) return sources_by([](int lane) { return lane + 1; });
  if (assembly.flag("row_mirror")) return sources_by([](int lane) { return lane ^ 15; });
  if (assembly.flag("row_share"))
    return sources_by([&](int lane) { return lane / 16 * 16 + assembly.number("row_share"); });
  if (assembly.flag("row_xmask"))
    return sources_by([&](int lane) { return lane ^ assembly.number("row_xmask"); });
  return std::nullopt;
}

std::optional<LaneSources> swizzle_sources(const Assembly& assembly) {
  if (int flip; std::sscanf(assembly.word("offset").c_str(), "swizzle(SWAP,%d)", &flip) == 1)
    return sources_by([&](int lane) { return lane ^ flip; });
  return std::nullopt;
}

// Each lane reads the neighbouring row, at the place that its four bits of two constants give.
std::optional<LaneSources> across_rows_sources(const Assembly& assembly) {
  constexpr int kOnlyBoundControl = 2;
  const Operand &low = assembly.operands[2], &high = assembly.operands[3];
  if (low.is_register() || high.is_register() || assembly.bit_list("op_sel") != kOnlyBoundControl)
    return std::nullopt;
  const u64 places = u32(low.integer) | u64(high.integer) << 32;
  return sources_by(
      [&](int lane) { return (lane / 16 ^ 1) * 16 + (places >> lane % 16 * 4 & 15); });
}

} // namespace

Action decode_lane_pattern(const Assembly& assembly) {
  const std::string& name = assembly.name;
  const bool adds = name == "v_add_u32_dpp" || name == "v_add_nc_u32_dpp";
  const std::optional<LaneSources> sources = adds || name == "v_mov_b32_dpp" ? dpp_sources(assembly)
                                             : name == "ds_swizzle_b32" ? swizzle_sources(assembly)
                                             : name == "v_permlanex16_b32"
                                                 ? across_rows_sources(assembly)
                                                 : std::nullopt;
  if (!sources || assembly.flag("clamp")) return {};
  return [o = assembly.operands, from = *sources, adds](Wave& wave) {
    const u64 exec = wave.exec();
    Values result;
    for (const int lane : wave.active()) {
      const bool is_active = from[lane] != kNoLane && exec >> from[lane] & 1;
      result.low[lane] = (is_active ? wave.v[o[1].first][from[lane]] : 0) +
                         (adds ? read(wave, o[2], kWord, lane) : 0);
    }
    Destination{o[0]}.store(wave, result);
  };
}

} // namespace gfx
