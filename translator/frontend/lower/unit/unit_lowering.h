// What the lowerings of all functions in one source share.
#pragma once

#include "translator/frontend/lower/unit/globals.h"
#include "translator/frontend/lower/unit/virtual_calls.h"

namespace cuport::frontend {

class UnitLowering : public UnitContext {
public:
  // `prefix` is for Symbols.
  UnitLowering(clang::ASTContext& context, ir::Unit& result, std::string prefix)
      : UnitContext(context, result), symbols(*this, std::move(prefix)),
        function_pointers(*this, symbols), virtual_calls(*this, symbols, function_pointers),
        globals(*this, symbols, function_pointers) {}

  Symbols symbols;
  FunctionPointers function_pointers;
  VirtualCalls virtual_calls;
  Globals globals;
  ir::Variable* log = nullptr;   // The buffer behind printf, once a function has asked for it.
  ir::Variable* carry = nullptr; // The flag of inline PTX, likewise.
};

} // namespace cuport::frontend
