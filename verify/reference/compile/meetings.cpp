// Marks the places where threads meet.
//
// Masks say which lanes a shuffle waits for. But __activemask, and old code that shares volatile
// memory within a warp, count on lanes that run in step and come together again after a branch.
// So each such place gets a position, in the order of the source, and the lanes at the earliest
// position go first. A loop's next round counts as lying at its end.
#include "verify/reference/compile/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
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

bool is_shared(const llvm::Value* value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
  return variable && variable->getAddressSpace() == kSharedSpace;
}

// Old code may say with __threadfence_block, and no atomics, what other code says with volatile.
void make_fenced_memory_volatile(llvm::Function& kernel) {
  bool has_fence = false, has_atomics = false;
  for (llvm::Function* function : reached_from(kernel)) {
    has_fence |= function->getName().contains("__threadfence_block");
    has_atomics |= llvm::any_of(llvm::instructions(*function), [](const llvm::Instruction& one) {
      return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(one);
    });
  }
  if (!has_fence || has_atomics) return;
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (!address || !is_shared(llvm::getUnderlyingObject(address, /*MaxLookup=*/0))) continue;
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) load->setVolatile(true);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) store->setVolatile(true);
  }
}

bool cooperates(const llvm::Instruction& instruction) {
  return waits_at_a_place(instruction) || calls(instruction, kConverge) ||
         runs_in_step(instruction) || llvm::any_of(instruction.operand_values(), is_shared);
}

// Those that cooperate and all that call them, but for recursive ones.
Functions functions_to_inline(llvm::Module& code) {
  Functions found;
  for (llvm::Function& function : code)
    if (llvm::any_of(llvm::instructions(function), cooperates)) found.insert(&function);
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

void name_place(llvm::CallInst& wait) {
  const llvm::DILocation* place = wait.getDebugLoc();
  const std::string text =
      place ? (place->getFilename() + ":" + llvm::Twine(place->getLine())).str() : "a library call";
  wait.setArgOperand(0, text_constant(*wait.getModule(), text));
}

} // namespace

void inline_cooperation(Unit& unit) {
  // Then every use of a variable is an instruction's own operand.
  std::vector<llvm::Constant*> variables;
  for (llvm::GlobalVariable& variable : unit.code.globals())
    if (!variable.hasPrivateLinkage()) variables.push_back(&variable);
  llvm::convertUsersOfConstantsToInstructions(variables);

  const Functions wanted = functions_to_inline(unit.code);
  for (const Kernel& kernel : unit.kernels) {
    std::vector<llvm::Instruction*> pending = instructions_of(*kernel.function);
    while (!pending.empty()) {
      llvm::Instruction* next = pending.back();
      pending.pop_back();
      if (!wanted.contains(callee_of(*next))) continue;
      llvm::InlineFunctionInfo inlined;
      llvm::InlineFunction(llvm::cast<llvm::CallBase>(*next), inlined, /*MergeAttributes=*/false,
                           nullptr, /*InsertLifetime=*/false);
      llvm::append_range(pending, inlined.InlinedCallSites);
    }
  }
}

void mark_meetings(llvm::Function& kernel) {
  make_fenced_memory_volatile(kernel);
  llvm::DenseMap<llvm::BasicBlock*, unsigned> starts;
  llvm::MapVector<llvm::BasicBlock*, unsigned> loop_ends;
  std::vector<unsigned> meetings;
  unsigned position = 0;
  for (llvm::Instruction* instruction : instructions_of(kernel)) {
    starts.try_emplace(instruction->getParent(), position += 2);
    if (waits_at_a_place(*instruction)) {
      name_place(llvm::cast<llvm::CallInst>(*instruction));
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
  }
  for (const auto& [head, end] : loop_ends) {
    const auto inside = llvm::lower_bound(meetings, starts[head]);
    if (inside != meetings.end() && *inside < end) converge_before(*head->getFirstNonPHI(), end);
  }
}

} // namespace cuport::reference
