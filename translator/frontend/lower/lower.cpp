#include "translator/frontend/lower/lower.h"

#include "module/short_name.h"
#include "translator/frontend/lower/function/function_lowering.h"
#include "translator/frontend/lower/unit/host_launches.h"
#include "translator/frontend/lower/unit/nvcc_layout.h"
#include "translator/frontend/parse_device.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>

namespace cuport::frontend {
namespace {

// Finds the definitions of kernels, device functions and device variables, instantiations included.
class Collector {
public:
  void add(const clang::Decl* decl) {
    if (decl == nullptr || !seen_.insert(decl).second) return;
    if (const auto* function = dyn_cast<clang::FunctionDecl>(decl)) {
      if (function->isDependentContext() || !function->doesThisDeclarationHaveABody()) return;
      (function->hasAttr<clang::CUDAGlobalAttr>() ? kernels : others).push_back(function);
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(decl)) {
      if (is_module_variable(variable) && !variable->isTemplated() &&
          variable->isThisDeclarationADefinition() == clang::VarDecl::Definition)
        variables.push_back(variable);
    } else if (const auto* functions = dyn_cast<clang::FunctionTemplateDecl>(decl)) {
      for (const auto* instance : functions->specializations()) add(instance->getDefinition());
    } else if (const auto* family = dyn_cast<clang::VarTemplateDecl>(decl)) {
      for (const auto* instance : family->specializations()) add(instance->getDefinition());
    } else if (const auto* classes = dyn_cast<clang::ClassTemplateDecl>(decl)) {
      for (const auto* instance : classes->specializations()) add(instance);
    } else if (const auto* ally = dyn_cast<clang::FriendDecl>(decl)) {
      add(ally->getFriendDecl());
    } else if (const auto* scope = dyn_cast<clang::DeclContext>(decl)) {
      const auto* record = dyn_cast<clang::CXXRecordDecl>(decl);
      if (record != nullptr && record->isCompleteDefinition() && !record->isDependentContext())
        records.push_back(record);
      for (const clang::Decl* member : scope->decls()) add(member);
    }
  }

  std::vector<const clang::FunctionDecl*> kernels;
  std::vector<const clang::FunctionDecl*> others;
  std::vector<const clang::VarDecl*> variables;
  std::vector<const clang::CXXRecordDecl*> records;

private:
  llvm::DenseSet<const clang::Decl*> seen_;
};

// Holds the functions lowered so far.
class SourceLowering final : public UnitLowering {
public:
  using UnitLowering::UnitLowering;
  Callee function(const clang::FunctionDecl* decl, Variant variant) override;

private:
  Callee declaration(const clang::FunctionDecl* decl, Variant variant);
  void abandon(ir::Function& unfinished, const Refusal& refusal);

  struct Entry {
    FunctionLowering* in_progress = nullptr;
    Callee callee;
    std::optional<Refusal> refusal;
  };

  std::map<std::pair<const clang::FunctionDecl*, Variant>, Entry> functions_;
};

Callee SourceLowering::function(const clang::FunctionDecl* decl, Variant variant) {
  // What a lambda converts to has no body of its own. It is the lambda, which needs no object.
  if (const auto* method = dyn_cast<clang::CXXMethodDecl>(decl);
      method && method->isLambdaStaticInvoker()) {
    decl = method->getParent()->getLambdaCallOperator();
    void* position = nullptr;
    if (const auto* arguments = method->getTemplateSpecializationArgs())
      decl =
          decl->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), position);
  }
  const clang::FunctionDecl* definition = nullptr;
  if (!decl->hasBody(definition)) return declaration(decl, variant);
  const auto [found, is_new] = functions_.try_emplace({definition, variant});
  Entry& entry = found->second;
  // A variant by value may turn out not to exist.
  if (entry.in_progress != nullptr)
    return variant == Variant::Plain ? entry.in_progress->called_by_itself() : Callee();
  if (is_new) {
    FunctionLowering lowering(*this, definition, variant);
    entry.in_progress = &lowering;
    try {
      entry.callee = blaming(text, definition->getLocation(), [&] { return lowering.lower(); });
    } catch (const Refusal& refusal) {
      entry.refusal = refusal;
      if (ir::Function* unfinished = lowering.called_by_itself().function)
        abandon(*unfinished, refusal);
    }
    entry.in_progress = nullptr;
  }
  if (entry.refusal) throw *entry.refusal;
  return entry.callee;
}

// The functions on a cycle with it have been finished, and call it. This file's kernels are refused
// if they reach it, and those of other files stop there.
void SourceLowering::abandon(ir::Function& unfinished, const Refusal& refusal) {
  function_pointers.refuse_calls(&unfinished, refusal);
  if (unfinished.result == nullptr) return;
  unfinished.body = ir::list(ir::evaluate(trap()));
  if (!unfinished.result->is(ir::TypeKind::Void))
    unfinished.body.emplace_back(ir::StmtKind::Return, ir::zero(unfinished.result));
}

Callee SourceLowering::declaration(const clang::FunctionDecl* decl, Variant variant) {
  if (!symbols.may_import(decl))
    refuse({}, "undefined",
           "'" + source_name(decl) +
               "' has no device code in this file; define it as a __device__ function here or in a "
               "header, or in another file with -rdc=true for both");
  if (variant != Variant::Plain) return {};
  Callee& callee = functions_[{decl->getCanonicalDecl(), variant}].callee;
  if (callee.function == nullptr) {
    callee = FunctionLowering(*this, decl, variant).declare();
    symbols.import_function(decl, callee.function);
  }
  return callee;
}

std::uint32_t launch_bound(const clang::Expr* bound, const clang::ASTContext& context) {
  if (bound == nullptr) return 0;
  const auto value = bound->getIntegerConstantExpr(context);
  return value && value->isStrictlyPositive() ? value->getLimitedValue(UINT32_MAX) : 0;
}

ir::Kernel lower_kernel(UnitLowering& unit, const clang::FunctionDecl* decl) {
  ir::Kernel kernel;
  module::Kernel& description = kernel.description;
  const clang::PresumedLoc place = unit.text.presumed(decl->getLocation());
  description.symbol = unit.symbol(decl);
  description.source_name = module::short_kernel_name(source_name(decl));
  description.entry = plain_name(decl);
  description.file = place.getFilename();
  description.line = place.getLine();
  if (const auto* bounds = decl->getAttr<clang::CUDALaunchBoundsAttr>()) {
    description.max_threads_per_block = launch_bound(bounds->getMaxThreads(), unit.context);
    description.min_blocks_per_processor = launch_bound(bounds->getMinBlocks(), unit.context);
  }
  unit.symbols.add_kernel(decl);
  try {
    blaming(unit.text, decl->getLocation(), [&] {
      if (const auto note = annotation_of(decl); note && note->kind == "unsupported")
        refuse({}, "unsupported", note->text);
      description.nvcc_layouts = nvcc_layouts(decl);
      ir::Function* function = unit.function(decl, Variant::Plain).function;
      unit.globals.check_variables(function);
      kernel.function = function;
    });
  } catch (const Refusal& refusal) {
    kernel.problem = unit.text.problem(refusal);
  }
  return kernel;
}

DeviceSymbols lower_unit(clang::ASTContext& context, const SourceOptions& source,
                         ir::Unit& result) {
  Collector found;
  found.add(context.getTranslationUnitDecl());
  SourceLowering unit(context, result, private_prefix(source));
  for (const clang::VarDecl* variable : found.variables) {
    try {
      blaming(unit.text, variable->getLocation(), [&] { unit.globals.module_variable(variable); });
    } catch (const Refusal& refusal) {
      // Each kernel that uses the variable meets the same refusal, and reports it.
      unit.symbols.add_variable(variable, nullptr, &refusal);
    }
  }
  HostLaunches launches = foresee_launches(found.others, context);
  for (const clang::FunctionDecl* kernel : found.kernels) {
    result.kernels.push_back(lower_kernel(unit, kernel));
    result.kernels.back().description.launches = launches[kernel->getCanonicalDecl()];
  }
  for (const clang::FunctionDecl* function : found.others)
    if (source.relocatable && is_exported(function)) unit.symbols.export_function(function);
  for (const clang::CXXRecordDecl* record : found.records) unit.virtual_calls.add_class(record);
  unit.virtual_calls.finish();
  result.stack_overflow = unit.library_function("__cuport_stack_overflow");
  unit.function_pointers.finish();

  DeviceSymbols symbols;
  for (const clang::NamedDecl* decl : found.kernels) symbols.emplace_back(decl, unit.symbol(decl));
  for (const clang::NamedDecl* decl : found.variables)
    symbols.emplace_back(decl, unit.symbol(decl));
  return symbols;
}

} // namespace

bool lower(const SourceOptions& source, ir::Unit& unit, const DeviceObserver& observer) {
  return parse_device(source, observer, [&](clang::ASTContext& context) {
    return lower_unit(context, source, unit);
  });
}

} // namespace cuport::frontend
