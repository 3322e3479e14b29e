// What outlives a call: variables in device, constant and shared memory, and constant values.
#pragma once

#include "translator/frontend/lower/unit/function_pointers.h"

#include "module/module.h"

namespace cuport::frontend {

// The host can name it, so it belongs to the module.
bool is_module_variable(const clang::VarDecl* decl);

class Globals {
public:
  Globals(UnitContext& unit, Symbols& symbols, FunctionPointers& function_pointers)
      : unit_(unit), symbols_(symbols), function_pointers_(function_pointers) {}

  // The place of any variable that is not on the stack of the present function.
  ir::Expr place(const clang::VarDecl* decl);
  ir::Variable* shared_variable(const clang::VarDecl* decl);
  ir::Variable* module_variable(const clang::VarDecl* decl);
  // A function that a variable's initial value points to may use that variable before it is
  // refused. This throws the refusal if the kernel reaches such a use.
  void check_variables(ir::Function* kernel) const;

  // A value that Clang has computed.
  ir::Expr constant(const clang::APValue& value, clang::QualType type);
  // The same, under the name that the user gave it.
  ir::Expr named(const clang::NamedDecl* decl, ir::Expr value);
  ir::Expr named_macro(const std::string& name, ir::Expr value);

private:
  ir::Variable* table(const clang::VarDecl* decl);
  ir::Expr record_constant(const clang::APValue& value, clang::QualType type);
  ir::Expr pointer_constant(const clang::APValue& value, clang::QualType type);
  ir::Expr member_pointer_constant(const clang::APValue& value);
  void encode_initial_value(const clang::VarDecl* decl, module::Variable& variable);
  void encode(const clang::APValue& value, clang::QualType type, std::uint64_t offset,
              module::Variable& variable);
  void encode_record(const clang::APValue& value, clang::QualType type, std::uint64_t offset,
                     module::Variable& variable);
  void encode_pointer(const clang::APValue& value, std::uint64_t offset,
                      module::Variable& variable);

  UnitContext& unit_;
  Symbols& symbols_;
  FunctionPointers& function_pointers_;
  std::map<const clang::VarDecl*, ir::Variable*> variables_;
  std::map<const clang::VarDecl*, ir::Variable*> tables_;
  std::set<const clang::VarDecl*> pointed_to_; // By the initial value of a variable.
  std::map<const clang::VarDecl*, Refusal> refused_;
  std::map<const clang::Decl*, const ir::Constant*> constants_;
  std::multimap<std::string, const ir::Constant*> macros_;
};

} // namespace cuport::frontend
