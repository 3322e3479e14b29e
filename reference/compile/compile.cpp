#include "reference/compile/compile.h"

#include "reference/compile/passes.h"

// LLVM's C interface, because its pass builder's header alone takes long to compile.
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/TargetParser/Host.h>

namespace cuport::reference {
namespace {

// The processor that the code is for.
class Processor {
public:
  explicit Processor(bool any) : triple_(llvm::sys::getProcessTriple()) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
    needs_fma_ = !any && features.lookup("fma");
    LLVMTargetRef target = nullptr;
    LLVMGetTargetFromTriple(triple_.c_str(), &target, nullptr);
    machine_.reset(LLVMCreateTargetMachine(
        target, triple_.c_str(), "generic", needs_fma_ ? "+fma,+popcnt" : "",
        LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault));
  }

  bool needs_fma() const { return needs_fma_; }

  void adopt(llvm::Module& code) const {
    code.setTargetTriple(triple_);
    const LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine_.get());
    LLVMSetModuleDataLayout(llvm::wrap(&code), layout);
    LLVMDisposeTargetData(layout);
  }

  void run_passes(llvm::Module& code, const char* passes) const {
    const LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    // One thread's code has little to gain, and vectors would change which operations are fused.
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMConsumeError(LLVMRunPasses(llvm::wrap(&code), passes, machine_.get(), options));
    LLVMDisposePassBuilderOptions(options);
  }

  std::string object_of(llvm::Module& code) const {
    LLVMMemoryBufferRef buffer = nullptr;
    char* message = nullptr;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine_.get(), llvm::wrap(&code), LLVMObjectFile,
                                            &message, &buffer)) {
      LLVMDisposeMessage(message);
      throw CompileError("LLVM cannot write objects for " + triple_);
    }
    std::string object(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return object;
  }

private:
  std::string triple_;
  bool needs_fma_ = false;
  std::unique_ptr<LLVMOpaqueTargetMachine, void (*)(LLVMTargetMachineRef)> machine_{
      nullptr, LLVMDisposeTargetMachine};
};

std::unique_ptr<llvm::Module> read_source(std::string_view bitcode, llvm::LLVMContext& context) {
  auto parsed = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "device code"), context);
  if (!parsed) {
    llvm::consumeError(parsed.takeError());
    throw CompileError("an object file is damaged, or was compiled by another release of cuport");
  }
  llvm::Module& code = **parsed;
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(code.globals()))
    if (variable.getName().starts_with("llvm.")) variable.eraseFromParent();
  for (llvm::NamedMDNode& notes : llvm::make_early_inc_range(code.named_metadata()))
    if (notes.getName().starts_with("nvvm")) notes.eraseFromParent();
  for (llvm::GlobalObject& object : code.global_objects()) object.setComdat(nullptr);
  return std::move(*parsed);
}

// The first definition of each name counts.
std::unique_ptr<llvm::Module> link_sources(const std::vector<std::string_view>& bitcode,
                                           llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> whole = read_source(bitcode.at(0), context);
  for (const std::string_view other : llvm::drop_begin(bitcode)) {
    std::unique_ptr<llvm::Module> part = read_source(other, context);
    for (llvm::Function& function : *part) function.removeFnAttr(kKernelAttribute);
    for (llvm::GlobalObject& object : part->global_objects())
      if (!object.isDeclaration() && object.hasExternalLinkage())
        object.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    if (llvm::Linker::linkModules(*whole, std::move(part)))
      throw CompileError("its device code cannot be linked with that of the other sources");
  }
  return whole;
}

Unit keep_only_kernels(llvm::Module& code) {
  Unit unit{code};
  for (llvm::GlobalValue& value : code.global_values())
    if (!value.isDeclaration() && !value.hasPrivateLinkage())
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(code.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (llvm::Function& function : code) {
    function.setCallingConv(llvm::CallingConv::C);
    for (const char* attribute : {"target-cpu", "target-features"})
      function.removeFnAttr(attribute);
    if (!function.hasFnAttribute(kKernelAttribute)) continue;
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    unit.kernels.push_back(
        {function.getFnAttribute(kKernelAttribute).getValueAsString().str(), &function});
  }
  return unit;
}

// Nothing in the code names them any more, and no name of theirs may hide one of libm's.
void keep_variables(const Unit& unit) {
  for (llvm::GlobalVariable& variable : unit.code.globals())
    if (!variable.isDeclaration()) variable.setName("device." + variable.getName());
  for (const Variable& variable : unit.variables) {
    variable.own->setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.own->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
}

void require_valid(const llvm::Module& code) {
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (llvm::verifyModule(code, &stream))
    throw CompileError("the reference made invalid code; please report this source: " + problem);
}

} // namespace

std::string compile(const std::vector<std::string_view>& bitcode, const ImageSettings& settings) {
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  const std::unique_ptr<llvm::Module> whole = link_sources(bitcode, context);
  llvm::Module& code = *whole;
  const Processor processor(settings.any_processor);
  processor.adopt(code);
  Unit unit = keep_only_kernels(code);
  number_classes(code);
  // Host code may copy a function's address from a variable that no kernel names.
  number_functions(code);
  processor.run_passes(code, "globaldce");

  // Before any optimisation, which would take C++ at its word.
  follow_cuda_arithmetic(code);
  poison_private_memory(code);
  replace_ptx(code);
  localize_tables(code);
  // Positions and shared memory are each kernel's own. Blocks must still be in the source's order.
  processor.run_passes(code, "function(sroa<preserve-cfg>)");
  inline_cooperation(unit);
  processor.run_passes(code, "globaldce,function(sroa<preserve-cfg>,sroa<preserve-cfg>,dce)");
  mark_meetings(unit);
  llvm::StripDebugInfo(code);
  place_variables(unit);
  refuse_what_is_left(unit);
  make_entries(unit);
  keep_variables(unit);
  processor.run_passes(code, "globaldce");
  pass_thread(unit);
  require_valid(code);

  processor.run_passes(code, "default<O2>");
  fuse_multiply_adds(code);
  if (settings.flush_denormals) flush_subnormal_floats(code);
  for (Kernel& kernel : unit.kernels)
    if (kernel.function) find_traits(kernel);
  instrument(code);
  define_image(unit, processor.needs_fma());
  require_valid(code);
  return processor.object_of(code);
}

} // namespace cuport::reference
