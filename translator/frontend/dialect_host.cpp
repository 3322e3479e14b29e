#include "translator/frontend/dialect_host.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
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

std::vector<llvm::Constant*> entries_of(llvm::GlobalVariable* table) {
  std::vector<llvm::Constant*> entries;
  if (!table) return entries;
  for (llvm::Value* entry : table->getInitializer()->operand_values())
    entries.push_back(llvm::cast<llvm::Constant>(entry));
  return entries;
}

void register_first(llvm::Module& code) {
  llvm::GlobalVariable* const table = code.getNamedGlobal("llvm.global_ctors");
  if (!table) return;
  std::vector<llvm::Constant*> constructors = entries_of(table);
  std::ranges::stable_partition(constructors, [](const llvm::Constant* entry) {
    return entry->getOperand(1)->getName() == kRegisterUnit;
  });
  table->setInitializer(
      llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(table->getValueType()), constructors));
}

std::vector<llvm::Constant*> managed_shadows(llvm::Module& code) {
  llvm::SetVector<llvm::Constant*, std::vector<llvm::Constant*>> shadows;
  for (const llvm::Constant* entry : entries_of(code.getNamedGlobal("llvm.global.annotations"))) {
    llvm::StringRef annotation;
    if (llvm::getConstantStringInfo(entry->getOperand(1), annotation) &&
        annotation == "cuport:managed")
      shadows.insert(entry->getAggregateElement(0U));
  }
  return shadows.takeVector();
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

// `int* p = &managed;` is a constant to Clang, but the address exists only after registration.
void initialise_holders_at_start(llvm::Constant& shadow, llvm::Function& register_unit) {
  llvm::SetVector<llvm::GlobalVariable*> holders;
  find_holders(shadow, holders);
  for (llvm::GlobalVariable* holder : holders) {
    auto* const store = new llvm::StoreInst(holder->getInitializer(), holder, /*isVolatile=*/false,
                                            holder->getAlign().valueOrOne());
    store->insertBefore(register_unit.back().getTerminator());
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

void match_nvcc_host_code(llvm::Module& code) {
  bind_openmp_calls(code);
  llvm::Function* const register_unit = code.getFunction(kRegisterUnit);
  if (!register_unit) return;
  register_first(code);

  llvm::Type* const pointer = llvm::PointerType::getUnqual(code.getContext());
  const llvm::FunctionCallee find_address =
      code.getOrInsertFunction("__cuportManagedAddress", pointer, pointer);
  require_symbol(code, find_address);
  for (llvm::Constant* shadow : managed_shadows(code)) {
    initialise_holders_at_start(*shadow, *register_unit);
    redirect_uses(*shadow, find_address);
  }
}

} // namespace cuport::frontend
