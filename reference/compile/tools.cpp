// The small tools that passes.h declares.
#include "reference/compile/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace cuport::reference {

std::vector<llvm::Instruction*> instructions_of(llvm::Function& function) {
  std::vector<llvm::Instruction*> all;
  for (llvm::Instruction& instruction : llvm::instructions(function)) all.push_back(&instruction);
  return all;
}

llvm::Function* callee_of(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
}

bool calls(const llvm::Instruction& instruction, llvm::StringRef name) {
  const llvm::Function* callee = callee_of(instruction);
  return callee && callee->getName() == name;
}

Functions reached_from(llvm::Function& function) {
  Functions reached;
  const auto add_callees = [&](llvm::Function& caller) {
    for (const llvm::Instruction& instruction : llvm::instructions(caller))
      if (llvm::Function* callee = callee_of(instruction)) reached.insert(callee);
  };
  add_callees(function);
  for (std::size_t next = 0; next < reached.size(); ++next) add_callees(*reached[next]);
  return reached;
}

bool is_private(const llvm::Value* address) {
  return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

bool is_shared(const llvm::Value* value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
  return variable && variable->getAddressSpace() == kSharedSpace;
}

std::string place_of(const llvm::Instruction& instruction) {
  const llvm::DILocation* place = instruction.getDebugLoc();
  return place ? (place->getFilename() + ":" + llvm::Twine(place->getLine())).str()
               : "a library call";
}

llvm::CallInst* call(Builder& builder, llvm::StringRef name, llvm::Type* result,
                     llvm::ArrayRef<llvm::Value*> arguments) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module& code = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      code.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), arguments);
}

llvm::Value* self(Builder& builder) { return call(builder, kSelf, builder.getPtrTy(), {}); }

llvm::Value* poison(Builder& builder, llvm::Type* type) {
  llvm::CallInst* word = call(builder, kPoison, builder.getInt64Ty(), {});
  llvm::Function& function = *word->getCalledFunction();
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setSpeculatable();
  return builder.CreateSExtOrTrunc(word, type);
}

llvm::Value* field(Builder& builder, llvm::Value* record, std::size_t offset) {
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), record, offset);
}

llvm::Value* load_field(Builder& builder, llvm::Type* type, llvm::Value* record,
                        std::size_t offset) {
  llvm::LoadInst* load = builder.CreateLoad(type, field(builder, record, offset));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(load->getContext(), {}));
  return load;
}

llvm::Value* block_of(Builder& builder, llvm::Value* thread) {
  return load_field(builder, builder.getPtrTy(), thread, offsetof(cuport_abi::Thread, block));
}

llvm::Constant* text_constant(llvm::Module& code, llvm::StringRef text) {
  return Builder(code.getContext()).CreateGlobalString(text, "", 0, &code);
}

void replace(llvm::Instruction& instruction, llvm::Value* value) {
  if (!instruction.use_empty()) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

} // namespace cuport::reference
