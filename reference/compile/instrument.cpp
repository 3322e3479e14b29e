// The calls that let the runtime change threads in the middle of optimised code, and what it needs
// to know of each kernel.
#include "reference/compile/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cuport::reference {
namespace {

using llvm::Instruction;

// The address, if the instruction is an atomic or volatile access that other threads can see.
llvm::Value* communicates_at(Instruction& instruction) {
  if (!instruction.isAtomic() && !instruction.isVolatile()) return nullptr;
  llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    address = instruction.getOperand(0);
  return address && !is_private(address) ? address : nullptr;
}

// A fence makes a loop read memory afresh, so its plain loads can wait for another thread too.
llvm::DenseSet<Instruction*> fenced_loads(llvm::Function& function) {
  llvm::DenseSet<Instruction*> loads;
  if (function.isDeclaration()) return loads;
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  for (Instruction& fence : llvm::instructions(function)) {
    const llvm::Loop* loop = loops.getLoopFor(fence.getParent());
    if (!loop || !llvm::isa<llvm::FenceInst>(fence)) continue;
    for (llvm::BasicBlock* block : loop->blocks())
      for (Instruction& each : *block)
        if (llvm::isa<llvm::LoadInst>(each) && !is_private(each.getOperand(0)) &&
            may_end(*loop, each))
          loads.insert(&each);
  }
  return loads;
}

void report_poll(Instruction& access, llvm::Value* address) {
  Builder builder(access.getNextNode());
  llvm::Type* word = builder.getInt64Ty();
  llvm::Value* seen = &access;
  if (llvm::isa<llvm::AtomicCmpXchgInst>(access)) seen = builder.CreateExtractValue(seen, 0);
  if (!seen->getType()->isSingleValueType()) return;
  const unsigned bits = access.getDataLayout().getTypeSizeInBits(seen->getType());
  seen = builder.CreateZExtOrTrunc(builder.CreateBitOrPointerCast(seen, builder.getIntNTy(bits)),
                                   word);
  llvm::Value* place = builder.CreateShl(builder.CreatePtrToInt(address, word), 24);
  call(builder, "cuport_reference_poll", builder.getVoidTy(),
       {builder.CreateXor(seen, place), thread_of(*access.getFunction())});
}

void offer_pause(Instruction& store) {
  Builder builder(&store);
  llvm::Value* thread = thread_of(*store.getFunction());
  llvm::Value* left = builder.CreateLoad(
      builder.getInt32Ty(), field(builder, thread, offsetof(cuport_abi::Thread, pauses_left)));
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      builder.CreateIsNotNull(left), &store, /*Unreachable=*/false,
      llvm::MDBuilder(store.getContext()).createUnlikelyBranchWeights()));
  call(builder, "cuport_reference_pause", builder.getVoidTy(), {thread});
}

// A thread that pauses between a load and a store shows whether updates can be lost.
std::vector<Instruction*> places_to_pause(llvm::Function& function) {
  std::vector<Instruction*> places;
  for (llvm::BasicBlock& block : function) {
    bool may_have_loaded = true;
    for (Instruction& instruction : block) {
      const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
      if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
        address = copy->getDest();
      if (address && is_private(address)) continue;
      if (address && instruction.mayWriteToMemory() && std::exchange(may_have_loaded, false))
        places.push_back(&instruction);
      may_have_loaded |= instruction.mayReadFromMemory();
    }
  }
  return places;
}

} // namespace

void find_traits(Kernel& kernel) {
  Functions functions = reached_from(*kernel.function);
  functions.insert(kernel.function);
  for (llvm::Function* function : functions) {
    if (reached_from(*function).contains(function)) kernel.traits |= cuport_abi::kRecursive;
    if (function->getName() == kPoison || function->getName() == "cuport_reference_clock")
      kernel.traits |= cuport_abi::kSeesPoison;
    if (function->getName() == kUnfused) kernel.traits |= cuport_abi::kFuses;
    if (!fenced_loads(*function).empty()) kernel.traits |= cuport_abi::kCommunicates;
    for (Instruction& instruction : llvm::instructions(*function)) {
      if (communicates_at(instruction)) kernel.traits |= cuport_abi::kCommunicates;
      if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        if (const auto size = variable->getAllocationSize(function->getDataLayout()))
          kernel.private_bytes += *size;
    }
  }
}

void instrument(llvm::Module& code) {
  for (llvm::Function& function : code) {
    const std::vector<Instruction*> pauses = places_to_pause(function);
    const llvm::DenseSet<Instruction*> fenced = fenced_loads(function);
    for (Instruction* instruction : instructions_of(function)) {
      const bool is_poison = calls(*instruction, kPoison);
      if (is_poison || calls(*instruction, kUnfused)) {
        Builder builder(instruction);
        replace(*instruction,
                load_field(builder, builder.getInt64Ty(), block_of(builder, thread_of(function)),
                           is_poison ? offsetof(cuport_abi::Block, poison)
                                     : offsetof(cuport_abi::Block, unfused)));
      } else if (llvm::Value* address = communicates_at(*instruction)) {
        if (!instruction->use_empty()) report_poll(*instruction, address);
      } else if (fenced.contains(instruction)) {
        report_poll(*instruction, instruction->getOperand(0));
      }
    }
    for (Instruction* store : pauses) offer_pause(*store);
    guard_announcements(function);
  }
}

} // namespace cuport::reference
