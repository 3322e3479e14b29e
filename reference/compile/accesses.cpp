// Announces each access to memory that other threads can see, so that the runtime can look for
// races, and can keep a warp in step. Until it asks for that, an announcement costs one branch.
#include "reference/compile/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cuport::reference {
namespace {

constexpr llvm::StringLiteral kAccess = "cuport_reference_access";
constexpr unsigned kConstantSpace = 4;

// A thread's own, or never stored to.
bool is_beyond_dispute(const llvm::Value* object) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object))
    return variable->isConstant() || variable->getAddressSpace() == kConstantSpace ||
           llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                              variable->getName());
  if (const auto* parameter = llvm::dyn_cast<llvm::Argument>(object))
    return parameter->hasByValAttr() || parameter->hasStructRetAttr();
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(object);
  return instruction && (llvm::isa<llvm::AllocaInst>(object) || calls(*instruction, kSelf));
}

bool may_be_disputed(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return !llvm::all_of(objects, is_beyond_dispute);
}

struct Access {
  llvm::Value* address;
  llvm::Value* size;
  cuport_abi::Word traits;
};

llvm::SmallVector<Access, 2> accesses_of(llvm::Instruction& instruction) {
  using namespace cuport_abi;
  llvm::SmallVector<Access, 2> accesses;
  const bool is_atomic = instruction.isAtomic() || instruction.hasMetadata(kLibraryAccess);
  Word manner = is_atomic ? kAtomic : instruction.isVolatile() ? kVolatile : Word{0};
  if (instruction.hasMetadata(kPoll)) manner |= kAtomic;
  const auto add = [&](llvm::Value* address, llvm::Value* size, Word traits) {
    if (may_be_disputed(address)) accesses.push_back({address, size, traits | manner});
  };
  const auto size_of = [&](const llvm::Value* value) {
    return Builder(instruction.getContext())
        .getInt64(instruction.getDataLayout().getTypeStoreSize(value->getType()));
  };
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    add(load->getPointerOperand(), size_of(load), kLoads);
  } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    add(store->getPointerOperand(), size_of(store->getValueOperand()), kStores);
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
    const bool combines = update && update->getOperation() != llvm::AtomicRMWInst::Xchg;
    add(instruction.getOperand(0), size_of(instruction.getOperand(1)),
        kStores | (instruction.use_empty() ? Word{0} : kLoads) | (combines ? kCombines : Word{0}));
  } else if (auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(bulk))
      add(copy->getRawSource(), copy->getLength(), kLoads);
    add(bulk->getRawDest(), bulk->getLength(), kStores);
  }
  return accesses;
}

// "kernel(int*)::tile" is "tile". Empty unless the address is known to be in shared memory.
std::string shared_name_of(const llvm::Value* address) {
  const llvm::Value* object = llvm::getUnderlyingObject(address, /*MaxLookup=*/0);
  if (!is_shared(object)) return "";
  const std::string name = llvm::demangle(object->getName().str());
  const std::size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

void call_with_site(llvm::Instruction& next, const Access& access, unsigned position) {
  Builder builder(&next);
  llvm::Module& code = *next.getModule();
  const std::string name = shared_name_of(access.address);
  llvm::Constant* fields = llvm::ConstantStruct::getAnon(
      {text_constant(code, place_of(next)),
       name.empty() ? llvm::Constant::getNullValue(builder.getPtrTy()) : text_constant(code, name),
       builder.getInt64(position), builder.getInt64(access.traits)});
  auto* site = new llvm::GlobalVariable(code, fields->getType(), /*isConstant=*/true,
                                        llvm::GlobalValue::PrivateLinkage, fields);
  call(builder, kAccess, builder.getVoidTy(),
       {site, builder.CreateAddrSpaceCast(access.address, builder.getPtrTy()),
        builder.CreateZExtOrTrunc(access.size, builder.getInt64Ty()), self(builder)});
}

} // namespace

bool is_disputable(llvm::Instruction& instruction) { return !accesses_of(instruction).empty(); }

void split_copies(llvm::Function& function) {
  for (llvm::Instruction* instruction : instructions_of(function)) {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(instruction);
    const auto* size = copy ? llvm::dyn_cast<llvm::ConstantInt>(copy->getLength()) : nullptr;
    if (!size || accesses_of(*copy).size() < 2) continue;
    Builder builder(copy);
    llvm::Value* between =
        Builder(&function.getEntryBlock().front())
            .CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size->getZExtValue()));
    builder.CreateMemCpy(between, {}, copy->getRawSource(), {}, size->getZExtValue(),
                         copy->isVolatile());
    builder.CreateMemCpy(copy->getRawDest(), {}, between, {}, size->getZExtValue(),
                         copy->isVolatile());
    copy->eraseFromParent();
  }
}

bool announce_accesses(llvm::Instruction& instruction, unsigned position) {
  const auto accesses = accesses_of(instruction);
  for (const Access& access : accesses) call_with_site(instruction, access, position);
  return !accesses.empty();
}

void announce_position(llvm::Instruction& next, unsigned position) {
  Builder builder(&next);
  call_with_site(next, {llvm::Constant::getNullValue(builder.getPtrTy()), builder.getInt64(0), 0},
                 position);
}

void guard_announcements(llvm::Function& function) {
  llvm::Value* is_wanted = nullptr;
  for (llvm::Instruction* instruction : instructions_of(function)) {
    if (!calls(*instruction, kAccess)) continue;
    if (!is_wanted) {
      llvm::BasicBlock& entry = function.getEntryBlock();
      Builder start(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
      is_wanted = start.CreateIsNotNull(load_field(start, start.getInt64Ty(),
                                                   block_of(start, thread_of(function)),
                                                   offsetof(cuport_abi::Block, in_step)));
    }
    llvm::cast<llvm::CallInst>(instruction)->setTailCall(false);
    instruction->moveBefore(llvm::SplitBlockAndInsertIfThen(
        is_wanted, instruction, /*Unreachable=*/false,
        llvm::MDBuilder(function.getContext()).createUnlikelyBranchWeights()));
  }
}

} // namespace cuport::reference
