// An object with virtual methods may be built by the original and then be handed to the translated
// kernel. So in place of the address of its table, it holds the same number here as there: a hash
// of its class's name and of the base's place in that class.
#include "reference/compile/passes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Support/xxhash.h>

namespace cuport::reference {
namespace {

// The word that lies two before a base's part of the table is minus the base's offset.
llvm::ConstantInt* class_number(llvm::GlobalVariable& table, llvm::GEPOperator& part) {
  const llvm::DataLayout& layout = table.getDataLayout();
  llvm::IntegerType* word = llvm::Type::getInt64Ty(table.getContext());
  llvm::APInt place(64, 0);
  part.accumulateConstantOffset(layout, place);
  const auto* to_top = llvm::dyn_cast_or_null<llvm::ConstantInt>(
      llvm::ConstantFoldLoadFromConst(table.getInitializer(), word, place - 16, layout));
  std::string name = table.getAttribute(kClassAttribute).getValueAsString().str();
  if (to_top && !to_top->isZero()) name += "_at_" + std::to_string(-to_top->getSExtValue());
  return llvm::ConstantInt::get(word, llvm::xxh3_64bits(name) | 1);
}

// Clang gives no other load this name.
bool loads_table(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::LoadInst>(instruction) && instruction.getName().starts_with("vtable");
}

} // namespace

void number_classes(llvm::Module& code) {
  Builder builder(code.getContext());
  llvm::PointerType* pointer = builder.getPtrTy();
  auto* table_of = llvm::Function::Create(llvm::FunctionType::get(pointer, {pointer}, false),
                                          llvm::GlobalValue::InternalLinkage, "table_of", code);
  builder.SetInsertPoint(llvm::BasicBlock::Create(code.getContext(), "", table_of));
  // Any other word is taken for an address, as that of a table for the time of construction is.
  llvm::Value* found = table_of->getArg(0);
  for (llvm::GlobalVariable& table : code.globals()) {
    if (!table.hasAttribute(kClassAttribute) || table.isDeclaration()) continue;
    for (llvm::User* user : llvm::to_vector(table.users())) {
      auto* part = llvm::dyn_cast<llvm::GEPOperator>(user);
      if (!part) continue;
      llvm::Constant* number = llvm::ConstantExpr::getIntToPtr(class_number(table, *part), pointer);
      part->replaceAllUsesWith(number);
      found = builder.CreateSelect(builder.CreateICmpEQ(table_of->getArg(0), number), part, found);
    }
  }
  builder.CreateRet(found);

  for (llvm::Function& function : code) {
    for (llvm::Instruction* instruction : instructions_of(function)) {
      if (!loads_table(*instruction)) continue;
      Builder before(instruction);
      replace(*instruction, before.CreateCall(table_of, {before.Insert(instruction->clone())}));
    }
  }
}

} // namespace cuport::reference
