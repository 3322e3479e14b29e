#include "reference/compile/ptx/statement.h"

#include <bit>

namespace cuport::reference {

using OperandKind = ptx::Operand::Kind;

void PtxStep::allow(const std::string& modifiers) const {
  for (const std::string& modifier : instruction_.modifiers)
    if (!ptx::is_among(modifier, modifiers)) throw instruction_.unknown();
  if (llvm::is_contained(instruction_.types, "b128")) throw instruction_.unknown();
}

llvm::Value* PtxStep::lane() const { return read({.kind = OperandKind::Name, .name = "%laneid"}); }

llvm::AllocaInst* PtxStep::find(const ptx::Operand& operand) const {
  for (const auto& scope : llvm::reverse(scopes_))
    if (const auto found = scope.find(operand.name); found != scope.end()) return found->second;
  return nullptr;
}

llvm::Value* PtxStep::special_register(const ptx::Operand& operand) const {
  using cuport_abi::Block;
  const llvm::StringRef name = operand.name;
  const auto number_at = [&](llvm::Value* record, std::size_t offset) {
    return builder.CreateZExt(load_field(builder, builder.getInt32Ty(), record, offset),
                              builder.getInt64Ty());
  };
  llvm::Value* thread = self(builder);
  if (ptx::is_among(operand.selector, "x y z")) {
    const std::size_t axis = 4 * static_cast<std::size_t>(operand.selector[0] - 'x');
    if (name == "%tid") return number_at(thread, offsetof(cuport_abi::Thread, index) + axis);
    llvm::Value* block = block_of(builder, thread);
    if (name == "%ntid") return number_at(block, offsetof(Block, size) + axis);
    if (ptx::is_among(name, "%ctaid %clusterid"))
      return number_at(block, offsetof(Block, index) + axis);
    if (ptx::is_among(name, "%nctaid %nclusterid"))
      return number_at(block, offsetof(Block, grid_size) + axis);
  }
  if (ptx::is_among(name, "%smid %cluster_ctarank %cluster_ctaid")) return word(0);
  if (ptx::is_among(name, "%nsmid %cluster_nctarank %cluster_nctaid")) return word(1);
  if (name == "%nwarpid") return word(64);
  if (ptx::is_among(name, "%clock %clock_hi %clock64 %globaltimer %globaltimer_lo %globaltimer_hi"))
    return builder.CreateLShr(
        call(builder, "cuport_reference_clock", builder.getInt64Ty(), {thread}),
        name.ends_with("hi") ? 32 : 0);
  llvm::Value* rank = number_at(thread, offsetof(cuport_abi::Thread, rank));
  if (name == "%warpid") return builder.CreateLShr(rank, 5);
  llvm::Value* lane = builder.CreateAnd(rank, 31);
  if (name == "%laneid") return lane;
  if (name == "%lanemask_eq") return builder.CreateShl(word(1), lane);
  if (!ptx::is_among(name, "%lanemask_lt %lanemask_le %lanemask_gt %lanemask_ge"))
    throw ptx::Unknown("the register '" + operand.name + "'");
  const bool is_from_own = name.ends_with("ge") || name.ends_with("lt");
  llvm::Value* upper = builder.CreateShl(word(is_from_own ? ~0ULL : ~1ULL), lane);
  return name.ends_with("ge") || name.ends_with("gt") ? upper : builder.CreateNot(upper);
}

llvm::Value* PtxStep::read(const ptx::Operand& operand, std::string_view as) const {
  if (operand.is(OperandKind::Name)) {
    llvm::AllocaInst* variable = find(operand);
    if (variable == nullptr) return special_register(operand);
    llvm::Type* type = variable->getAllocatedType();
    if (operand.is_negated && !type->isIntegerTy(1)) throw instruction_.unknown();
    llvm::Value* value = builder.CreateLoad(type, variable);
    return builder.CreateZExt(operand.is_negated ? builder.CreateNot(value) : value,
                              builder.getInt64Ty());
  }
  if (operand.is(OperandKind::Vector) && operand.parts.size() == 1)
    return read(operand.parts[0], as);
  if (!operand.parts.empty() || operand.is(OperandKind::Sink)) throw instruction_.unknown();
  if (as.empty() && !instruction_.types.empty()) as = instruction_.types.back();
  const bool is_single = operand.is(OperandKind::Single);
  if ((as != "f32" && as != "f64") || (is_single && as == "f32")) return word(operand.value);
  const double value = is_single ? std::bit_cast<float>(static_cast<std::uint32_t>(operand.value))
                       : operand.is(OperandKind::Double) ? std::bit_cast<double>(operand.value)
                                                         : static_cast<double>(operand.value);
  return word(as == "f64" ? std::bit_cast<std::uint64_t>(value)
                          : std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

llvm::Value* PtxStep::read32(std::size_t index) const {
  return builder.CreateTrunc(read(instruction_.operand(index), "b32"), builder.getInt32Ty());
}

void PtxStep::write(const ptx::Operand& operand, llvm::Value* value) const {
  if (operand.is(OperandKind::Sink)) return;
  if (operand.is(OperandKind::Vector) && operand.parts.size() == 1)
    return write(operand.parts[0], value);
  llvm::AllocaInst* variable = find(operand);
  if (variable == nullptr) throw ptx::Unknown("the register '" + operand.name + "'");
  builder.CreateStore(builder.CreateZExtOrTrunc(value, variable->getAllocatedType()), variable);
}

unsigned PtxStep::declared_bits(std::size_t index) const {
  const llvm::AllocaInst* variable = find(instruction_.operand(index));
  return variable != nullptr ? variable->getAllocatedType()->getIntegerBitWidth() : 0;
}

llvm::Value* PtxStep::address_bits(std::size_t index) const {
  const ptx::Operand& operand = instruction_.operand(index);
  if (!operand.is(OperandKind::Address)) throw instruction_.unknown();
  return builder.CreateAdd(read(operand.parts[0], "b64"), word(operand.value));
}

llvm::Value* PtxStep::address(std::size_t index, bool is_shared) const {
  return is_shared ? shared_pointer(address_bits(index))
                   : builder.CreateIntToPtr(address_bits(index), builder.getPtrTy());
}

// An address in shared memory is the low half of the pointer.
llvm::Value* PtxStep::shared_pointer(llvm::Value* low_bits) const {
  llvm::Value* start = load_field(builder, builder.getPtrTy(), block_of(builder, self(builder)),
                                  offsetof(cuport_abi::Block, shared));
  llvm::Type* half = builder.getInt32Ty();
  return builder.CreateGEP(
      builder.getInt8Ty(), start,
      builder.CreateSub(builder.CreateTrunc(low_bits, half), builder.CreatePtrToInt(start, half)));
}

bool PtxStep::names_shared() const {
  return !instruction_.choice("shared shared::cta shared::cluster").empty();
}

llvm::Value* PtxStep::site(const std::string& text) const {
  llvm::Module& code = *builder.GetInsertBlock()->getModule();
  const std::string name = "ptx." + text;
  if (llvm::GlobalVariable* known = code.getNamedGlobal(name)) return known;
  llvm::Constant* fields = llvm::ConstantStruct::getAnon(
      {text_constant(code, text), llvm::Constant::getNullValue(builder.getPtrTy())});
  return new llvm::GlobalVariable(code, fields->getType(), /*isConstant=*/false,
                                  llvm::GlobalValue::PrivateLinkage, fields, name);
}

llvm::Value* PtxStep::compute(const std::string& text, std::vector<llvm::Value*> sources,
                              bool uses_carry) const {
  if (sources.size() > 4) throw instruction_.unknown();
  sources.resize(4, word(0));
  sources.insert(sources.begin(), site(text));
  sources.push_back(uses_carry ? self(builder) : llvm::Constant::getNullValue(builder.getPtrTy()));
  llvm::CallInst* result = call(builder, "cuport_reference_compute", builder.getInt64Ty(), sources);
  if (!uses_carry) result->setDoesNotAccessMemory();
  return result;
}

llvm::BasicBlock* PtxStep::new_block() const {
  llvm::BasicBlock* present = builder.GetInsertBlock();
  return llvm::BasicBlock::Create(builder.getContext(), "", present->getParent(),
                                  present->getNextNode());
}

llvm::AllocaInst* PtxStep::variable(llvm::Type* type) const {
  llvm::BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return Builder(&entry, entry.begin()).CreateAlloca(type);
}

llvm::Value* PtxStep::update(llvm::Value* pointer, unsigned bits,
                             llvm::function_ref<llvm::Value*(llvm::Value*)> change) const {
  constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
  llvm::BasicBlock* done = new_block();
  llvm::BasicBlock* again = new_block();
  builder.CreateBr(again);
  builder.SetInsertPoint(again);
  llvm::LoadInst* old = builder.CreateLoad(builder.getIntNTy(bits), pointer);
  old->setAtomic(kRelaxed);
  llvm::Value* before = builder.CreateZExt(old, builder.getInt64Ty());
  llvm::Value* swap = builder.CreateAtomicCmpXchg(
      pointer, old, builder.CreateTrunc(change(before), old->getType()), {}, kRelaxed, kRelaxed);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), done, again);
  builder.SetInsertPoint(done);
  return before;
}

} // namespace cuport::reference
