// Pointers to functions, which OpenCL lacks.
//
// Such a pointer is a number made from the function's symbol. A call through one goes to a function
// that compares it with each function of that type whose address this source takes. Where the
// pointer is a constant, the driver's compiler folds all of that away.
#pragma once

#include "translator/frontend/lower/source_text.h"

namespace cuport::frontend {

class UnitLowering;

class FunctionPointers {
public:
  explicit FunctionPointers(UnitLowering& unit) : unit_(unit) {}

  ir::Expr address(const clang::FunctionDecl* decl);
  // Takes the pointer, then the arguments.
  ir::Function* dispatcher(const clang::FunctionProtoType* type, clang::SourceLocation call);

  // Gives the dispatchers their bodies, once every address has been taken.
  void finish();
  // Refuses a kernel that reaches a dispatcher which has no function to call, or may call itself.
  void check(ir::Function* kernel) const;

private:
  struct Family {
    std::vector<std::pair<ir::Expr, ir::Function*>> targets;
    ir::Function* dispatcher = nullptr;
    clang::SourceLocation first_call;
  };

  Family& family(clang::QualType type);

  UnitLowering& unit_;
  std::map<const clang::Type*, Family> families_;
};

} // namespace cuport::frontend
