// Shuffles, votes, matches and reductions, on top of the warp operations that the passes lower.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {
namespace {

using ir::Intrinsic;
using ir::Op;

// The forms without .sync, which no card since sm_70 has, take whichever lanes are there.
ir::Expr member_mask(Step& step) {
  return step.keep(step->has("sync") ? step.read(step->operands.size() - 1)
                                     : ir::intrinsic(Intrinsic::ActiveMask, ir::uint_type()),
                   "mask");
}

ir::Expr ballot(const ir::Expr& mask, ir::Expr vote) {
  return ir::intrinsic(Intrinsic::Ballot, ir::uint_type(),
                       ir::list(mask, ir::convert(std::move(vote), ir::int_type())));
}

ir::Expr is_zero_word(ir::Expr value) { return ir::binary(Op::Equal, std::move(value), word(0)); }

void shuffle(Step& step, const Row& /*row*/) {
  const std::string mode = step->choice("up down bfly idx");
  const ir::Expr mask = member_mask(step), value = step.keep(step.read(1));
  const ir::Expr lane = step.keep(step.read(2), "lane"), bounds = step.keep(step.read(3), "bounds");
  const std::vector<Operand> targets = step->operand(0).elements();
  const bool tells_range = targets.size() == 2;
  const ir::Type* type = several(ir::uint_type(), tells_range ? 2 : 1);
  ir::Variable* result = step.surroundings.program.add_local("shuffled", type);
  const ir::Expr native = call({.opcode = "shfl.sync." + mode + ".b32",
                                .result = type,
                                .parameters = {{value}, {lane}, {bounds}, {mask}},
                                .effect = ir::Effect::Fence,
                                .adds_predicate = tells_range});

  ir::Block portable;
  const ir::Expr source =
      ir::spill(step.surroundings.program, portable,
                formula("shuffle_source_" + mode, ir::vector_of(ir::uint_type(), 2),
                        ir::intrinsic(Intrinsic::Lane, ir::uint_type()), lane, bounds),
                "source");
  ir::Expr read = ir::intrinsic(
      Intrinsic::Shuffle, ir::uint_type(),
      ir::list(mask, value, ir::convert(ir::member(source, 0), ir::int_type()), ir::integer(32)));
  if (tells_range) read = ir::aggregate(type, ir::list(std::move(read), ir::member(source, 1)));
  portable.push_back(ir::store(result, std::move(read)));
  step.out.push_back(ir::declare(result));
  step.out.push_back(
      where_native(kAnyNvidia, ir::list(ir::store(result, native)), std::move(portable)));
  step.write(ir::var(result));
}

void vote(Step& step, const Row& /*row*/) {
  const ir::Expr mask = member_mask(step), yes = step.keep(step.read(1, ir::bool_type()), "vote");
  if (step->has("ballot")) return step.write(ballot(mask, yes));
  if (step->has("any")) return step.write(ir::binary(Op::NotEqual, ballot(mask, yes), word(0)));
  const ir::Expr all = step.keep(is_zero_word(ballot(mask, ir::negation(yes))), "all");
  if (step->has("all")) return step.write(all);
  step.write(ir::binary(Op::Or, all, step.keep(is_zero_word(ballot(mask, yes)), "none")));
}

void match(Step& step, const Row& /*row*/) {
  const ir::Expr mask = member_mask(step);
  const ir::Expr equal = step.keep(
      step.surroundings.call("__match_any_sync", ir::list(mask, step.read(1, step.type()))),
      "equal");
  if (step->has("any")) return step.write(equal);
  const ir::Expr all =
      step.keep(ir::binary(Op::Equal, equal, ballot(mask, ir::boolean(true))), "all");
  const std::vector<Operand> targets = step->operand(0).elements();
  step.write(targets[0], ir::conditional(all, equal, word(0)));
  if (targets.size() > 1) step.write(targets[1], all);
}

void reduce(Step& step, const Row& row) {
  const ir::Expr mask = member_mask(step), value = step.keep(step.read(1, step.type()));
  ir::Variable* result = step.surroundings.program.add_local("reduced", step.type());
  const ir::Expr native = call({.opcode = step->opcode,
                                .result = step.type(),
                                .parameters = {{value}, {mask}},
                                .since = row.since,
                                .effect = ir::Effect::Fence});
  const ir::Expr portable = step.surroundings.call(
      "__cuport_reduce_" + step->choice("add min max and or xor"), ir::list(mask, value));
  step.out.push_back(ir::declare(result));
  step.out.push_back(where_native(row.since, ir::list(ir::store(result, native)),
                                  ir::list(ir::store(result, portable))));
  step.write(ir::var(result));
}

void elect(Step& step, const Row& /*row*/) {
  const std::vector<Operand> targets = step->operand(0).elements();
  if (targets.size() != 2) throw step->unknown();
  const ir::Expr leader = step.keep(formula("(uint)(first_set_bit($0) - 1)", ir::uint_type(),
                                            ballot(member_mask(step), ir::boolean(true))),
                                    "leader");
  step.write(targets[0], leader);
  step.write(targets[1],
             ir::binary(Op::Equal, leader, ir::intrinsic(Intrinsic::Lane, ir::uint_type())));
}

void active_mask(Step& step, const Row& /*row*/) {
  step.write(ir::intrinsic(Intrinsic::ActiveMask, ir::uint_type()));
}

void warp_barrier(Step& step, const Row& /*row*/) {
  step.run(ir::intrinsic(Intrinsic::SyncWarp, ir::void_type(), ir::list(step.read(0))));
}

} // namespace

Rows warp_rows() {
  return {
      {"shfl.sync.up|down|bfly|idx", "", "b32", "d a b c mask", "", kAnyNvidia, shuffle},
      {"shfl.up|down|bfly|idx", "", "b32", "d a b c", "", kAnyNvidia, shuffle},
      {"vote.sync.all|any|uni|ballot", "", "pred b32", "d a mask", "", kAnyNvidia, vote},
      {"vote.all|any|uni|ballot", "", "pred b32", "d a", "", kAnyNvidia, vote},
      {"match.sync.any|all", "", "b32 b64", "d a mask", "", kAnyNvidia, match},
      {"redux.sync.add|min|max", "", "u32 s32", "d a mask", "", 80, reduce},
      {"redux.sync.and|or|xor", "", "b32", "d a mask", "", 80, reduce},
      {"elect.sync", "", "", "d mask", "", kAnyNvidia, elect},
      {"activemask", "", "b32", "d", "", kAnyNvidia, active_mask},
      {"bar.warp.sync", "", "", "mask", "", kAnyNvidia, warp_barrier},
  };
}

} // namespace cuport::ptx
