// PTX's barriers, warp operations and matrix instructions, as calls to the library that runs
// blocks.
#include "reference/compile/ptx/statement.h"

#include <llvm/Support/Regex.h>

namespace cuport::reference {
namespace {

using cuport_abi::Exchange;
using llvm::Value;

Value* exchange(const PtxStep& step, Exchange kind, Value* mask, Value* value = nullptr,
                Value* from = nullptr) {
  Builder& builder = step.builder;
  const auto narrow = [&](Value* given) {
    return given != nullptr ? builder.CreateZExtOrTrunc(given, builder.getInt32Ty())
                            : builder.getInt32(0);
  };
  return builder.CreateZExt(call(builder, "cuport_reference_exchange", builder.getInt32Ty(),
                                 {llvm::Constant::getNullValue(builder.getPtrTy()),
                                  builder.getInt32(static_cast<unsigned>(kind)), narrow(mask),
                                  narrow(value), narrow(from), self(builder)}),
                            builder.getInt64Ty());
}

Value* active_lanes(const PtxStep& step) {
  Builder& builder = step.builder;
  return call(builder, kConverge, builder.getInt32Ty(), {builder.getInt32(0), self(builder)});
}

Value* members(const PtxStep& step) {
  return step->has("sync") ? step.read32(step->operands.size() - 1) : active_lanes(step);
}

void write_pair(const PtxStep& step, Value* value, Value* predicate) {
  const std::vector<ptx::Operand> targets = step->operand(0).elements();
  step.write(targets[0], value);
  if (targets.size() > 1) step.write(targets[1], predicate);
}

void shuffle(const PtxStep& step) {
  step.allow("sync up down bfly idx");
  Builder& builder = step.builder;
  Value* lane = step.lane();
  Value* operand = builder.CreateAnd(step.read(2), 31);
  Value* fixed = builder.CreateAnd(builder.CreateLShr(step.read(3), 8), 31);
  const auto within_segment = [&](Value* low) {
    return builder.CreateOr(builder.CreateAnd(lane, fixed),
                            builder.CreateAnd(low, builder.CreateXor(fixed, 31)));
  };
  Value* limit = within_segment(step.read(3));
  Value* source = step->has("up")     ? builder.CreateSub(lane, operand)
                  : step->has("down") ? builder.CreateAdd(lane, operand)
                  : step->has("bfly") ? builder.CreateXor(lane, operand)
                                      : within_segment(operand);
  Value* is_valid =
      step->has("up") ? builder.CreateICmpSGE(source, limit) : builder.CreateICmpSLE(source, limit);
  Value* mask = members(step);
  write_pair(step,
             exchange(step, Exchange::Shuffle, mask, step.read(1),
                      builder.CreateSelect(is_valid, source, lane)),
             is_valid);
}

void vote(const PtxStep& step) {
  step.allow("sync all any uni ballot");
  Builder& builder = step.builder;
  Value* mask = members(step);
  Value* yes = exchange(step, Exchange::Ballot, mask, step.read(1));
  if (step->has("ballot")) return step.write(yes);
  if (step->has("any")) return step.write(builder.CreateIsNotNull(yes));
  Value* all = builder.CreateICmpEQ(yes, exchange(step, Exchange::Ballot, mask, step.word(1)));
  step.write(step->has("all") ? all : builder.CreateOr(all, builder.CreateIsNull(yes)));
}

void match(const PtxStep& step) {
  step.allow("sync any all");
  Builder& builder = step.builder;
  Value* mask = members(step);
  Value* alike = exchange(step, Exchange::Match, mask, step.read(1));
  if (step->type() == "b64")
    alike = builder.CreateAnd(
        alike, exchange(step, Exchange::Match, mask, builder.CreateLShr(step.read(1), 32)));
  if (step->has("any")) return step.write(alike);
  Value* all = builder.CreateICmpEQ(alike, exchange(step, Exchange::Ballot, mask, step.word(1)));
  write_pair(step, builder.CreateSelect(all, alike, step.word(0)), all);
}

void elect(const PtxStep& step) {
  Builder& builder = step.builder;
  Value* leader = builder.CreateBinaryIntrinsic(
      llvm::Intrinsic::cttz, exchange(step, Exchange::Ballot, members(step), step.word(1)),
      builder.getFalse());
  write_pair(step, leader, builder.CreateICmpEQ(leader, step.lane()));
}

void barrier(const PtxStep& step) {
  step.allow("cta aligned warp sync arrive red popc and or");
  Builder& builder = step.builder;
  if (step->has("warp")) return void(exchange(step, Exchange::Nothing, step.read32(0)));
  const bool reduces = step->has("red");
  if (!reduces && step->operands.size() == 2)
    return void(call(builder, "cuport_reference_named_barrier", builder.getVoidTy(),
                     {step.read32(0), step.read32(1), builder.getInt32(step->has("sync") ? 1 : 0),
                      self(builder)}));
  if (step->operands.size() != (reduces ? 3 : 1) || step->has("arrive")) throw step->unknown();
  Value* vote = !reduces           ? builder.getFalse()
                : step->has("and") ? builder.CreateIsNull(step.read(2))
                                   : builder.CreateIsNotNull(step.read(2));
  Value* count = meet_at_barrier(builder, vote);
  if (reduces)
    step.write(step->has("popc")  ? count
               : step->has("and") ? builder.CreateIsNull(count)
                                  : builder.CreateIsNotNull(count));
}

// mma, movmatrix and redux. The library does the arithmetic.
void combine(const PtxStep& step) {
  constexpr std::size_t kMostWords = 32;
  static const llvm::Regex kKnown(
      "^(redux\\.sync\\.(add|min|max|and|or|xor)\\.[bsu]32|movmatrix\\..*\\.b16|"
      "mma\\.sync\\.aligned\\.(m16n8k[0-9]+|m8n8k(16|32|128))\\.row\\.col(\\.(satfinite|and|xor|"
      "popc|[a-z]+[0-9]+|e[45]m[23]))+|"
      "mma\\.sync\\.aligned\\.m8n8k4\\.row\\.col(\\.(f64|rn))+)$");
  if (!kKnown.match(step->opcode) || step->types.size() != (step->name == "mma" ? 4 : 1))
    throw step->unknown();
  Builder& builder = step.builder;
  llvm::Type* words = llvm::ArrayType::get(builder.getInt64Ty(), kMostWords);
  Value* sources = step.variable(words);
  Value* results = step.variable(words);
  std::size_t count = 0;
  for (const ptx::Operand& operand : llvm::drop_begin(step->operands))
    for (const ptx::Operand& part : operand.elements()) {
      if (count == kMostWords) throw step->unknown();
      builder.CreateStore(step.read(part), field(builder, sources, 8 * count++));
    }
  Value* mask = step->name == "redux" ? members(step) : builder.getInt32(~0U);
  call(builder, "cuport_reference_offer", builder.getVoidTy(), {sources, self(builder)});
  exchange(step, Exchange::Nothing, mask);
  call(builder, "cuport_reference_combine", builder.getVoidTy(),
       {step.site(step->opcode), results, self(builder)});
  exchange(step, Exchange::Nothing, mask);
  count = 0;
  for (const ptx::Operand& target : step->operand(0).elements())
    step.write(target, builder.CreateLoad(builder.getInt64Ty(),
                                          field(builder, results, 8 * (count++ % kMostWords))));
}

// A lane holds two neighbouring elements of each 8x8 matrix, and lane 8i + r names row r of the
// i'th.
void move_matrices(const PtxStep& step) {
  step.allow("sync aligned m8n8 x1 x2 x4 trans shared shared::cta");
  Builder& builder = step.builder;
  const bool loads = step->name == "ldmatrix";
  Value* everyone = builder.getInt32(~0U);
  Value* own_row = step.address_bits(loads ? 1 : 0);
  const std::vector<ptx::Operand> registers = step->operand(loads ? 0 : 1).elements();
  for (std::size_t matrix = 0; matrix < registers.size(); ++matrix) {
    Value* both = loads ? step.word(0) : step.read(registers[matrix]);
    for (std::size_t half = 0; half < 2; ++half) {
      Value* element = builder.CreateAdd(builder.CreateShl(step.lane(), 1), step.word(half));
      Value *row = builder.CreateLShr(element, 3), *column = builder.CreateAnd(element, 7);
      if (step->has("trans")) std::swap(row, column);
      Value* start = exchange(step, Exchange::Shuffle, everyone, own_row,
                              builder.CreateAdd(row, step.word(8 * matrix)));
      Value* pointer = step.shared_pointer(builder.CreateAdd(start, builder.CreateShl(column, 1)));
      if (loads)
        both = builder.CreateOr(
            both,
            builder.CreateShl(builder.CreateZExt(builder.CreateLoad(builder.getInt16Ty(), pointer),
                                                 builder.getInt64Ty()),
                              16 * half));
      else
        builder.CreateStore(
            builder.CreateTrunc(builder.CreateLShr(both, 16 * half), builder.getInt16Ty()),
            pointer);
    }
    if (loads) step.write(registers[matrix], both);
  }
  exchange(step, Exchange::Nothing, everyone);
}

} // namespace

bool run_cooperating_instruction(const PtxStep& step) {
  const std::string& name = step->name;
  if (name == "shfl")
    shuffle(step);
  else if (name == "vote")
    vote(step);
  else if (name == "match")
    match(step);
  else if (name == "elect")
    elect(step);
  else if (name == "activemask")
    step.write(active_lanes(step));
  else if (ptx::is_among(name, "bar barrier"))
    barrier(step);
  else if (ptx::is_among(name, "mma movmatrix redux"))
    combine(step);
  else if (ptx::is_among(name, "ldmatrix stmatrix"))
    move_matrices(step);
  else if (ptx::is_among(name, "exit trap brkpt"))
    end_thread(step.builder, name == "exit" ? "exit" : "trap");
  else
    return false;
  return true;
}

} // namespace cuport::reference
