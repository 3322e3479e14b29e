#include "translator/frontend/lower/function_pointers.h"

#include "translator/frontend/lower/function_lowering.h"
#include "translator/ir/walk.h"

#include <llvm/Support/xxhash.h>

namespace cuport::frontend {

FunctionPointers::Family& FunctionPointers::family(clang::QualType type) {
  const clang::QualType plain =
      unit_.context.getFunctionTypeWithExceptionSpec(type, clang::EST_None);
  return families_[plain.getCanonicalType().getTypePtr()];
}

ir::Expr FunctionPointers::address(const clang::FunctionDecl* decl) {
  if (annotation_of(decl) || decl->hasAttr<clang::CUDAGlobalAttr>())
    refuse({}, "function-pointer",
           "the address of '" + source_name(decl) +
               "' cannot be taken in device code; call it from a function of your own");
  ir::Function* function = unit_.function(decl, Variant::Plain).function;
  auto& targets = family(decl->getType()).targets;
  for (const auto& [number, known] : targets)
    if (known == function) return number;
  const auto hash = static_cast<std::int64_t>(llvm::xxh3_64bits(unit_.symbol(decl)) | 1);
  const ir::Constant* number = unit_.program.add(
      ir::Constant{function->name + "_address", ir::integer(hash, ir::uint_type(64))});
  return targets.emplace_back(ir::named(number), function).first;
}

ir::Function* FunctionPointers::dispatcher(const clang::FunctionProtoType* type,
                                           clang::SourceLocation call) {
  if (type->isVariadic() || is_passed_by_address(type->getReturnType()) ||
      llvm::any_of(type->getParamTypes(), is_passed_by_address))
    refuse({}, "function-pointer",
           "a function that is called through a pointer cannot pass this class by value; pass a "
           "reference");
  Family& own = family({type, 0});
  if (own.dispatcher != nullptr) return own.dispatcher;
  ir::Function function{.name = "call_through_pointer",
                        .result = unit_.types.of(type->getReturnType())};
  function.parameters.push_back(unit_.program.add_local("function", ir::uint_type(64)));
  for (const clang::QualType parameter : type->getParamTypes())
    function.parameters.push_back(unit_.program.add_local("argument", unit_.types.of(parameter)));
  own.first_call = call;
  return own.dispatcher = unit_.program.add(std::move(function));
}

void FunctionPointers::finish() {
  for (auto& [type, own] : families_) {
    if (own.dispatcher == nullptr) continue;
    std::vector<ir::Expr> arguments;
    for (ir::Variable* parameter : llvm::drop_begin(own.dispatcher->parameters))
      arguments.push_back(ir::var(parameter));
    for (const auto& [number, function] : own.targets) {
      ir::Expr result = ir::call(function, arguments);
      ir::Block arm;
      if (result.type->is(ir::TypeKind::Void))
        arm.push_back(ir::evaluate(std::exchange(result, {})));
      arm.emplace_back(ir::StmtKind::Return, std::move(result));
      ir::Expr matches = ir::binary(ir::Op::Equal, ir::var(own.dispatcher->parameters[0]), number);
      own.dispatcher->body.push_back(ir::when(std::move(matches), std::move(arm)));
    }
    // A null pointer, or one from another source file, must not call some other function.
    own.dispatcher->body.push_back(ir::evaluate(unit_.trap()));
    if (!own.dispatcher->result->is(ir::TypeKind::Void))
      own.dispatcher->body.emplace_back(ir::StmtKind::Return, ir::zero(own.dispatcher->result));
  }
}

void FunctionPointers::check(ir::Function* kernel) const {
  const std::vector<ir::Function*> reached = ir::call_tree(kernel);
  for (const auto& entry : families_) {
    const Family& own = entry.second;
    if (!llvm::is_contained(reached, own.dispatcher)) continue;
    if (own.targets.empty())
      refuse(own.first_call, "function-pointer",
             "no device code in this file takes the address of a function of this type; take it "
             "here, or pass a functor");
    if (ir::reaches(own.dispatcher,
                    [&](const ir::Expr& expr) { return expr.function == own.dispatcher; }))
      refuse(own.first_call, "recursion",
             "a function that is called through this pointer may call itself, which OpenCL "
             "forbids; pass a functor or a template argument");
  }
}

} // namespace cuport::frontend
