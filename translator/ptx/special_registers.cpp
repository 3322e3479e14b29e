// The registers that tell a thread where and when it runs.
#include "translator/ptx/step.h"

namespace cuport::ptx {
namespace {

struct SpecialRegister {
  std::string_view name;
  unsigned bits;
  const char* portable;
  unsigned since = kAnyNvidia;
  ir::BuiltinId id = ir::BuiltinId::Other;
};

// Other devices pose as one multiprocessor, on which each block is a cluster.
constexpr SpecialRegister kSpecialRegisters[] = {
    {"%lanemask_eq", 32, "1u << lane_in_warp()"},
    {"%lanemask_lt", 32, "~(~0u << lane_in_warp())"},
    {"%lanemask_le", 32, "~(~1u << lane_in_warp())"},
    {"%lanemask_gt", 32, "~1u << lane_in_warp()"},
    {"%lanemask_ge", 32, "~0u << lane_in_warp()"},
    {"%warpid", 32, "warp_in_block()", kNeverNative},
    {"%nwarpid", 32, "64"},
    {"%smid", 32, "0"},
    {"%nsmid", 32, "1"},
    {"%cluster_ctarank", 32, "0", kNeverNative},
    {"%cluster_nctarank", 32, "1", kNeverNative},
    {"%clock", 32, "cycle_count()", kAnyNvidia, ir::BuiltinId::Clock},
    {"%clock_hi", 32, "cycle_count() >> 32", kAnyNvidia, ir::BuiltinId::Clock},
    {"%clock64", 64, "cycle_count()", kAnyNvidia, ir::BuiltinId::Clock},
    {"%globaltimer", 64, "cycle_count()", kAnyNvidia, ir::BuiltinId::Clock},
    {"%globaltimer_lo", 32, "cycle_count()", kAnyNvidia, ir::BuiltinId::Clock},
    {"%globaltimer_hi", 32, "cycle_count() >> 32", kAnyNvidia, ir::BuiltinId::Clock},
};

ir::Expr coordinate_register(const std::string& name, unsigned axis) {
  using enum ir::Intrinsic;
  if (name == "%tid") return ir::coordinate(ThreadIndex, axis);
  if (name == "%ntid") return ir::coordinate(BlockSize, axis);
  if (name == "%ctaid" || name == "%clusterid") return ir::coordinate(BlockIndex, axis);
  if (name == "%nctaid" || name == "%nclusterid") return ir::coordinate(GridSize, axis);
  if (name == "%cluster_ctaid") return ir::integer(0, ir::uint_type());
  return name == "%cluster_nctaid" ? ir::integer(1, ir::uint_type()) : ir::Expr();
}

} // namespace

ir::Expr special_register(const Operand& operand) {
  if (is_among(operand.selector, "x y z"))
    return coordinate_register(operand.name, operand.selector[0] - 'x');
  if (!operand.selector.empty()) return {};
  if (operand.name == "%laneid") return ir::intrinsic(ir::Intrinsic::Lane, ir::uint_type());
  for (const SpecialRegister& each : kSpecialRegisters) {
    if (each.name != operand.name) continue;
    return call({.opcode = "mov.u" + std::to_string(each.bits),
                 .result = ir::uint_type(each.bits),
                 .parameters = {{{}, "%" + operand.name}},
                 .since = each.since,
                 .portable = each.portable,
                 .effect = ir::Effect::Varying,
                 .id = each.id});
  }
  return {};
}

} // namespace cuport::ptx
