// PTX's loads, stores, atomics, copies and mbarriers, as LLVM's own, which later passes watch.
#include "reference/compile/ptx/statement.h"

namespace cuport::reference {
namespace {

using llvm::Value;

constexpr auto kMonotonic = llvm::AtomicOrdering::Monotonic;

// None of these changes what a thread sees, when all that communicate share one core.
const std::string& manners() {
  static const std::string kWords =
      "global local const shared shared::cta shared::cluster weak relaxed acquire release acq_rel "
      "sc "
      "cta cluster gpu gl sys mmio nc ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged "
      "L1::evict_first L1::evict_last L1::no_allocate L2::64B L2::128B L2::256B L2::cache_hint ";
  return kWords;
}

void keep_order(const PtxStep& step) {
  step.builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                           step->has("sys") ? llvm::SyncScope::System
                                            : llvm::SyncScope::SingleThread);
}

// A vector is one integer, so that no thread sees half of it.
void load_or_store(const PtxStep& step) {
  step.allow(manners() + "volatile v2 v4");
  Builder& builder = step.builder;
  const bool stores = step->name == "st";
  const std::vector<ptx::Operand> parts = step->operand(stores ? 1 : 0).elements();
  const std::size_t bits = ptx::bits_of(step->type());
  llvm::Type* element = builder.getIntNTy(bits);
  llvm::Type* type = builder.getIntNTy(bits * parts.size());
  Value* pointer = step.address(stores ? 0 : 1, step.names_shared());
  const bool is_strong = !step->choice("relaxed acquire release cg cv").empty();
  const bool is_volatile = is_strong || step->has("volatile");
  if (step->has("release")) keep_order(step);
  llvm::Instruction* access = nullptr;
  if (stores) {
    Value* whole = llvm::Constant::getNullValue(type);
    for (std::size_t i = 0; i < parts.size(); ++i)
      whole = builder.CreateOr(
          whole, builder.CreateShl(
                     builder.CreateZExt(builder.CreateTrunc(step.read(parts[i]), element), type),
                     i * bits));
    access = builder.CreateAlignedStore(whole, pointer, llvm::Align(1), is_volatile);
  } else {
    access = builder.CreateAlignedLoad(type, pointer, llvm::Align(1), is_volatile);
    for (std::size_t i = 0; i < parts.size(); ++i)
      step.write(parts[i], builder.CreateIntCast(
                               builder.CreateTrunc(builder.CreateLShr(access, i * bits), element),
                               builder.getInt64Ty(), step->type().starts_with('s')));
  }
  if (is_strong) access->setMetadata(kLibraryAccess, llvm::MDNode::get(builder.getContext(), {}));
  if (step->has("acquire")) keep_order(step);
}

Value* atomic_element(const PtxStep& step, Value* pointer, Value* operand) {
  using Update = llvm::AtomicRMWInst;
  Builder& builder = step.builder;
  const std::string& type = step->type();
  llvm::Type* bits = builder.getIntNTy(ptx::bits_of(type));
  if (step->has("noftz"))
    return step.update(pointer, ptx::bits_of(type),
                       [&](Value* old) { return step.compute("add." + type, {old, operand}); });
  operand = builder.CreateTrunc(operand, bits);
  if (step->has("cas"))
    return builder.CreateExtractValue(
        builder.CreateAtomicCmpXchg(pointer, operand, builder.CreateTrunc(step.read(3), bits), {},
                                    kMonotonic, kMonotonic),
        0);
  const bool is_real = type.starts_with('f'), is_signed = type.starts_with('s');
  const std::map<std::string, Update::BinOp> operations = {
      {"add", is_real ? Update::FAdd : Update::Add},
      {"min", is_signed ? Update::Min : Update::UMin},
      {"max", is_signed ? Update::Max : Update::UMax},
      {"and", Update::And},
      {"or", Update::Or},
      {"xor", Update::Xor},
      {"exch", Update::Xchg},
      {"inc", Update::UIncWrap},
      {"dec", Update::UDecWrap}};
  const auto operation = operations.find(step->choice("add min max and or xor exch inc dec"));
  if (operation == operations.end() || (is_real && operation->first != "add"))
    throw step->unknown();
  if (is_real)
    operand = builder.CreateBitCast(operand,
                                    type == "f32" ? builder.getFloatTy() : builder.getDoubleTy());
  return builder.CreateBitCast(
      builder.CreateAtomicRMW(operation->second, pointer, operand, {}, kMonotonic), bits);
}

void atomic(const PtxStep& step) {
  step.allow(manners() + "add min max and or xor exch inc dec cas noftz v2 v4");
  const bool returns = step->name == "atom",
             is_ordered = !step->choice("acquire release acq_rel").empty();
  if ((step->has("noftz") && !step->has("add")) || ptx::bits_of(step->type()) < 16)
    throw step->unknown();
  Value* pointer = step.address(returns ? 1 : 0, step.names_shared());
  if (is_ordered) keep_order(step);
  std::vector<Value*> found;
  for (const ptx::Operand& part : step->operand(returns ? 2 : 1).elements())
    found.push_back(atomic_element(
        step, field(step.builder, pointer, found.size() * ptx::bits_of(step->type()) / 8),
        step.read(part)));
  if (is_ordered) keep_order(step);
  if (!returns) return;
  for (const auto& [target, value] : llvm::zip(step->operand(0).elements(), found))
    step.write(target, value);
}

// From the low end, an mbarrier has 21 bits each of pending arrivals, expected arrivals and pending
// bytes. The top bit is its phase.
Value* change_barrier(const PtxStep& step, Value* pointer, Value* arrivals, Value* leaving,
                      Value* bytes) {
  constexpr std::uint64_t kField = (1 << 21) - 1, kPhase = 1ULL << 63;
  Builder& builder = step.builder;
  call(builder, "cuport_reference_progress", builder.getVoidTy(), {self(builder)});
  keep_order(step);
  return step.update(pointer, 64, [&](Value* old) {
    Value* pending = builder.CreateAnd(builder.CreateSub(old, arrivals), kField);
    Value* expected =
        builder.CreateAnd(builder.CreateSub(builder.CreateLShr(old, 21), leaving), kField);
    Value* owed = builder.CreateAnd(builder.CreateAdd(builder.CreateLShr(old, 42), bytes), kField);
    Value* phase = builder.CreateAnd(old, kPhase);
    Value* rest =
        builder.CreateSelect(builder.CreateIsNull(builder.CreateOr(pending, owed)),
                             builder.CreateOr(builder.CreateXor(phase, kPhase), expected),
                             builder.CreateOr({phase, builder.CreateShl(owed, 42), pending}));
    return builder.CreateOr(rest, builder.CreateShl(expected, 21));
  });
}

void memory_barrier(const PtxStep& step) {
  step.allow(
      manners() +
      "init inval arrive arrive_drop noComplete expect_tx complete_tx test_wait try_wait parity");
  Builder& builder = step.builder;
  const std::size_t first = step->operand(0).is(ptx::Operand::Kind::Address) ? 0 : 1;
  Value* pointer = step.address(first, step.names_shared());
  Value* given = step->operands.size() > first + 1 ? step.read(first + 1) : step.word(1);
  Value* none = step.word(0);
  if (step->has("inval")) return;
  if (step->has("init")) {
    builder.CreateStore(builder.CreateMul(given, step.word((1 << 21) + 1)), pointer);
  } else if (!step->choice("test_wait try_wait").empty()) {
    llvm::LoadInst* state = builder.CreateLoad(builder.getInt64Ty(), pointer);
    state->setAtomic(kMonotonic);
    keep_order(step);
    step.write(builder.CreateXor(builder.CreateLShr(state, 63),
                                 builder.CreateLShr(given, step->has("parity") ? 0 : 63)));
  } else {
    Value* bytes = step->has("expect_tx")     ? given
                   : step->has("complete_tx") ? builder.CreateNeg(given)
                                              : none;
    Value* arrivals = first == 0 ? none : step->has("expect_tx") ? step.word(1) : given;
    Value* old =
        change_barrier(step, pointer, arrivals, step->has("arrive_drop") ? arrivals : none, bytes);
    if (first == 1) step.write(old);
  }
}

// A copy is complete at once.
void copy(const PtxStep& step) {
  step.allow(manners() + "async bulk bulk_group commit_group wait_group wait_all read mbarrier "
                         "arrive noinc mbarrier::complete_tx::bytes");
  Builder& builder = step.builder;
  Value* none = step.word(0);
  if (step->has("noinc"))
    change_barrier(step, step.address(0, step.names_shared()), step.word(1), none, none);
  if (step->operands.size() < 3) return;
  const bool to_shared = step->choice("global shared shared::cta shared::cluster") != "global";
  Value* target = step.address(0, to_shared);
  Value* size = step.read(2);
  if (!step->has("bulk") && step->operands.size() > (step->has("L2::cache_hint") ? 4 : 3)) {
    builder.CreateMemSet(target, builder.getInt8(0), size, {});
    size = step.declared_bits(3) == 1
               ? builder.CreateSelect(builder.CreateIsNull(step.read(3)), size, none)
               : builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, size, step.read(3));
  }
  builder.CreateMemCpy(target, {}, step.address(1, !to_shared || !step->has("global")), {}, size);
  if (step->has("mbarrier::complete_tx::bytes"))
    change_barrier(step, step.address(3, true), none, none, builder.CreateNeg(size));
}

void convert_address(const PtxStep& step) {
  step.allow(manners() + "to");
  Builder& builder = step.builder;
  Value* address = step.read(1);
  if (step.names_shared())
    address = step->has("to")
                  ? builder.CreateAnd(address, 0xFFFFFFFF)
                  : builder.CreatePtrToInt(step.shared_pointer(address), builder.getInt64Ty());
  step.write(address);
}

void test_space(const PtxStep& step) {
  using cuport_abi::Space;
  step.allow("global local shared shared::cta shared::cluster");
  Builder& builder = step.builder;
  const Space wanted = step.names_shared()  ? Space::Shared
                       : step->has("local") ? Space::Private
                                            : Space::Global;
  Value* space = call(builder, "cuport_reference_space", builder.getInt32Ty(),
                      {builder.CreateIntToPtr(step.read(1), builder.getPtrTy()), self(builder)});
  step.write(builder.CreateICmpEQ(space, builder.getInt32(static_cast<unsigned>(wanted))));
}

} // namespace

bool run_memory_instruction(const PtxStep& step) {
  const std::string& name = step->name;
  if (ptx::is_among(name, "ld ldu st"))
    load_or_store(step);
  else if (ptx::is_among(name, "atom red"))
    atomic(step);
  else if (ptx::is_among(name, "fence membar nanosleep"))
    keep_order(step);
  else if (name == "mbarrier")
    memory_barrier(step);
  else if (name == "cp")
    copy(step);
  else if (name == "cvta")
    convert_address(step);
  else if (name == "isspacep")
    test_space(step);
  else if (name == "createpolicy")
    step.write(step.word(0));
  else
    return ptx::is_among(name, "prefetch discard applypriority griddepcontrol");
  return true;
}

} // namespace cuport::reference
