// Branches, barriers, clocks and hints.
#include "tests/amd/gpu/instructions.h"
#include "tests/amd/gpu/operands.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace gfx {
namespace {

// Waits, hints and the control of caches have no effect here.
bool is_idle(const Assembly& assembly) {
  constexpr const char* kIdle[] = {
      "s_waitcnt",       "s_nop",         "s_delay_alu",         "s_clause",  "s_sleep",
      "s_inst_prefetch", "s_setprio",     "s_set_inst_prefetch", "s_dcache",  "s_icache",
      "buffer_wb",       "s_denorm_mode", "buffer_inv",          "buffer_gl", "v_nop"};
  if (assembly.name == "s_sendmsg") return assembly.mentions("DEALLOC");
  if (assembly.starts("s_setreg")) // The last asks that doubles round to nearest, as they do.
    return assembly.mentions("FLAT_SCR") || assembly.mentions("MODE, 4, 2") ||
           assembly.mentions("MODE, 2, 2), 0");
  return std::ranges::any_of(kIdle, [&](const char* each) { return assembly.starts(each); });
}

Action decode_branch(const Assembly& assembly) {
  const i64 distance = i64{4} * i16(assembly.operands[0].integer);
  if (assembly.name == "s_branch") return [=](Wave& wave) { wave.pc += distance; };
  const bool if_set = assembly.has("nz") || assembly.has("scc1");
  const int tested = assembly.has("scc") ? kScc : assembly.has("vcc") ? kVcc : kExec;
  return [=](Wave& wave) {
    if (((tested == kScc ? wave.s[kScc] : wave.mask(tested)) != 0) == if_set) wave.pc += distance;
  };
}

Action decode_clock(const Assembly& assembly) {
  const bool has_20_bits = assembly.starts("s_getreg") && assembly.mentions("SHADER_CYCLES");
  const bool is_real_time = assembly.name == "s_memrealtime" ||
                            (assembly.starts("s_sendmsg_rtn") && assembly.mentions("GET_REALTIME"));
  if (!has_20_bits && !is_real_time && assembly.name != "s_memtime") return {};
  return [=, to = assembly.operands[0]](Wave& wave) {
    const u64 at_100_megahertz = std::chrono::steady_clock::now().time_since_epoch().count() / 10;
    const u64 ticks = is_real_time ? at_100_megahertz : at_100_megahertz * (kMegahertz / 100);
    write(wave, to, has_20_bits ? ticks & 0xfffff : ticks, to.count == 2 ? kDoubleWord : kWord);
  };
}

} // namespace

Action decode_control(const Assembly& assembly) {
  const std::string& name = assembly.name;
  const std::vector<Operand>& o = assembly.operands;
  if (is_idle(assembly)) return [](Wave&) {};
  if (name == "s_endpgm") return [](Wave& wave) { wave.ended = true; };
  if (name == "s_barrier") return [](Wave& wave) { wave.at_barrier = true; };
  if (name == "s_trap") return [](Wave&) { die("FAULT: s_trap"); };
  if (name == "s_branch" || assembly.starts("s_cbranch_")) return decode_branch(assembly);
  if (name == "s_getpc_b64") return [=](Wave& wave) { write(wave, o[0], wave.pc, kDoubleWord); };
  if (name == "s_setpc_b64") return [=](Wave& wave) { wave.pc = read(wave, o[0], kDoubleWord); };
  if (name == "s_swappc_b64")
    return [=](Wave& wave) {
      write(wave, o[0], std::exchange(wave.pc, read(wave, o[1], kDoubleWord)), kDoubleWord);
    };
  return decode_clock(assembly);
}

} // namespace gfx
