// Gives a meaning to what only NVIDIA's back end would understand: inline PTX, and a few
// intrinsics. Whatever is left refuses its kernels later.
#include "reference/compile/ptx/statement.h"

namespace cuport::reference {
namespace {

void replace_intrinsic(llvm::CallInst& intrinsic, llvm::StringRef name) {
  Builder builder(&intrinsic);
  if (name == "llvm.nvvm.barrier0") {
    meet_at_barrier(builder, builder.getFalse());
    intrinsic.eraseFromParent();
  } else if (name.starts_with("llvm.nvvm.texsurf.handle.internal")) {
    replace(intrinsic, builder.CreateLoad(builder.getInt64Ty(), intrinsic.getArgOperand(0)));
  } else if (name == "llvm.trap") {
    end_thread(builder, "trap");
    intrinsic.eraseFromParent();
  }
}

} // namespace

void end_thread(Builder& builder, llvm::StringRef how) {
  call(builder, ("cuport_reference_" + how).str(), builder.getVoidTy(), {self(builder)});
}

llvm::Value* meet_at_barrier(Builder& builder, llvm::Value* vote) {
  llvm::CallInst* barrier =
      call(builder, "cuport_reference_barrier", builder.getInt32Ty(),
           {llvm::Constant::getNullValue(builder.getPtrTy()), vote, self(builder)});
  barrier->addParamAttr(1, llvm::Attribute::ZExt);
  return barrier;
}

void replace_ptx(llvm::Module& code) {
  for (llvm::Function& function : code) {
    RegisterScopes scopes(1);
    for (llvm::Instruction* instruction : instructions_of(function)) {
      auto* statement = llvm::dyn_cast<llvm::CallInst>(instruction);
      if (!statement) continue;
      if (statement->isInlineAsm())
        replace_assembly(*statement, scopes);
      else if (const llvm::Function* callee = callee_of(*statement))
        replace_intrinsic(*statement, callee->getName());
    }
  }
}

} // namespace cuport::reference
