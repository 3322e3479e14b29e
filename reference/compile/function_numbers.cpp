// A pointer to a device function may be stored in memory, and then be handed to the translated
// kernel. So it is the same number here as there: a hash of the function's symbol.
#include "reference/compile/passes.h"

#include <llvm/Support/xxhash.h>

#include <map>

namespace cuport::reference {
namespace {

using Targets = std::vector<std::pair<llvm::ConstantInt*, llvm::Function*>>;

// Takes the pointer, then the arguments. It traps if the pointer is none of the targets.
llvm::Function* make_dispatcher(llvm::Module& code, llvm::FunctionType* type,
                                const Targets& targets) {
  llvm::LLVMContext& context = code.getContext();
  Builder builder(context);
  std::vector<llvm::Type*> parameters = {builder.getPtrTy()};
  llvm::append_range(parameters, type->params());
  auto* dispatcher =
      llvm::Function::Create(llvm::FunctionType::get(type->getReturnType(), parameters, false),
                             llvm::GlobalValue::InternalLinkage, "call_through_pointer", code);
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : llvm::drop_begin(dispatcher->args()))
    arguments.push_back(&argument);

  const auto new_block = [&] { return llvm::BasicBlock::Create(context, "", dispatcher); };
  builder.SetInsertPoint(new_block());
  llvm::SwitchInst* choice = builder.CreateSwitch(
      builder.CreatePtrToInt(dispatcher->getArg(0), builder.getInt64Ty()), new_block());
  builder.SetInsertPoint(choice->getDefaultDest());
  call(builder, "cuport_reference_trap", builder.getVoidTy(), {self(builder)});
  builder.CreateUnreachable();
  for (const auto& [number, target] : targets) {
    builder.SetInsertPoint(new_block());
    choice->addCase(number, builder.GetInsertBlock());
    llvm::CallInst* result = builder.CreateCall(target, arguments);
    result->setAttributes(target->getAttributes().removeFnAttributes(context));
    builder.CreateRet(type->getReturnType()->isVoidTy() ? nullptr : result);
  }
  return dispatcher;
}

bool is_address(const llvm::Use& use) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  return !call || !call->isCallee(&use);
}

// In a pointer to a member, the lowest bit says that the function is virtual.
bool is_member_pointer(const llvm::User* user) {
  const auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(user);
  return cast && cast->getOpcode() == llvm::Instruction::PtrToInt &&
         llvm::any_of(cast->users(), llvm::IsaPred<llvm::ConstantStruct>);
}

} // namespace

void number_functions(llvm::Module& code) {
  std::map<llvm::FunctionType*, Targets> targets;
  for (llvm::Function& function : code) {
    function.removeDeadConstantUsers();
    if (llvm::none_of(function.uses(), is_address)) continue;
    const std::uint64_t hash = llvm::xxh3_64bits(function.getName());
    auto* number = llvm::ConstantInt::get(
        llvm::Type::getInt64Ty(code.getContext()),
        llvm::any_of(function.users(), is_member_pointer) ? hash & ~std::uint64_t{1} : hash | 1);
    function.replaceUsesWithIf(llvm::ConstantExpr::getIntToPtr(number, function.getType()),
                               is_address);
    if (!function.isDeclaration())
      targets[function.getFunctionType()].emplace_back(number, &function);
  }

  std::map<llvm::FunctionType*, llvm::Function*> dispatchers;
  for (llvm::Function& function : code) {
    for (llvm::Instruction* instruction : instructions_of(function)) {
      auto* indirect = llvm::dyn_cast<llvm::CallInst>(instruction);
      if (!indirect || callee_of(*indirect) || indirect->isInlineAsm()) continue;
      llvm::FunctionType* type = indirect->getFunctionType();
      if (type->isVarArg()) continue;
      llvm::Function*& dispatcher = dispatchers[type];
      if (!dispatcher) dispatcher = make_dispatcher(code, type, targets[type]);
      std::vector<llvm::Value*> arguments = {indirect->getCalledOperand()};
      llvm::append_range(arguments, indirect->args());
      replace(*indirect, Builder(indirect).CreateCall(dispatcher, arguments));
    }
  }
}

} // namespace cuport::reference
