// Barriers of all kinds, asynchronous copies, and the ends of threads.
#include "translator/ptx/instructions/table.h"

namespace cuport::ptx {
namespace {

using ir::Intrinsic;

// Other devices have one barrier for the whole block, and it pairs with no `bar.arrive`. So it is
// barrier 0, and the others need a count.
void block_barrier(Step& step, const Row& /*row*/) {
  if (step.read(0).value != 0) throw step->unknown();
  step.run(ir::intrinsic(Intrinsic::Barrier, ir::void_type()));
}

void reducing_barrier(Step& step, const Row& /*row*/) {
  ir::Expr vote = step.read(2, ir::bool_type());
  if (step->has("and")) vote = ir::negation(std::move(vote));
  const ir::Expr count = ir::intrinsic(Intrinsic::BarrierCount, ir::int_type(),
                                       ir::list(ir::convert(std::move(vote), ir::int_type())));
  step.write(step->has("popc") ? count
                               : ir::binary(step->has("and") ? ir::Op::Equal : ir::Op::NotEqual,
                                            count, ir::integer(0)));
}

// One of sixteen barriers for a part of the block. Other devices count arrivals in shared memory.
void named_barrier(Step& step, const Row& /*row*/) {
  if (step->has("arrive") && step.read(0).value == 0) throw step->unknown();
  const ir::Expr name = step.keep(step.read(0), "barrier"),
                 count = step.keep(step.read(1), "count");
  const ir::Expr counters = ir::builtin("named_barriers", ir::uint_type(), {}, ir::Effect::Pure,
                                        ir::BuiltinId::NamedBarriers);
  ir::Block portable;
  ir::Program& program = step.surroundings.program;
  if (step->has("arrive") && !step.read(0).value)
    portable.push_back(ir::when(
        formula("($0 % 16 == 0)", ir::bool_type(), name),
        ir::list(ir::evaluate(step.surroundings.call("__cuport_arrive_at_barrier_0", {})))));
  const ir::Expr counter = ir::spill(
      program, portable,
      shared_pointer(ir::binary(ir::Op::Add, counters, formula("($0 % 16 * 4)", name.type, name)),
                     ir::pointer_to(ir::uint_type(), {.is_volatile = true})),
      "counter");
  const ir::Expr phase = ir::spill(program, portable,
                                   ir::builtin("named_barrier_arrive", ir::uint_type(),
                                               ir::list(counter, count), ir::Effect::Atomic),
                                   "phase");
  if (step->has("sync"))
    portable.push_back(ir::loop_while(ir::builtin("named_barrier_is_in", ir::bool_type(),
                                                  ir::list(counter, phase), ir::Effect::Atomic),
                                      {}));
  const ir::Expr native =
      call({.opcode = step->opcode, .parameters = {{name}, {count}}, .effect = ir::Effect::Fence});
  step.out.push_back(where_native(kAnyNvidia, ir::list(ir::evaluate(native)), std::move(portable)));
}

bool names_shared(const Step& step) {
  return !step->choice("shared shared::cta shared::cluster").empty();
}

ir::Expr barrier_address(const Step& step, std::size_t index) {
  return step.address(index, ir::uint_type(64), names_shared(step), {.is_volatile = true});
}

// A barrier has one layout on a device, so from sm_80 on every form must be the hardware's.
// The forms that sm_90 added therefore do not build for the cards in between.
void memory_barrier(Step& step, const Row& row) {
  const bool tests = row.operands.starts_with('p'),
             has_result = tests || row.operands.starts_with('d');
  const std::size_t first = has_result ? 1 : 0;
  const bool keeps = has_result && !step->operand(0).is(Operand::Kind::Sink);
  Helper helper{.opcode = step->opcode,
                .result = !keeps  ? ir::void_type()
                          : tests ? ir::bool_type()
                                  : ir::uint_type(64),
                .parameters = {{barrier_address(step, first)}},
                .since = row.since,
                .effect = ir::Effect::Atomic,
                .result_shape = has_result && !keeps ? "_ /* unused */" : "%",
                .varies_in_count = row.operands.ends_with('?'),
                .native_spaces = "local",
                .portable_spaces = "global local"};
  for (std::size_t i = first + 1; i < step->operands.size(); ++i) {
    const bool is_token = tests && i == 2 && !step->has("parity");
    helper.parameters.push_back({step.read(i, ir::uint_type(is_token ? 64 : 32))});
  }
  helper.portable = ir::replaced(row.meaning, "${COUNT}", helper.parameters.size() > 1 ? "b" : "1");
  keeps ? step.write(call(std::move(helper))) : step.run(call(std::move(helper)));
}

ir::Expr byte_at(const Step& step, std::size_t index, bool is_shared, bool is_const) {
  return step.address(index, ir::uint_type(8), is_shared, {.is_const = is_const});
}

// The destination as an operand of the instruction, beside the source that is the helper's pointer.
Parameter shared_operand(const Step& step, std::size_t index) {
  return {step.shared_address(index), "[%]"};
}

// Other devices copy at once, which is one of the orders that CUDA allows.
void copy_async(Step& step, const Row& row) {
  const std::int64_t size = step.constant(2);
  if (size != 4 && size != 8 && size != 16) throw step->unknown();
  Helper native{
      .opcode = step->opcode,
      .parameters = {shared_operand(step, 0), {byte_at(step, 1, false, true)}, immediate(size)},
      .since = row.since,
      // For a constant table, which is in global memory only under nvcc.
      .portable = "for (uint i = 0; i < " + std::to_string(size) +
                  "; ++i) ((__local uchar*)(ulong)a)[i] = b[i];",
      .effect = ir::Effect::Writes,
      .varies_in_count = true,
      .native_spaces = "global"};
  const bool has_policy = step->has("L2::cache_hint");
  const ir::Type* type = several(ir::uint_type(), size / 4);
  ir::Expr value = ir::deref(step.address(1, type, false, {.is_const = true}));
  if (step->operands.size() > (has_policy ? 4 : 3)) {
    // In place of the number of bytes to read, a predicate may say to read none.
    const ir::Expr given = step.read_as_declared(3);
    const ir::Expr bytes =
        given.type == ir::bool_type() ? ir::conditional(given, word(0), word(size)) : step.read(3);
    native.parameters.push_back({bytes});
    native.portable = ir::replaced(native.portable, "= b[i]", "= i < e ? b[i] : 0");
    value = ir::builtin("load_leading_bytes_" + ir::scalar_name(type) + "_$S", type,
                        ir::list(step.address(1, type, false, {.is_const = true}), bytes),
                        ir::Effect::Reads);
  }
  if (has_policy)
    native.parameters.push_back({step.read(step->operands.size() - 1, ir::uint_type(64))});
  step.out.push_back(where_native(row.since, ir::list(ir::evaluate(call(std::move(native)))),
                                  ir::list(ir::evaluate(ir::assign(
                                      ir::deref(step.address(0, type, true)), std::move(value))))));
}

void copy_bulk(Step& step, const Row& row) {
  const bool to_shared = step->has("mbarrier::complete_tx::bytes");
  const ir::Type* chunk = ir::vector_of(ir::uint_type(), 4);
  const ir::Expr size = step.keep(step.read(2), "size");
  const Parameter global{byte_at(step, to_shared ? 1 : 0, false, to_shared)};
  Helper native{.opcode = step->opcode,
                .since = row.since,
                .portable = "__asm__ volatile(\"trap;\");",
                .effect = ir::Effect::Writes,
                .native_spaces = "global"};
  native.parameters =
      to_shared ? std::vector{shared_operand(step, 0), global, {size}, shared_operand(step, 3)}
                : std::vector{global, shared_operand(step, 1), {size}};
  if (step->has("L2::cache_hint"))
    native.parameters.push_back({step.read(step->operands.size() - 1, ir::uint_type(64))});

  ir::Stmt loop = ir::count_up(step.surroundings.program, 0, 1, [&](const ir::Expr& i) {
    return ir::list(ir::evaluate(ir::assign(ir::index(step.address(0, chunk, to_shared), i),
                                            ir::index(step.address(1, chunk, !to_shared), i))));
  });
  loop.expr[1] = ir::convert(ir::binary(ir::Op::Div, size, word(16)), loop.expr[1].type);
  ir::Block portable = ir::list(std::move(loop));
  if (to_shared)
    portable.push_back(
        ir::evaluate(ir::builtin("(void)mbarrier_update_$S($0, 0, 0, -(int)$1)", ir::void_type(),
                                 ir::list(barrier_address(step, 3), size), ir::Effect::Atomic)));
  step.out.push_back(where_native(row.since, ir::list(ir::evaluate(call(std::move(native)))),
                                  std::move(portable)));
}

// Other devices have nothing to wait for.
void order_only(Step& step, const Row& row) {
  Helper helper{.opcode = step->opcode, .since = row.since, .effect = ir::Effect::Fence};
  if (!step->operands.empty()) helper.parameters = {immediate(step.constant(0))};
  step.run(call(std::move(helper)));
}

void sleep(Step& step, const Row& /*row*/) {
  step.run(step.surroundings.call("__nanosleep", ir::list(step.read(0))));
}
void trap(Step& step, const Row& /*row*/) { step.run(step.surroundings.call("__trap", {})); }
void end_thread(Step& step, const Row& /*row*/) {
  step.run(ir::intrinsic(Intrinsic::Exit, ir::void_type()));
}

} // namespace

Rows barrier_rows() {
  const std::string block = "cta aligned", spaces = "shared shared::cta ";
  const std::string ordered = spaces + "shared::cluster release acquire relaxed cta cluster ";
  const std::string update = "mbarrier_update_$S(a, ",
                    copies = "L2::64B L2::128B L2::256B L2::cache_hint";
  // clang-format off
  return {
    {"bar|barrier.sync", block, "", "a", "", kAnyNvidia, block_barrier},
    {"bar|barrier.sync|arrive", block, "", "a b", "", kAnyNvidia, named_barrier},
    {"bar|barrier.red.popc|and|or", block, "u32 pred", "d a c", "", kAnyNvidia, reducing_barrier},

    {"mbarrier.init", spaces, "b64", "a b", "*a = mbarrier_expecting(b)", 80, memory_barrier},
    {"mbarrier.inval", spaces, "b64", "a", "", 80, memory_barrier},
    {"mbarrier.arrive", ordered + "noComplete", "b64", "d a b?", update + "${COUNT}, 0, 0)", 80, memory_barrier},
    {"mbarrier.arrive_drop", ordered + "noComplete", "b64", "d a b?", update + "${COUNT}, ${COUNT}, 0)", 80, memory_barrier},
    {"mbarrier.arrive.expect_tx", ordered, "b64", "d a b", update + "1, 0, b)", 80, memory_barrier},
    {"mbarrier.arrive_drop.expect_tx", ordered, "b64", "d a b", update + "1, 1, b)", 80, memory_barrier},
    {"mbarrier.expect_tx", ordered, "b64", "a b", update + "0, 0, b)", 80, memory_barrier},
    {"mbarrier.complete_tx", ordered, "b64", "a b", update + "0, 0, -(int)b)", 80, memory_barrier},
    {"mbarrier.test_wait|try_wait", ordered, "b64", "p a b c?", "mbarrier_phase_$S(a) != b >> 63", 80, memory_barrier},
    {"mbarrier.test_wait|try_wait.parity", ordered, "b64", "p a b c?", "mbarrier_phase_$S(a) != b % 2", 80, memory_barrier},
    {"cp.async.mbarrier.arrive", spaces, "b64", "a", "", 80, memory_barrier},
    {"cp.async.mbarrier.arrive.noinc", spaces, "b64", "a", update + "1, 0, 0)", 80, memory_barrier},

    {"cp.async.ca|cg.shared|shared::cta.global", copies, "", "to from size read? policy?", "", 80, copy_async},
    {"cp.async.commit_group|wait_all", "", "", "", "", 80, order_only},
    {"cp.async.wait_group", "", "", "n", "", 80, order_only},
    {"cp.async.bulk.shared::cluster|shared::cta.global.mbarrier::complete_tx::bytes", "L2::cache_hint", "",
     "to from size barrier policy?", "", 90, copy_bulk},
    {"cp.async.bulk.global.shared::cta.bulk_group", "L2::cache_hint", "", "to from size policy?", "", 90, copy_bulk},
    {"cp.async.bulk.commit_group", "", "", "", "", 90, order_only},
    {"cp.async.bulk.wait_group", "read", "", "n", "", 90, order_only},
    {"griddepcontrol.wait|launch_dependents", "", "", "", "", kNeverNative, order_only},

    {"nanosleep", "", "u32", "a", "", kAnyNvidia, sleep},
    {"trap|brkpt", "", "", "", "", kAnyNvidia, trap},
    {"exit", "", "", "", "", kAnyNvidia, end_thread},
  };
  // clang-format on
}

} // namespace cuport::ptx
