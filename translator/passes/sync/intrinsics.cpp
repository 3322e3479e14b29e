#include "translator/passes/sync/intrinsics.h"

#include "translator/ir/build.h"
#include "translator/ir/effects.h"
#include "translator/ir/walk.h"
#include "translator/passes/flatten.h"

#include <array>

namespace cuport::passes {
namespace {

using namespace ir;
using module::Target;

constexpr std::uint64_t kMostThreads = 1024;

Expr ordered(std::string name, const Type* type, std::vector<Expr> arguments = {}) {
  return builtin(std::move(name), type, std::move(arguments), Effect::Fence);
}

Expr block_barrier() {
  return ordered("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", void_type());
}

// The functions of the support code that stand for an intrinsic.
struct Spelling {
  Intrinsic which;
  const char* function; // OpenCL's own for a coordinate, and otherwise one in NVIDIA's PTX.
  const char* source_lane = nullptr;
  const char* in_wavefront = nullptr; // AMD's own function for a shuffle.
};

constexpr Spelling kSpellings[] = {
    {Intrinsic::ThreadIndex, "get_local_id"},
    {Intrinsic::BlockIndex, "get_group_id"},
    {Intrinsic::BlockSize, "get_local_size"},
    {Intrinsic::GridSize, "get_num_groups"},
    {Intrinsic::Exit, "ptx_exit"},
    {Intrinsic::BarrierCount, "ptx_barrier_count"},
    {Intrinsic::ActiveMask, "ptx_active_mask"},
    {Intrinsic::SyncWarp, "ptx_sync_warp"},
    {Intrinsic::Ballot, "ptx_ballot"},
    {Intrinsic::MatchAny, "ptx_match_any"},
    {Intrinsic::Shuffle, "ptx_shuffle", "source_of_shuffle", "wave_shuffle"},
    {Intrinsic::ShuffleUp, "ptx_shuffle_up", "source_of_shuffle_up", "wave_shuffle_up"},
    {Intrinsic::ShuffleDown, "ptx_shuffle_down", "source_of_shuffle_down", "wave_shuffle_down"},
    {Intrinsic::ShuffleXor, "ptx_shuffle_xor", "source_of_shuffle_xor", "wave_shuffle_xor"},
};

const Spelling& spelling_of(const Expr& expr) {
  for (const Spelling& each : kSpellings)
    if (expr.is(each.which)) return each;
  throw InternalError("no function stands for " +
                      std::string(traits_of(expr.intrinsic().which).name));
}

// The other targets build warp operations from these.
struct WarpFunctions {
  const char *any, *ballot, *match, *read, *sync;
};

constexpr WarpFunctions kThroughMemory{"lanes_any", "lanes_ballot", "lanes_match", "lanes_read",
                                       nullptr};
constexpr WarpFunctions kWavefronts{"wave_any", "wave_ballot", "wave_match", nullptr, "wave_sync"};
constexpr WarpFunctions kSubGroups{"lane_group_any", "lane_group_ballot", "lane_group_match",
                                   "lane_group_read", "lane_group_sync"};

class IntrinsicLowering {
public:
  IntrinsicLowering(Program& program, Target target)
      : program_(program), target_(target), warp_(target == Target::Portable ? kThroughMemory
                                                  : target == Target::Amd    ? kWavefronts
                                                                             : kSubGroups) {}

  Expr lower(Expr expr) {
    if (expr.has(IntrinsicTraits::kHasAxis)) return coordinate(expr);
    if (expr.is(Intrinsic::Lane))
      return builtin(target_ == Target::Amd ? "(wave_lane() % 32)" : "lane_in_warp", uint_type());
    if (expr.is(Intrinsic::Barrier)) return block_barrier();
    if (target_ == Target::Nvidia) return ptx(std::move(expr));
    const Expr active = expr.intrinsic().has_active_flag ? expr.operands.back() : boolean(true);
    return is_warp_sync(expr) ? warp_operation(std::move(expr), active)
                              : block_operation(std::move(expr), active);
  }

private:
  Expr coordinate(const Expr& expr) const {
    const unsigned axis = expr.intrinsic().axis;
    static constexpr std::array kFlatIndices = {
        "((uint)get_local_id(0) % CUPORT_BLOCK_X)",
        "((uint)get_local_id(0) / CUPORT_BLOCK_X % CUPORT_BLOCK_Y)",
        "((uint)get_local_id(0) / (CUPORT_BLOCK_X * CUPORT_BLOCK_Y))"};
    static constexpr std::array kFlatSizes = {"(uint)CUPORT_BLOCK_X", "(uint)CUPORT_BLOCK_Y",
                                              "(uint)CUPORT_BLOCK_Z"};
    if (target_ == Target::SubGroups && expr.is(Intrinsic::ThreadIndex))
      return builtin(kFlatIndices.at(axis), uint_type());
    if (target_ == Target::SubGroups && expr.is(Intrinsic::BlockSize))
      return builtin(kFlatSizes.at(axis), uint_type());
    return cast(builtin(spelling_of(expr).function, uint_type(64), list(integer(axis)),
                        Effect::Pure, BuiltinId::Coordinate),
                uint_type());
  }

  static Expr ptx(Expr expr) {
    if (expr.is(Intrinsic::Yield)) return sequence({});
    return ordered(spelling_of(expr).function, expr.type, std::move(expr.operands));
  }

  // One word for each thread, through which threads exchange values. Wavefronts only count in it.
  Expr exchange() {
    const std::uint64_t words = target_ == Target::Amd ? 1 : kMostThreads;
    if (exchange_ == nullptr)
      exchange_ = program_.add(Variable{
          .name = "exchange", .type = array_of(uint_type(), words), .storage = Storage::Shared});
    return decay(var(exchange_));
  }

  Expr in_warp(const std::string& name, const Type* type, std::vector<Expr> arguments) {
    if (target_ == Target::Portable) arguments.insert(arguments.begin(), exchange());
    return ordered(name, type, std::move(arguments));
  }

  static Expr both(const Expr& active, Expr condition) {
    condition = convert(std::move(condition), bool_type());
    return active.value ? condition : binary(Op::And, active, std::move(condition));
  }

  Expr block_operation(Expr expr, const Expr& active) {
    if (expr.is(Intrinsic::AnyInWarp))
      return in_warp(warp_.any, bool_type(), std::move(expr.operands));
    if (expr.is(Intrinsic::AnyInBlock))
      return ordered(kThroughMemory.any, bool_type(), list(exchange(), std::move(expr[0])));
    return ordered("count_in_block", expr.type, list(exchange(), both(active, std::move(expr[0]))));
  }

  Expr warp_operation(Expr expr, const Expr& active) {
    if (expr.is(Intrinsic::ActiveMask)) return in_warp(warp_.ballot, expr.type, list(active));
    if (expr.is(Intrinsic::Ballot) || expr.is(Intrinsic::MatchAny)) {
      Expr lanes = expr.is(Intrinsic::Ballot)
                       ? in_warp(warp_.ballot, expr.type, list(both(active, std::move(expr[1]))))
                       : in_warp(warp_.match, expr.type, list(active, std::move(expr[1])));
      return expr[0].value == 0xFFFFFFFF ? lanes
                                         : binary(Op::BitAnd, std::move(expr[0]), std::move(lanes));
    }
    Block before;
    if (has_lane_mask(expr) && may_change_something(expr[0]))
      before.push_back(evaluate(std::move(expr[0])));
    if (!is_shuffle(expr))
      return sequence(std::move(before), target_ == Target::Portable
                                             ? block_barrier()
                                             : in_warp(warp_.sync, void_type(), {}));
    // A lane that is not there gives 0, so that sums over a ragged end come out as they do in CUDA.
    Expr value = active.value ? expr[1] : conditional(active, expr[1], integer(0, uint_type()));
    if (target_ == Target::Amd)
      return sequence(std::move(before), ordered(spelling_of(expr).in_wavefront, expr.type,
                                                 list(std::move(value), expr[2], expr[3])));
    return sequence(std::move(before),
                    in_warp(warp_.read, expr.type, list(std::move(value), source_lane(expr))));
  }

  Program& program_;
  Target target_;
  const WarpFunctions& warp_;
  Variable* exchange_ = nullptr;
};

} // namespace

Expr source_lane(const Expr& shuffle) {
  return builtin(spelling_of(shuffle).source_lane, uint_type(), list(shuffle[2], shuffle[3]));
}

void lower_intrinsics(Program& program, Function* kernel, Target target) {
  IntrinsicLowering lowering(program, target);
  for (Function* function : call_tree(kernel)) {
    rewrite(function->body, [&](Expr& expr) {
      if (expr.is(ExprKind::Intrinsic)) expr = lowering.lower(std::move(expr));
    });
    flatten(program, *function);
  }
}

} // namespace cuport::passes
