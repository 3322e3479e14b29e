// `<<<>>>` in device code. Clang makes it a call that configures, and then a call of the kernel if
// that gave zero. Here it is written down for the runtime, as cuport/device_services.h lays out.
#include "reference/compile/passes.h"

#include <llvm/IR/CFG.h>

namespace cuport::reference {
namespace {

constexpr std::uint64_t kArgumentAlignment = 16;

// It is the last call before the two paths join.
llvm::CallInst& launch_after(llvm::CallInst& configuration) {
  llvm::BasicBlock* skipping = configuration.getParent();
  llvm::BasicBlock* joint = skipping->getTerminator()->getSuccessor(0);
  llvm::BasicBlock* launching = *llvm::find_if(
      llvm::predecessors(joint), [&](const llvm::BasicBlock* each) { return each != skipping; });
  return llvm::cast<llvm::CallInst>(
      *llvm::find_if(llvm::reverse(*launching), llvm::IsaPred<llvm::CallInst>));
}

std::uint64_t size_of_argument(const llvm::CallInst& launch, unsigned index) {
  return launch.getDataLayout().getTypeAllocSize(launch.isByValArgument(index)
                                                     ? launch.getParamByValType(index)
                                                     : launch.getArgOperand(index)->getType());
}

void write_down(llvm::CallInst& configuration, llvm::Function& add_launch) {
  llvm::CallInst& launch = launch_after(configuration);
  std::vector<std::uint64_t> offsets = {0};
  for (unsigned i = 0; i < launch.arg_size(); ++i)
    offsets.push_back(offsets[i] + llvm::alignTo(size_of_argument(launch, i), kArgumentAlignment));

  Builder builder(&launch);
  std::vector<llvm::Value*> head = {
      builder.CreatePtrToInt(launch.getCalledOperand(), builder.getInt64Ty())};
  llvm::append_range(head, configuration.args());
  head.push_back(builder.getInt32(offsets.back()));
  llvm::CallInst* room = builder.CreateCall(&add_launch, head);
  room->setAttributes(add_launch.getAttributes().removeFnAttributes(launch.getContext()));
  for (unsigned i = 0; i < launch.arg_size(); ++i) {
    llvm::Value *argument = launch.getArgOperand(i), *place = field(builder, room, offsets[i]);
    if (launch.isByValArgument(i))
      builder.CreateMemCpy(place, {}, argument, {}, size_of_argument(launch, i));
    else if (argument->getType()->isIntegerTy(1))
      builder.CreateStore(builder.CreateZExt(argument, builder.getInt8Ty()), place);
    else
      builder.CreateStore(argument, place);
  }
  launch.eraseFromParent();
  replace(configuration, builder.getInt32(0));
}

} // namespace

void write_launches_down(llvm::Function& add_launch) {
  for (llvm::Function& function : *add_launch.getParent())
    if (function.getName().contains("__cudaPushCallConfiguration"))
      for (llvm::User* user : llvm::make_early_inc_range(function.users()))
        write_down(*llvm::cast<llvm::CallInst>(user), add_launch);
}

} // namespace cuport::reference
