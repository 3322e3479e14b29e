// Decides which kernels can run, and gives those the form in which the runtime calls them.
#include "reference/compile/passes.h"
#include "support/shared_library.h"

#include <llvm/Demangle/Demangle.h>

#include <dlfcn.h>

namespace cuport::reference {
namespace {

// What Clang's own built-ins may turn into.
bool is_host_function(llvm::StringRef name) {
  if (llvm::is_contained({"memchr", "memcmp", "strcmp", "strlen"}, name)) return true;
  static const support::SharedLibrary kLibrary("libm.so.6", RTLD_LAZY);
  Dl_info owner;
  const void* address = kLibrary.find(name.str());
  // The search goes on into the C library.
  return address && dladdr(address, &owner) && llvm::StringRef(owner.dli_fname).contains("libm.");
}

std::string quoted(const llvm::Value& value) {
  return "'" + llvm::demangle(value.getName().str()) + "'";
}

std::string obstacle_in(llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  if (name.starts_with(kUnknownPtx)) return name.str();
  if (function.isVarArg())
    return "it calls " + quoted(function) + ", which has C's variable arguments";
  if (function.isDeclaration()) {
    const bool is_known = function.isIntrinsic()
                              ? !function.isTargetIntrinsic()
                              : name.starts_with("cuport_reference_") || is_host_function(name);
    return is_known ? "" : "it calls " + quoted(function) + ", which has no body for the CPU";
  }
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call && !call->getCalledFunction()) return "it calls a function through another type";
    if (calls(instruction, kConverge) && !function.hasFnAttribute(kKernelAttribute))
      return "the recursive function " + quoted(function) + " asks which lanes are active";
    for (const llvm::Value* operand : instruction.operand_values()) {
      const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
      if (variable && variable->getAddressSpace() == kSharedSpace)
        return "the recursive function " + quoted(function) + " names shared memory";
      if (variable && variable->isDeclaration())
        return "it uses " + quoted(*variable) + ", which is not defined";
    }
  }
  return "";
}

// Loads each argument from where the list of addresses says.
void make_entry(Kernel& kernel) {
  llvm::Function& body = *kernel.function;
  Builder builder(body.getContext());
  kernel.function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
      llvm::GlobalValue::ExternalLinkage, "run." + kernel.symbol, body.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(body.getContext(), "", kernel.function));
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : body.args()) {
    llvm::Value* address = load_field(builder, builder.getPtrTy(), kernel.function->getArg(0),
                                      parameter.getArgNo() * sizeof(void*));
    llvm::Type* type =
        parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    kernel.parameter_sizes.push_back(body.getDataLayout().getTypeAllocSize(type));
    arguments.push_back(parameter.hasByValAttr() ? address : builder.CreateLoad(type, address));
  }
  builder.CreateCall(&body, arguments)
      ->setAttributes(body.getAttributes().removeFnAttributes(body.getContext()));
  builder.CreateRetVoid();
  body.setLinkage(llvm::GlobalValue::InternalLinkage);
}

// The optimiser must leave the new parameter in its place, so no function is internal.
llvm::Function* with_thread_parameter(llvm::Function& old) {
  llvm::LLVMContext& context = old.getContext();
  std::vector<llvm::Type*> types(old.getFunctionType()->params());
  types.push_back(llvm::PointerType::getUnqual(context));
  auto* function = llvm::Function::Create(
      llvm::FunctionType::get(old.getReturnType(), types, false),
      old.hasLocalLinkage() ? llvm::GlobalValue::LinkOnceODRLinkage : old.getLinkage(),
      "device." + old.getName(), old.getParent());
  function->setVisibility(llvm::GlobalValue::HiddenVisibility);
  function->setAttributes(old.getAttributes().removeFnAttributes(context));
  function->setDoesNotThrow();
  function->addFnAttr(llvm::Attribute::NullPointerIsValid);
  // Device code is written for a compiler that inlines nearly everything.
  function->addFnAttr("function-inline-threshold", "1500");
  if (old.hasFnAttribute(kKernelAttribute)) function->addFnAttr(llvm::Attribute::AlwaysInline);
  function->splice(function->begin(), &old);
  for (llvm::Argument& parameter : old.args())
    parameter.replaceAllUsesWith(function->getArg(parameter.getArgNo()));
  return function;
}

} // namespace

void refuse_what_is_left(Unit& unit) {
  for (Kernel& kernel : unit.kernels) {
    Functions functions = reached_from(*kernel.function);
    functions.insert(kernel.function);
    for (llvm::Function* function : functions)
      if (kernel.refusal.empty()) kernel.refusal = obstacle_in(*function);
    if (kernel.refusal.empty()) continue;
    kernel.function->setLinkage(llvm::GlobalValue::InternalLinkage);
    kernel.function = nullptr;
  }
}

void make_entries(Unit& unit) {
  for (Kernel& kernel : unit.kernels)
    if (kernel.function) make_entry(kernel);
}

void pass_thread(Unit& unit) {
  std::vector<llvm::Function*> defined;
  for (llvm::Function& function : unit.code)
    if (!function.isDeclaration()) defined.push_back(&function);
  llvm::DenseMap<llvm::Function*, llvm::Function*> successors;
  for (llvm::Function* old : defined) successors[old] = with_thread_parameter(*old);

  for (llvm::Function* old : defined) {
    llvm::Function& function = *successors[old];
    for (llvm::Instruction* instruction : instructions_of(function)) {
      if (calls(*instruction, kSelf)) {
        replace(*instruction, thread_of(function));
      } else if (llvm::Function* callee = successors.lookup(callee_of(*instruction))) {
        auto& before = llvm::cast<llvm::CallBase>(*instruction);
        std::vector<llvm::Value*> arguments(before.arg_begin(), before.arg_end());
        arguments.push_back(thread_of(function));
        llvm::CallInst* after = Builder(&before).CreateCall(callee, arguments);
        after->setAttributes(before.getAttributes().removeFnAttributes(before.getContext()));
        replace(before, after);
      }
    }
  }
  for (Kernel& kernel : unit.kernels) kernel.function = successors.lookup(kernel.function);
  for (llvm::Function* old : defined) old->eraseFromParent();
}

} // namespace cuport::reference
