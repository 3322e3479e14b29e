// Marks the places where threads meet.
//
// Masks say which lanes a shuffle waits for. But __activemask, and old code that shares volatile
// memory within a warp, count on lanes that run in step and come together again after a branch.
// So each such place gets a position, in the order of the source, and the lanes at the earliest
// position go first. A loop's next round counts as lying at its end.
//
// Code may count on that without volatile, too. So every other access gets a position as well, at
// which lanes wait only if the runtime asks them to (accesses.cpp).
#include "reference/compile/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cuport::reference {
namespace {

bool waits_at_a_place(const llvm::Instruction& instruction) {
  return calls(instruction, "cuport_reference_barrier") ||
         calls(instruction, "cuport_reference_exchange");
}

bool runs_in_step(const llvm::Instruction& instruction) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address && instruction.isVolatile() && !instruction.hasMetadata(kLibraryAccess) &&
         !is_private(address);
}

bool cooperates(llvm::Instruction& instruction) {
  return waits_at_a_place(instruction) || calls(instruction, kConverge) ||
         runs_in_step(instruction) || llvm::any_of(instruction.operand_values(), is_shared);
}

// Those that pass the test and all that call them, but for recursive ones.
Functions functions_with(llvm::Module& code, bool (*test)(llvm::Instruction&)) {
  Functions found;
  for (llvm::Function& function : code)
    if (llvm::any_of(llvm::instructions(function), test)) found.insert(&function);
  for (std::size_t next = 0; next < found.size(); ++next)
    for (llvm::User* user : found[next]->users())
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) found.insert(call->getFunction());
  found.remove_if(
      [](llvm::Function* function) { return reached_from(*function).contains(function); });
  return found;
}

void converge_before(llvm::Instruction& next, unsigned position) {
  Builder builder(&next);
  call(builder, kConverge, builder.getInt32Ty(), {builder.getInt32(position), self(builder)});
}

// Whether the lanes meet again before any of them touches memory that others can see.
bool meets_again_at_once(const llvm::Instruction& access) {
  const llvm::Instruction* next = access.getNextNode();
  while (next && (!next->mayReadOrWriteMemory() || calls(*next, kSelf))) next = next->getNextNode();
  return next && runs_in_step(*next);
}

// Those that are only `wanted` are left alone once the kernel has grown large.
void inline_calls(llvm::Function& kernel, const Functions& needed, const Functions& wanted) {
  constexpr std::size_t kMostInstructions = 200'000;
  std::vector<llvm::Instruction*> pending = instructions_of(kernel);
  for (std::size_t next = 0, size = pending.size(); next < pending.size(); ++next) {
    llvm::Function* callee = callee_of(*pending[next]);
    if (!needed.contains(callee) && (!wanted.contains(callee) || size > kMostInstructions))
      continue;
    size += callee->getInstructionCount();
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(llvm::cast<llvm::CallBase>(*pending[next]), inlined,
                         /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
    llvm::append_range(pending, inlined.InlinedCallSites);
  }
}

bool has_any_between(const std::vector<unsigned>& positions, unsigned start, unsigned end) {
  const auto inside = llvm::lower_bound(positions, start);
  return inside != positions.end() && *inside < end;
}

bool stays_the_same(const llvm::Value* value, const llvm::Loop& loop, unsigned depth = 8) {
  if (loop.isLoopInvariant(value)) return true;
  const auto* step = llvm::cast<llvm::Instruction>(value);
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(step)) // As of threadIdx.x.
    return llvm::isa<llvm::Constant>(load->getPointerOperand()) && !load->isVolatile();
  return depth != 0 && !llvm::isa<llvm::PHINode>(step) && !step->mayReadFromMemory() &&
         llvm::all_of(step->operand_values(), [&](const llvm::Value* operand) {
           return stays_the_same(operand, loop, depth - 1);
         });
}

void mark_polls(llvm::Function& kernel) {
  const llvm::LoopInfo loops{llvm::DominatorTree(kernel)};
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const llvm::Loop* loop = loops.getLoopFor(instruction.getParent());
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (loop && load && load->isVolatile() && stays_the_same(load->getPointerOperand(), *loop) &&
        may_end(*loop, *load))
      instruction.setMetadata(kPoll, llvm::MDNode::get(kernel.getContext(), {}));
  }
}

void mark_kernel(llvm::Function& kernel) {
  mark_polls(kernel);
  llvm::DenseMap<llvm::BasicBlock*, unsigned> starts;
  llvm::MapVector<llvm::BasicBlock*, unsigned> loop_ends;
  std::vector<unsigned> meetings, accesses;
  unsigned position = 0;
  for (llvm::Instruction* instruction : instructions_of(kernel)) {
    starts.try_emplace(instruction->getParent(), position += 2);
    if (waits_at_a_place(*instruction)) {
      instruction->setOperand(0, text_constant(*kernel.getParent(), place_of(*instruction)));
    } else if (calls(*instruction, kConverge)) {
      instruction->setOperand(0, Builder(instruction).getInt32(position));
      meetings.push_back(position);
    } else if (runs_in_step(*instruction)) {
      converge_before(*instruction, position);
      if (!meets_again_at_once(*instruction))
        converge_before(*instruction->getNextNode(), position + 1);
      meetings.push_back(position);
    } else if (instruction->isTerminator()) {
      for (llvm::BasicBlock* next : llvm::successors(instruction))
        if (starts.contains(next)) loop_ends[next] = position;
    }
    if (announce_accesses(*instruction, position)) accesses.push_back(position);
  }
  for (const auto& [head, end] : loop_ends) {
    if (has_any_between(meetings, starts[head], end))
      converge_before(*head->getFirstNonPHI(), end);
    else if (has_any_between(accesses, starts[head], end))
      announce_position(*head->getFirstNonPHI(), end);
  }
}

} // namespace

bool may_end(const llvm::Loop& loop, const llvm::Instruction& value, unsigned depth) {
  if (!loop.contains(&value)) return false;
  if (value.isTerminator())
    return loop.isLoopExiting(value.getParent()) ||
           llvm::any_of(llvm::successors(&value), [&](const llvm::BasicBlock* next) {
             return loop.contains(next) && loop.isLoopExiting(next) && !next->phis().empty();
           });
  return depth != 0 && llvm::any_of(value.users(), [&](const llvm::User* user) {
           return may_end(loop, *llvm::cast<llvm::Instruction>(user), depth - 1);
         });
}

void inline_cooperation(Unit& unit) {
  // Then every use of a variable is an instruction's own operand.
  std::vector<llvm::Constant*> variables;
  for (llvm::GlobalVariable& variable : unit.code.globals())
    if (!variable.hasPrivateLinkage()) variables.push_back(&variable);
  llvm::convertUsersOfConstantsToInstructions(variables);

  const Functions needed = functions_with(unit.code, cooperates);
  const Functions wanted = functions_with(unit.code, is_disputable);
  for (const Kernel& kernel : unit.kernels) inline_calls(*kernel.function, needed, wanted);
}

void mark_meetings(Unit& unit) {
  for (llvm::Function& function : unit.code) {
    split_copies(function);
    if (function.hasFnAttribute(kKernelAttribute))
      mark_kernel(function);
    else
      for (llvm::Instruction* instruction : instructions_of(function))
        announce_accesses(*instruction, 0);
  }
}

} // namespace cuport::reference
