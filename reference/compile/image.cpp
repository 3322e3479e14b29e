// Writes the cuport_abi::Image. Every field of it and of its parts takes eight bytes.
#include "reference/compile/passes.h"

namespace cuport::reference {

void define_image(Unit& unit, bool needs_fma) {
  using Fields = std::vector<llvm::Constant*>;
  llvm::Module& code = unit.code;
  Builder builder(code.getContext());
  llvm::Constant* none = llvm::Constant::getNullValue(builder.getPtrTy());
  const auto word = [&](std::uint64_t value) { return builder.getInt64(value); };
  const auto table = [&](const Fields& fields) {
    llvm::Constant* value = llvm::ConstantStruct::getAnon(code.getContext(), fields);
    return new llvm::GlobalVariable(code, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value);
  };

  Fields kernels, variables;
  for (const Kernel& kernel : unit.kernels) {
    Fields sizes;
    for (const std::uint64_t size : kernel.parameter_sizes) sizes.push_back(word(size));
    kernels.insert(kernels.end(),
                   {text_constant(code, kernel.symbol),
                    kernel.function ? none : text_constant(code, kernel.refusal),
                    kernel.function ? kernel.function : none, table(sizes), word(sizes.size()),
                    word(kernel.shared_bytes), word(kernel.private_bytes), word(kernel.traits)});
  }
  for (const auto& [symbol, own] : unit.variables)
    variables.insert(variables.end(),
                     {text_constant(code, symbol),
                      llvm::ConstantExpr::getPointerCast(own, builder.getPtrTy()),
                      word(code.getDataLayout().getTypeAllocSize(own->getValueType())),
                      word(holds_addresses(*own))});

  llvm::GlobalVariable* image =
      table({word(cuport_abi::kImageVersion), word(needs_fma), table(kernels),
             word(unit.kernels.size()), table(variables), word(unit.variables.size())});
  image->setName("cuport_reference_image");
  image->setLinkage(llvm::GlobalValue::ExternalLinkage);
}

} // namespace cuport::reference
