// Instructions that move values between lanes, or depend on a lane's number.
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operands.h"

namespace gfx {
namespace {

// An inactive lane is read as 0.
Action decode_backward_permute(const Assembly& assembly) {
  return [o = assembly.operands, offset = assembly.number("offset")](Wave& wave) {
    const u64 exec = wave.exec();
    Values result;
    for (const int lane : wave.active()) {
      const int from = (wave.v[o[1].first][lane] + offset) / 4 & (wave.lanes - 1);
      result.low[lane] = exec >> from & 1 ? wave.v[o[2].first][from] : 0;
    }
    Destination{o[0]}.store(wave, result);
  };
}

Action decode_count_of_lower_lanes(const Assembly& assembly) {
  return [o = assembly.operands, first = assembly.has("_hi") ? 32 : 0](Wave& wave) {
    for (const int lane : wave.active()) {
      const u32 lower = ((u64{1} << lane) - 1) >> first;
      wave.v[o[0].first][lane] =
          std::popcount(read(wave, o[1], kWord, lane) & lower) + read(wave, o[2], kWord, lane);
    }
  };
}

} // namespace

Action decode_cross_lane(const Assembly& assembly) {
  const std::string& name = assembly.name;
  const std::vector<Operand>& o = assembly.operands;
  if (name == "ds_bpermute_b32") return decode_backward_permute(assembly);
  if (assembly.starts("v_mbcnt")) return decode_count_of_lower_lanes(assembly);
  if (name == "v_readlane_b32")
    return
        [=](Wave& wave) { write(wave, o[0], wave.v[o[1].first][read(wave, o[2]) % wave.lanes]); };
  if (name == "v_writelane_b32")
    return
        [=](Wave& wave) { wave.v[o[0].first][read(wave, o[2]) % wave.lanes] = read(wave, o[1]); };
  if (name == "v_readfirstlane_b32")
    return [=](Wave& wave) {
      write(wave, o[0], read(wave, o[1], kWord, std::countr_zero(wave.exec()) % kMostLanes));
    };
  return {};
}

} // namespace gfx
