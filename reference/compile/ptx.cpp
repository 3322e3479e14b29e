// Gives a meaning to what only NVIDIA's back end would understand: a few intrinsics, and the inline
// PTX that names a lane or ends a thread. Whatever is left refuses its kernels later.
#include "reference/compile/passes.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

namespace cuport::reference {
namespace {

llvm::Value* special_register(Builder& builder, llvm::StringRef name) {
  llvm::Value* rank =
      load_field(builder, builder.getInt32Ty(), self(builder), offsetof(cuport_abi::Thread, rank));
  if (name == "warpid") return builder.CreateLShr(rank, 5);
  llvm::Value* lane = builder.CreateAnd(rank, 31);
  if (name == "laneid") return lane;
  const auto from = [&](std::uint32_t bits) {
    return builder.CreateShl(builder.getInt32(bits), lane);
  };
  if (name.ends_with("eq")) return from(1);
  llvm::Value* upper = from(name.ends_with("ge") || name.ends_with("lt") ? ~0U : ~1U);
  return name.ends_with("ge") || name.ends_with("gt") ? upper : builder.CreateNot(upper);
}

void end_thread(Builder& builder, llvm::StringRef how) {
  call(builder, ("cuport_reference_" + how).str(), builder.getVoidTy(), {self(builder)});
}

// With no instruction, each output is the input that is tied to it, if there is one.
llvm::Value* outputs_of_empty(Builder& builder, llvm::CallInst& statement,
                              const llvm::InlineAsm& assembly) {
  builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::SingleThread);
  llvm::Type* type = statement.getType();
  if (type->isVoidTy()) return nullptr;
  const llvm::InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  llvm::Value* outputs = llvm::Constant::getNullValue(type);
  unsigned index = 0;
  for (const llvm::InlineAsm::ConstraintInfo& output : constraints) {
    if (output.Type != llvm::InlineAsm::isOutput || output.isIndirect) continue;
    llvm::Type* part = type->isStructTy() ? type->getStructElementType(index) : type;
    llvm::Value* value = llvm::Constant::getNullValue(part);
    if (output.hasMatchingInput())
      value = builder.CreateBitOrPointerCast(
          statement.getArgOperand(std::count_if(constraints.begin(),
                                                constraints.begin() + output.MatchingInput,
                                                [](const auto& each) { return each.hasArg(); })),
          part);
    outputs = type->isStructTy() ? builder.CreateInsertValue(outputs, value, index++) : value;
  }
  return outputs;
}

void replace_assembly(llvm::CallInst& statement, const llvm::InlineAsm& assembly) {
  static const llvm::Regex kRead("^mov\\.[bsu]32\\$0,%+(laneid|warpid|lanemask_(eq|[gl][et]))$");
  std::string text = assembly.getAsmString();
  std::erase_if(text, [](char letter) { return llvm::isSpace(letter) || letter == ';'; });
  Builder builder(&statement);
  llvm::SmallVector<llvm::StringRef> groups;
  if (statement.getType()->isIntegerTy(32) && kRead.match(text, &groups))
    return replace(statement, special_register(builder, groups[1]));
  if (text.empty()) return replace(statement, outputs_of_empty(builder, statement, assembly));
  if (!statement.getType()->isVoidTy() || (text != "exit" && text != "trap")) return;
  end_thread(builder, text);
  statement.eraseFromParent();
}

void replace_intrinsic(llvm::CallInst& intrinsic, llvm::StringRef name) {
  Builder builder(&intrinsic);
  if (name == "llvm.nvvm.barrier0") {
    llvm::CallInst* barrier =
        call(builder, "cuport_reference_barrier", builder.getInt32Ty(),
             {llvm::Constant::getNullValue(builder.getPtrTy()), builder.getFalse(), self(builder)});
    barrier->addParamAttr(1, llvm::Attribute::ZExt);
    intrinsic.eraseFromParent();
  } else if (name.starts_with("llvm.nvvm.texsurf.handle.internal")) {
    replace(intrinsic, builder.CreateLoad(builder.getInt64Ty(), intrinsic.getArgOperand(0)));
  } else if (name == "llvm.trap") {
    end_thread(builder, "trap");
    intrinsic.eraseFromParent();
  }
}

} // namespace

void replace_ptx(llvm::Module& code) {
  for (llvm::Function& function : code) {
    for (llvm::Instruction* instruction : instructions_of(function)) {
      auto* statement = llvm::dyn_cast<llvm::CallInst>(instruction);
      if (!statement) continue;
      if (auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(statement->getCalledOperand()))
        replace_assembly(*statement, *assembly);
      else if (const llvm::Function* callee = callee_of(*statement))
        replace_intrinsic(*statement, callee->getName());
    }
  }
}

} // namespace cuport::reference
