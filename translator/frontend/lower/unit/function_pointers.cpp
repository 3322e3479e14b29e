#include "translator/frontend/lower/unit/function_pointers.h"

#include "module/kernel_number.h"
#include "translator/ir/walk.h"

#include <llvm/Support/xxhash.h>

namespace cuport::frontend {

ir::Dispatch& FunctionPointers::dispatch_named(const std::string& name) {
  return dispatches_.try_emplace(name, ir::Dispatch{name}).first->second;
}

ir::Dispatch& FunctionPointers::dispatch_for(clang::QualType type) {
  return dispatch_named(
      unit_.symbol(unit_.context.getFunctionTypeWithExceptionSpec(type, clang::EST_None)));
}

void FunctionPointers::refuse_calls(const ir::Function* function, const Refusal& refusal) {
  problems_.emplace(function, unit_.text.problem(refusal));
}

ir::Expr FunctionPointers::kernel_address(const clang::FunctionDecl* decl) {
  const ir::Constant*& constant = kernels_[decl->getCanonicalDecl()];
  if (constant != nullptr) return ir::named(constant);
  const std::string symbol = unit_.symbol(decl);
  const auto number = static_cast<std::int64_t>(
      module::kernel_number(symbol, decl->isExternallyVisible() ? "" : unit_.main_file()));
  constant = unit_.program.add(ir::Constant{.name = plain_name(decl) + "_address",
                                            .value = ir::integer(number, ir::uint_type(64))});
  return ir::named(constant);
}

// A built-in has no body, so a pointer to one leads to a function that calls it.
ir::Function* FunctionPointers::function_around(const clang::FunctionDecl* builtin) {
  ir::Function*& wrapper = wrappers_[builtin->getCanonicalDecl()];
  if (wrapper != nullptr) return wrapper;
  const auto note = annotation_of(builtin);
  auto meaning = note ? ir::declared_builtin(note->kind, note->text) : std::nullopt;
  if (!meaning)
    refuse({}, "function-pointer",
           "the address of '" + source_name(builtin) +
               "' cannot be taken in device code; call it from a function of your own");
  ir::Function function{.name = plain_name(builtin),
                        .result = unit_.types.of(builtin->getReturnType()),
                        .is_library = true};
  std::vector<ir::Expr> arguments;
  for (const clang::ParmVarDecl* parameter : builtin->parameters()) {
    function.parameters.push_back(
        unit_.program.add_local("argument", unit_.types.of(parameter->getType())));
    arguments.push_back(ir::var(function.parameters.back()));
  }
  function.body.emplace_back(
      builtin->getReturnType()->isVoidType() ? ir::StmtKind::Evaluate : ir::StmtKind::Return,
      ir::Expr(ir::ExprKind::Builtin, function.result, std::move(*meaning), std::move(arguments)));
  return wrapper = unit_.program.add(std::move(function));
}

ir::Expr FunctionPointers::address(const clang::FunctionDecl* decl) {
  if (decl->hasAttr<clang::CUDAGlobalAttr>()) return kernel_address(decl);
  ir::Function* function =
      annotation_of(decl) ? function_around(decl) : unit_.function(decl, Variant::Plain).function;
  const ir::Constant*& number = numbers_[function];
  if (number != nullptr) return ir::named(number);
  const auto hash = static_cast<std::int64_t>(llvm::xxh3_64bits(symbols_.identity(decl)) | 1);
  number = unit_.program.add(ir::Constant{.name = function->name + "_address",
                                          .value = ir::integer(hash, ir::uint_type(64)),
                                          .is_function_number = true});
  dispatch_for(decl->getType()).targets.push_back({ir::named(number), function});
  return ir::named(number);
}

ir::Function* FunctionPointers::dispatcher(const clang::FunctionProtoType* type,
                                           clang::SourceLocation call) {
  if (type->isVariadic() || is_passed_by_address(type->getReturnType()) ||
      llvm::any_of(type->getParamTypes(), is_passed_by_address))
    refuse({}, "function-pointer",
           "a function that is called through a pointer cannot pass this class by value; pass a "
           "reference");
  ir::Dispatch& own = dispatch_for({type, 0});
  if (own.dispatcher != nullptr) return own.dispatcher;
  ir::Function function{.name = "call_through_pointer",
                        .result = unit_.types.of(type->getReturnType())};
  function.parameters.push_back(unit_.program.add_local("function", ir::uint_type(64)));
  for (const clang::QualType parameter : type->getParamTypes())
    function.parameters.push_back(unit_.program.add_local("argument", unit_.types.of(parameter)));
  own.first_call = unit_.text.place(call);
  own.trap = unit_.trap();
  return own.dispatcher = unit_.program.add(std::move(function));
}

void FunctionPointers::finish() {
  for (const auto& [type, own] : dispatches_) {
    if (symbols_.is_relocatable()) unit_.result.dispatches.push_back(own);
    if (symbols_.is_relocatable() || own.dispatcher == nullptr) continue;
    ir::complete_dispatcher(own);
    if (const auto problem = ir::check_dispatcher(own)) problems_.emplace(own.dispatcher, *problem);
  }
  for (ir::Kernel& kernel : unit_.result.kernels) {
    if (kernel.problem || problems_.empty()) continue;
    for (const ir::Function* reached : ir::call_tree(kernel.function))
      if (const auto found = problems_.find(reached); found != problems_.end())
        kernel.problem = found->second;
  }
}

} // namespace cuport::frontend
