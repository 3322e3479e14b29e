// What a source offers to others and needs from them, when it is compiled with -rdc.
// Without that flag nothing is recorded, and what the source does not define is refused.
#pragma once

#include "translator/frontend/lower/unit/unit_context.h"
#include "translator/ir/unit.h"

namespace cuport::frontend {

// Whether another file may call it without having its definition.
bool is_exported(const clang::FunctionDecl* decl);

class Symbols {
public:
  // `prefix` is empty without -rdc.
  Symbols(UnitContext& unit, std::string prefix) : unit_(unit), prefix_(std::move(prefix)) {}

  bool is_relocatable() const { return !prefix_.empty(); }
  // Whether another file may hold the definition that this one lacks.
  bool may_import(const clang::NamedDecl* decl) const;
  // The symbol, made unique among all files if it is private to this one.
  std::string identity(const clang::NamedDecl* decl);

  void import_function(const clang::FunctionDecl* decl, ir::Function* declaration);
  void export_function(const clang::FunctionDecl* decl);
  void add_kernel(const clang::FunctionDecl* decl);
  // `decl` is the definition, if there is one. `variable` is null if that was refused.
  void add_variable(const clang::VarDecl* decl, ir::Variable* variable,
                    const Refusal* refusal = nullptr);
  void add_log(ir::Variable* log);

private:
  ir::Symbol symbol_for(const clang::NamedDecl* decl, ir::Binding binding);

  UnitContext& unit_;
  std::string prefix_;
  std::map<std::string, unsigned> local_names_;
};

} // namespace cuport::frontend
