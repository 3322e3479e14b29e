// Variables whose address is known only when a thread runs: its indices, its block's shared memory,
// and the device variables that the runtime has allocated.
//
// Pointers keep NVIDIA's address spaces, all of which a CPU's back end takes for plain memory.
#include "reference/compile/passes.h"

#include <llvm/IR/ReplaceConstant.h>

namespace cuport::reference {
namespace {

using cuport_abi::Block;
using llvm::GlobalVariable;

// Whether the value holds the address of a variable that passes the test.
bool points_to(const llvm::Constant& value, bool (*test)(const GlobalVariable&)) {
  if (const auto* variable = llvm::dyn_cast<GlobalVariable>(&value)) return test(*variable);
  return llvm::any_of(value.operand_values(), [&](const llvm::Value* part) {
    return !llvm::isa<llvm::Function>(part) && points_to(llvm::cast<llvm::Constant>(*part), test);
  });
}

bool is_named(const GlobalVariable& variable) { return !variable.hasPrivateLinkage(); }

// Other constants stay in the image, where the optimiser can read them.
bool is_allocated(const GlobalVariable& variable) {
  if (!is_named(variable) || variable.isDeclaration() || variable.getAddressSpace() == kSharedSpace)
    return false;
  return !variable.isConstant() || variable.isExternallyInitialized() || holds_addresses(variable);
}

class Placer {
public:
  Placer(llvm::Function& function, Kernel* kernel,
         const llvm::DenseMap<llvm::Value*, size_t>& slots)
      : function_(function), kernel_(kernel), slots_(slots),
        builder_(&function.getEntryBlock(),
                 function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void run() {
    llvm::DenseMap<GlobalVariable*, llvm::Value*> addresses;
    for (llvm::Instruction* instruction : instructions_of(function_)) {
      for (llvm::Use& operand : instruction->operands()) {
        auto* variable = llvm::dyn_cast<GlobalVariable>(operand);
        if (!variable) continue;
        llvm::Value*& address = addresses[variable];
        if (!address)
          address = builder_.CreateAddrSpaceCast(address_of(*variable), variable->getType());
        operand.set(address);
      }
    }
  }

private:
  llvm::Value* block() { return block_of(builder_, self(builder_)); }
  llvm::Value* pointer_in(llvm::Value* record, std::size_t offset) {
    return load_field(builder_, builder_.getPtrTy(), record, offset);
  }

  llvm::Value* address_of(GlobalVariable& variable) {
    if (variable.getAddressSpace() == kSharedSpace) return kernel_ ? shared(variable) : &variable;
    if (const auto slot = slots_.find(&variable); slot != slots_.end())
      return pointer_in(pointer_in(block(), offsetof(Block, variables)),
                        slot->second * sizeof(void*));
    const llvm::StringRef name = variable.getName();
    if (name == "threadIdx") return triple(self(builder_), offsetof(cuport_abi::Thread, index));
    if (name == "blockIdx") return triple(block(), offsetof(Block, index));
    if (name == "blockDim") return triple(block(), offsetof(Block, size));
    if (name == "gridDim") return triple(block(), offsetof(Block, grid_size));
    return &variable;
  }

  // A private copy, so that stores to other memory cannot seem to change it.
  llvm::Value* triple(llvm::Value* record, std::size_t offset) {
    llvm::Type* word = builder_.getInt32Ty();
    llvm::Value* copy =
        Builder(&function_.getEntryBlock().front()).CreateAlloca(llvm::ArrayType::get(word, 3));
    for (std::size_t at = 0; at < 12; at += 4)
      builder_.CreateStore(load_field(builder_, word, record, offset + at),
                           field(builder_, copy, at));
    return copy;
  }

  llvm::Value* shared(const GlobalVariable& variable) {
    if (variable.isDeclaration()) return pointer_in(block(), offsetof(Block, dynamic_shared));
    const std::uint64_t offset = llvm::alignTo(
        kernel_->shared_bytes, std::max(variable.getAlign().valueOrOne(), llvm::Align(16)));
    kernel_->shared_bytes =
        offset + function_.getDataLayout().getTypeAllocSize(variable.getValueType());
    return field(builder_, pointer_in(block(), offsetof(Block, shared)), offset);
  }

  llvm::Function& function_;
  Kernel* kernel_; // Null for other functions, which then cannot use shared memory.
  const llvm::DenseMap<llvm::Value*, size_t>& slots_;
  Builder builder_;
};

} // namespace

bool holds_addresses(const GlobalVariable& variable) {
  return points_to(*variable.getInitializer(), [](const GlobalVariable&) { return true; });
}

// To Clang, `{tile, &count}` is a constant that it can copy a local array from.
void localize_tables(llvm::Module& code) {
  for (GlobalVariable& table : code.globals()) {
    if (is_named(table) || !points_to(*table.getInitializer(), is_named)) continue;
    llvm::convertUsersOfConstantsToInstructions({&table});
    for (llvm::Use& use : llvm::make_early_inc_range(table.uses())) {
      auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
      if (!user) continue;
      llvm::BasicBlock& entry = user->getFunction()->getEntryBlock();
      Builder builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
      llvm::Value* copy = builder.CreateAlloca(table.getValueType());
      builder.CreateStore(table.getInitializer(), copy);
      use.set(builder.CreateAddrSpaceCast(copy, table.getType()));
    }
  }
}

void place_variables(Unit& unit) {
  llvm::DenseMap<llvm::Value*, size_t> slots;
  std::vector<llvm::Constant*> named;
  for (GlobalVariable& variable : unit.code.globals()) {
    if (is_named(variable)) named.push_back(&variable);
    if (!is_allocated(variable)) continue;
    slots[&variable] = unit.variables.size();
    unit.variables.push_back({variable.getName().str(), &variable});
  }
  llvm::convertUsersOfConstantsToInstructions(named);
  for (llvm::Function& function : unit.code) {
    if (function.isDeclaration()) continue;
    const auto kernel = std::ranges::find(unit.kernels, &function, &Kernel::function);
    Placer(function, kernel == unit.kernels.end() ? nullptr : &*kernel, slots).run();
  }
}

} // namespace cuport::reference
