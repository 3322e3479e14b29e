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

class IntrinsicLowering {
public:
  IntrinsicLowering(Program& program, Target target) : program_(program), target_(target) {}

  Expr lower(Expr expr) {
    if (expr.intrinsic < Intrinsic::Lane) return coordinate(expr);
    if (expr.is(Intrinsic::Lane)) return builtin("lane_in_warp", uint_type());
    if (expr.is(Intrinsic::Barrier)) return block_barrier();
    if (target_ == Target::Nvidia) return ptx(std::move(expr));
    const bool has_flag = expr.operands.size() > own_operands(expr);
    const Expr active = has_flag ? expr.operands.back() : boolean(true);
    return is_warp_sync(expr) ? warp_operation(std::move(expr), active)
                              : block_operation(std::move(expr), active);
  }

private:
  static std::size_t own_operands(const Expr& expr) {
    if (is_shuffle(expr)) return 4;
    if (expr.is(Intrinsic::Ballot) || expr.is(Intrinsic::MatchAny)) return 2;
    return is_warp_sync(expr) && !has_lane_mask(expr) ? 0 : 1;
  }

  Expr coordinate(const Expr& expr) const {
    // In the order of the enumerators.
    static constexpr std::array kFunctions = {"get_local_id", "get_group_id", "get_local_size",
                                              "get_num_groups"};
    static constexpr std::array kFlatIndices = {
        "((uint)get_local_id(0) % CUPORT_BLOCK_X)",
        "((uint)get_local_id(0) / CUPORT_BLOCK_X % CUPORT_BLOCK_Y)",
        "((uint)get_local_id(0) / (CUPORT_BLOCK_X * CUPORT_BLOCK_Y))"};
    static constexpr std::array kFlatSizes = {"(uint)CUPORT_BLOCK_X", "(uint)CUPORT_BLOCK_Y",
                                              "(uint)CUPORT_BLOCK_Z"};
    if (target_ == Target::SubGroups && expr.is(Intrinsic::ThreadIndex))
      return builtin(kFlatIndices.at(expr.field), uint_type());
    if (target_ == Target::SubGroups && expr.is(Intrinsic::BlockSize))
      return builtin(kFlatSizes.at(expr.field), uint_type());
    return cast(builtin(kFunctions.at(static_cast<std::size_t>(expr.intrinsic)), uint_type(64),
                        list(integer(expr.field))),
                uint_type());
  }

  static Expr ptx(Expr expr) {
    if (expr.is(Intrinsic::Yield)) return sequence({});
    return ordered("ptx_" + std::string(intrinsic_name(expr.intrinsic)), expr.type,
                   std::move(expr.operands));
  }

  // One word for each thread, through which threads exchange values.
  Expr exchange() {
    if (exchange_ == nullptr)
      exchange_ = program_.add(Variable{.name = "exchange",
                                        .type = array_of(uint_type(), kMostThreads),
                                        .storage = Storage::Shared});
    return decay(var(exchange_));
  }

  // Each target's support code has the same functions, under its own prefix.
  Expr in_warp(const std::string& name, const Type* type, std::vector<Expr> arguments) {
    if (target_ == Target::Portable) arguments.insert(arguments.begin(), exchange());
    const std::string prefix = target_ == Target::Portable ? "lanes_"
                               : target_ == Target::Amd    ? "wave_"
                                                           : "lane_group_";
    return ordered(prefix + name, type, std::move(arguments));
  }

  static Expr both(const Expr& active, Expr condition) {
    condition = convert(std::move(condition), bool_type());
    return active.value ? condition : binary(Op::And, active, std::move(condition));
  }

  Expr block_operation(Expr expr, const Expr& active) {
    if (expr.is(Intrinsic::AnyInWarp)) return in_warp("any", bool_type(), std::move(expr.operands));
    if (expr.is(Intrinsic::AnyInBlock))
      return ordered("lanes_any", bool_type(), list(exchange(), std::move(expr[0])));
    return ordered("count_in_block", expr.type, list(exchange(), both(active, std::move(expr[0]))));
  }

  Expr warp_operation(Expr expr, const Expr& active) {
    if (expr.is(Intrinsic::ActiveMask)) return in_warp("ballot", expr.type, list(active));
    if (expr.is(Intrinsic::Ballot) || expr.is(Intrinsic::MatchAny)) {
      Expr lanes = expr.is(Intrinsic::Ballot)
                       ? in_warp("ballot", expr.type, list(both(active, std::move(expr[1]))))
                       : in_warp("match", expr.type, list(active, std::move(expr[1])));
      return expr[0].value == 0xFFFFFFFF ? lanes
                                         : binary(Op::BitAnd, std::move(expr[0]), std::move(lanes));
    }
    Block before;
    if (has_lane_mask(expr) && may_change_something(expr[0]))
      before.push_back(evaluate(std::move(expr[0])));
    if (!is_shuffle(expr))
      return sequence(std::move(before), target_ == Target::Portable
                                             ? block_barrier()
                                             : in_warp("sync", void_type(), {}));
    // A lane that is not there gives 0, so that sums over a ragged end come out as they do in CUDA.
    Expr value = active.value ? expr[1] : conditional(active, expr[1], integer(0, uint_type()));
    return sequence(std::move(before),
                    in_warp("read", expr.type, list(std::move(value), source_lane(expr))));
  }

  Program& program_;
  Target target_;
  Variable* exchange_ = nullptr;
};

} // namespace

Expr source_lane(const Expr& shuffle) {
  return builtin("source_of_" + std::string(intrinsic_name(shuffle.intrinsic)), uint_type(),
                 list(shuffle[2], shuffle[3]));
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
