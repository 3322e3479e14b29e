// Pointers to functions, as ir/dispatch.h has them. A function's number is made from its symbol.
#pragma once

#include "translator/frontend/lower/unit/symbols.h"
#include "translator/ir/dispatch.h"

namespace cuport::frontend {

class FunctionPointers {
public:
  FunctionPointers(UnitContext& unit, Symbols& symbols) : unit_(unit), symbols_(symbols) {}

  ir::Expr address(const clang::FunctionDecl* decl);
  // Takes the pointer, then the arguments.
  ir::Function* dispatcher(const clang::FunctionProtoType* type, clang::SourceLocation call);

  ir::Dispatch& dispatch_named(const std::string& name);
  // For a function that has callers already. It costs the kernels that reach it.
  void refuse_calls(const ir::Function* function, const Refusal& refusal);

  // Once every address has been taken. Under -rdc the dispatchers are left to the link.
  void finish();

private:
  ir::Expr kernel_address(const clang::FunctionDecl* decl);
  ir::Function* function_around(const clang::FunctionDecl* builtin);
  ir::Dispatch& dispatch_for(clang::QualType type);

  UnitContext& unit_;
  Symbols& symbols_;
  std::map<std::string, ir::Dispatch> dispatches_;
  std::map<const ir::Function*, const ir::Constant*> numbers_;
  std::map<const clang::FunctionDecl*, const ir::Constant*> kernels_;
  std::map<const clang::FunctionDecl*, ir::Function*> wrappers_;
  std::map<const ir::Function*, Problem> problems_;
};

} // namespace cuport::frontend
