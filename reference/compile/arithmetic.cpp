// Where C++ leaves a result open and a CPU would give another than a GPU, or would stop the
// process.
#include "reference/compile/passes.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cuport::reference {
namespace {

using llvm::Instruction;
using llvm::Value;

void clamp_shift(Instruction& shift) {
  Builder builder(&shift);
  llvm::Type* type = shift.getType();
  Value* most = llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  Value* fits = builder.CreateICmpULE(shift.getOperand(1), most);
  Value* shifted =
      builder.CreateBinOp(llvm::cast<llvm::BinaryOperator>(shift).getOpcode(), shift.getOperand(0),
                          builder.CreateSelect(fits, shift.getOperand(1), most));
  if (shift.getOpcode() != Instruction::AShr)
    shifted = builder.CreateSelect(fits, shifted, llvm::Constant::getNullValue(type));
  replace(shift, shifted);
}

// A narrow integer is cut from one of 32 bits. NaN gives zero only from 32 bits to 32 bits.
void saturate(Instruction& conversion) {
  Builder builder(&conversion);
  Value* real = conversion.getOperand(0);
  const unsigned bits = std::max(conversion.getType()->getScalarSizeInBits(), 32U);
  llvm::Type* type = conversion.getType()->getWithNewBitWidth(bits);
  const bool is_signed = conversion.getOpcode() == Instruction::FPToSI;
  Value* whole =
      builder.CreateIntrinsic(is_signed ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
                              {type, real->getType()}, {real});
  if (bits > 32 || real->getType()->getScalarSizeInBits() > 32)
    whole =
        builder.CreateSelect(builder.CreateFCmpUNO(real, real),
                             llvm::ConstantInt::get(type, llvm::APInt::getSignMask(bits)), whole);
  replace(conversion, builder.CreateTrunc(whole, conversion.getType()));
}

// A GPU divides by zero without complaint, and the result means nothing.
void guard_division(Instruction& division) {
  Value* divisor = division.getOperand(1);
  llvm::Type* type = division.getType();
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(divisor);
  if (!type->isIntegerTy() || (known && !known->isZero() && !known->isMinusOne())) return;
  Builder builder(&division);
  const auto opcode = llvm::cast<llvm::BinaryOperator>(division).getOpcode();
  Value* dividend = division.getOperand(0);
  Value* is_zero = builder.CreateIsNull(divisor);
  Value* would_trap = is_zero;
  if (opcode == Instruction::SDiv || opcode == Instruction::SRem) {
    const llvm::APInt least = llvm::APInt::getSignedMinValue(type->getIntegerBitWidth());
    Value* overflows =
        builder.CreateAnd(builder.CreateICmpEQ(dividend, builder.getInt(least)),
                          builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type)));
    would_trap = builder.CreateOr(is_zero, overflows);
  }
  Value* result = builder.CreateBinOp(
      opcode, dividend, builder.CreateSelect(would_trap, llvm::ConstantInt::get(type, 1), divisor));
  replace(division, builder.CreateSelect(is_zero, poison(builder, type), result));
}

// What Clang promises of values and addresses need not hold for poison, or for sloppy programs.
template <class Holder> void drop_promises(Holder& holder, unsigned parameter_count) {
  llvm::AttributeMask promises;
  for (const auto kind : {llvm::Attribute::NoAlias, llvm::Attribute::NoUndef,
                          llvm::Attribute::NonNull, llvm::Attribute::Dereferenceable,
                          llvm::Attribute::DereferenceableOrNull, llvm::Attribute::Alignment})
    promises.addAttribute(kind);
  llvm::LLVMContext& context = holder.getContext();
  llvm::AttributeList list = holder.getAttributes().removeRetAttributes(context, promises);
  for (unsigned index = 0; index < parameter_count; ++index)
    if (!list.hasParamAttr(index, llvm::Attribute::ByVal))
      list = list.removeParamAttributes(context, index, promises);
  holder.setAttributes(list.removeFnAttribute(context, llvm::Attribute::Convergent));
}

void drop_promises(Instruction& instruction) {
  instruction.dropUnknownNonDebugMetadata(instruction.getContext().getMDKindID(kLibraryAccess));
  if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    drop_promises(*call, call->arg_size());
  if (instruction.isAtomic()) return;
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) load->setAlignment(llvm::Align(1));
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    store->setAlignment(llvm::Align(1));
}

bool is_stored_at_once(const llvm::AllocaInst& variable) {
  return llvm::any_of(variable.users(), [&](const llvm::User* user) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    return store && store->getPointerOperand() == &variable &&
           llvm::isa<llvm::Argument>(store->getValueOperand()) &&
           store->getValueOperand()->getType() == variable.getAllocatedType();
  });
}

llvm::BinaryOperator* product_for(const Instruction& sum, unsigned operand) {
  auto* product = llvm::dyn_cast<llvm::BinaryOperator>(sum.getOperand(operand));
  const bool fuses = product && product->getOpcode() == Instruction::FMul &&
                     product->hasAllowContract() && product->getParent() == sum.getParent();
  return fuses ? product : nullptr;
}

// nvcc fuses a product that has other uses too. Of two products it takes the one with fewer, or
// else the first. `is_unfused` is made at the function's start when it is first needed.
void fuse(Instruction& sum, Value*& is_unfused) {
  llvm::BinaryOperator *first = product_for(sum, 0), *second = product_for(sum, 1);
  if (first && second && first->getNumUses() > second->getNumUses()) first = nullptr;
  llvm::BinaryOperator* product = first ? first : second;
  if (!product) return;
  if (!is_unfused) {
    llvm::BasicBlock& entry = sum.getFunction()->getEntryBlock();
    Builder start(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    is_unfused = start.CreateIsNotNull(call(start, kUnfused, start.getInt64Ty(), {}));
  }
  Builder builder(&sum);
  Value* factor = product->getOperand(0);
  Value* term = sum.getOperand(first ? 1 : 0);
  if (sum.getOpcode() == Instruction::FSub) {
    Value*& subtracted = first ? term : factor;
    subtracted = builder.CreateFNeg(subtracted);
  }
  Value* fused = builder.CreateIntrinsic(llvm::Intrinsic::fma, {sum.getType()},
                                         {factor, product->getOperand(1), term});
  replace(sum, builder.CreateSelect(is_unfused, builder.Insert(sum.clone()), fused));
}

Value* flushed(Builder& builder, Value* real) {
  Value* bits = builder.CreateBitCast(real, real->getType()->getWithNewType(builder.getInt32Ty()));
  Value* is_small = builder.CreateIsNull(builder.CreateAnd(bits, 0x7F800000));
  return builder.CreateBitCast(
      builder.CreateSelect(is_small, builder.CreateAnd(bits, 0x80000000), bits), real->getType());
}

// What only moves a float leaves its bits alone.
bool computes(const Instruction& instruction) {
  if (const llvm::Function* callee = callee_of(instruction)) return callee->isDeclaration();
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FCmpInst, llvm::FPExtInst,
                   llvm::FPTruncInst>(instruction);
}

} // namespace

void follow_cuda_arithmetic(llvm::Module& code) {
  for (llvm::Function& function : code) {
    if (!function.isIntrinsic()) drop_promises(function, function.arg_size());
    for (Instruction* instruction : instructions_of(function)) {
      drop_promises(*instruction);
      // Clang has folded a shift by a constant that is too large.
      for (llvm::Use& operand : instruction->operands())
        if (llvm::isa<llvm::PoisonValue>(operand) && operand->getType()->isIntegerTy())
          operand.set(llvm::Constant::getNullValue(operand->getType()));
      if (instruction->isShift())
        clamp_shift(*instruction);
      else if (instruction->isIntDivRem())
        guard_division(*instruction);
      else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
        saturate(*instruction);
    }
  }
}

void poison_private_memory(llvm::Module& code) {
  for (llvm::Function& function : code) {
    if (function.isDeclaration()) continue;
    llvm::BasicBlock& entry = function.getEntryBlock();
    Builder builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    Value* byte = nullptr;
    for (Instruction& instruction : entry) {
      auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (!variable) break;
      const auto size = variable->getAllocationSize(code.getDataLayout());
      if (!size || is_stored_at_once(*variable)) continue;
      if (!byte) byte = poison(builder, builder.getInt8Ty());
      builder.CreateMemSet(variable, byte, size->getFixedValue(), variable->getAlign());
    }
  }
}

void fuse_multiply_adds(llvm::Module& code) {
  for (llvm::Function& function : code) {
    Value* is_unfused = nullptr;
    for (Instruction* instruction : instructions_of(function)) {
      const unsigned opcode = instruction->getOpcode();
      if ((opcode == Instruction::FAdd || opcode == Instruction::FSub) &&
          instruction->hasAllowContract())
        fuse(*instruction, is_unfused);
    }
    // The back end would fuse more on some processors than on others.
    for (Instruction& instruction : llvm::instructions(function))
      if (llvm::isa<llvm::FPMathOperator>(instruction))
        instruction.copyFastMathFlags(llvm::FastMathFlags());
  }
}

// The processor's own mode would flush doubles too.
void flush_subnormal_floats(llvm::Module& code) {
  const auto is_float = [](const Value* value) {
    return value->getType()->getScalarType()->isFloatTy();
  };
  for (llvm::Function& function : code) {
    for (Instruction* instruction : instructions_of(function)) {
      if (!computes(*instruction)) continue;
      Builder builder(instruction);
      for (llvm::Use& operand : instruction->operands())
        if (is_float(operand)) operand.set(flushed(builder, operand));
      if (is_float(instruction))
        replace(*instruction, flushed(builder, builder.Insert(instruction->clone())));
    }
  }
}

} // namespace cuport::reference
