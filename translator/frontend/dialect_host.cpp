#include "translator/frontend/dialect_host.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <algorithm>
#include <vector>

namespace cuport::frontend {
namespace {

// The functions that Clang generates to register a unit.
constexpr llvm::StringLiteral kRegisterUnit = "__cuda_module_ctor";
constexpr llvm::StringLiteral kRegisterGlobals = "__cuda_register_globals";
// Ours, which follows them.
constexpr llvm::StringLiteral kFillHolders = "cuport.hold_managed";

constexpr unsigned kUsualPriority = 65535;
constexpr unsigned kFirstPriority = 101;

std::vector<llvm::Constant*> entries_of(llvm::GlobalVariable* table) {
  std::vector<llvm::Constant*> entries;
  if (!table) return entries;
  for (llvm::Value* entry : table->getInitializer()->operand_values())
    entries.push_back(llvm::cast<llvm::Constant>(entry));
  return entries;
}

// A lower priority runs earlier, among the constructors of all files.
void construct_first(llvm::Module& code, llvm::StringRef name, unsigned priority = kUsualPriority) {
  llvm::GlobalVariable* const table = code.getNamedGlobal("llvm.global_ctors");
  if (!table || !code.getFunction(name)) return;
  std::vector<llvm::Constant*> constructors = entries_of(table);
  std::ranges::stable_partition(constructors, [&](const llvm::Constant* entry) {
    return entry->getOperand(1)->getName() == name;
  });
  llvm::Constant*& first = constructors.front();
  first =
      llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(first->getType()),
                                llvm::ConstantInt::get(first->getOperand(0)->getType(), priority),
                                first->getAggregateElement(1U), first->getAggregateElement(2U));
  table->setInitializer(
      llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(table->getValueType()), constructors));
}

void find_holders(llvm::Constant& value, llvm::SetVector<llvm::GlobalVariable*>& holders) {
  for (llvm::User* user : value.users()) {
    if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(user)) {
      if (!global->getName().starts_with("llvm.")) holders.insert(global);
    } else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(user)) {
      find_holders(*llvm::cast<llvm::Constant>(user), holders);
    }
  }
}

llvm::Function& holder_filler(llvm::Module& code) {
  if (llvm::Function* known = code.getFunction(kFillHolders)) return *known;
  llvm::LLVMContext& context = code.getContext();
  auto* const function =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                             llvm::GlobalValue::InternalLinkage, kFillHolders, code);
  llvm::ReturnInst::Create(context, llvm::BasicBlock::Create(context, "", function));
  llvm::appendToGlobalCtors(code, function, kUsualPriority);
  return *function;
}

// `int* p = &managed;` is a constant to Clang, but the address exists only after registration.
void initialise_holders_at_start(llvm::GlobalVariable& shadow) {
  llvm::SetVector<llvm::GlobalVariable*> holders;
  find_holders(shadow, holders);
  for (llvm::GlobalVariable* holder : holders) {
    auto* const store = new llvm::StoreInst(holder->getInitializer(), holder, /*isVolatile=*/false,
                                            holder->getAlign().valueOrOne());
    store->insertBefore(holder_filler(*shadow.getParent()).back().getTerminator());
    holder->setConstant(false);
    holder->setInitializer(llvm::Constant::getNullValue(holder->getValueType()));
  }
}

void redirect_uses(llvm::Constant& shadow, llvm::FunctionCallee find_address) {
  llvm::convertUsersOfConstantsToInstructions({&shadow});
  std::vector<llvm::Use*> uses;
  for (llvm::Use& use : shadow.uses()) uses.push_back(&use);
  for (llvm::Use* use : uses) {
    auto* place = llvm::dyn_cast<llvm::Instruction>(use->getUser());
    if (!place || place->getFunction()->getName() == kRegisterGlobals) continue;
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(place))
      place = phi->getIncomingBlock(*use)->getTerminator();
    use->set(llvm::CallInst::Create(find_address, {&shadow}, "managed", place->getIterator()));
  }
}

// "VERSION" is the name of a symbol version that only LLVM's library has.
void bind_openmp_calls(llvm::Module& code) {
  if (!code.getFunction("__kmpc_fork_call")) return;
  for (const llvm::Function& function : code)
    if (const llvm::StringRef name = function.getName();
        function.isDeclaration() && name.starts_with("omp_"))
      code.appendModuleInlineAsm((".symver " + name + ", " + name + "@VERSION").str());
}

// NVIDIA's runtime has the same entry points. It would link, and then fail every launch.
void require_symbol(llvm::Module& code, llvm::FunctionCallee symbol) {
  auto* const address = llvm::cast<llvm::Constant>(symbol.getCallee());
  llvm::appendToUsed(code, {new llvm::GlobalVariable(code, address->getType(), /*isConstant=*/true,
                                                     llvm::GlobalValue::InternalLinkage, address,
                                                     "needs_cuport_runtime")});
}

} // namespace

void match_nvcc_host_code(llvm::Module& code, const std::vector<llvm::GlobalVariable*>& managed) {
  bind_openmp_calls(code);
  if (!code.getFunction(kRegisterUnit) && managed.empty()) return;

  llvm::Type* const pointer = llvm::PointerType::getUnqual(code.getContext());
  const llvm::FunctionCallee find_address =
      code.getOrInsertFunction("__cuportManagedAddress", pointer, pointer);
  require_symbol(code, find_address);
  for (llvm::GlobalVariable* shadow : managed) {
    initialise_holders_at_start(*shadow);
    redirect_uses(*shadow, find_address);
  }
  construct_first(code, kFillHolders);
  construct_first(code, kRegisterUnit);
}

void register_before_other_files(llvm::Module& code) {
  construct_first(code, kRegisterUnit, kFirstPriority);
}

void take_module_from(llvm::Module& code, const std::string& symbol) {
  const llvm::GlobalVariable* const wrapper = code.getNamedGlobal("__cuda_fatbin_wrapper");
  if (!wrapper) return;
  auto* const embedded = llvm::cast<llvm::GlobalVariable>(wrapper->getInitializer()->getOperand(2));
  auto* const linked =
      new llvm::GlobalVariable(code, embedded->getValueType(), /*isConstant=*/true,
                               llvm::GlobalValue::ExternalLinkage, nullptr, symbol);
  linked->setVisibility(llvm::GlobalValue::HiddenVisibility);
  embedded->replaceAllUsesWith(linked);
  embedded->eraseFromParent();
}

} // namespace cuport::frontend
