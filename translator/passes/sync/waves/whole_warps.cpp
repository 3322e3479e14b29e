#include "translator/passes/sync/waves/whole_warps.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/passes/sync/uniformity.h"

namespace cuport::passes {
namespace {

using namespace ir;
using module::WarpNeed;

constexpr unsigned kWarpLanes = 32, kWideWaveLanes = 64;

bool has_plain_barriers(const Divergence& divergence) {
  return !divergence.parts_at_barriers && !divergence.orders_exits;
}

bool steers_barriers(const Stmt& stmt) {
  return any_expr(stmt, is_barrier) ||
         any_stmt(stmt, [](const Stmt& each) { return each.is_jump(); });
}

void mark_conditions(Block& block, const StmtTest& is_wanted) {
  for (Stmt& stmt : block) {
    for (Block* inner : {&stmt.setup, &stmt.body, &stmt.otherwise})
      mark_conditions(*inner, is_wanted);
    if (stmt.is_jump() || !stmt.expr || !is_wanted(stmt)) continue;
    const Type* type = stmt.is(StmtKind::Switch) ? stmt.expr.type : bool_type();
    Expr condition = convert(std::move(stmt.expr), type);
    stmt.expr = builtin("wave_uniform_" + std::string(scalar_name(type)), type,
                        list(std::move(condition)), Effect::Varying);
  }
}

} // namespace

WarpNeed find_warp_need(const Function& kernel, const Divergence& in_block) {
  if (!suits_any_wavefront(find_divergence(kernel, kWarpLanes))) return WarpNeed::None;
  if (has_plain_barriers(in_block)) return WarpNeed::WholeWarps;
  return has_plain_barriers(find_divergence(kernel, kWideWaveLanes)) ? WarpNeed::WholeWaves
                                                                     : WarpNeed::OwnWaves;
}

std::string describe(WarpNeed need) {
  return need == WarpNeed::WholeWarps   ? "only whole warps part"
         : need == WarpNeed::WholeWaves ? "only whole wavefronts part"
                                        : "only whole warps part, each in a wavefront of its own";
}

void mark_wave_branches(Function& kernel, WarpNeed need) {
  if (need == WarpNeed::WholeWarps) return; // No barrier counts on it.
  const std::set<const Stmt*> in_block = find_varying(kernel);
  const std::set<const Stmt*> in_wave =
      find_varying(kernel, need == WarpNeed::WholeWaves ? kWideWaveLanes : kWarpLanes);
  mark_conditions(kernel.body, [&](const Stmt& stmt) {
    return in_block.contains(&stmt) && !in_wave.contains(&stmt) && steers_barriers(stmt);
  });
}

} // namespace cuport::passes
