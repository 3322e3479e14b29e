// What the lowerings of all functions in one source share, and the functions lowered so far.
#pragma once

#include "translator/frontend/lower/function_pointers.h"
#include "translator/frontend/lower/globals.h"
#include "translator/frontend/lower/names.h"
#include "translator/frontend/lower/symbols.h"
#include "translator/frontend/lower/types.h"
#include "translator/ir/build.h"
#include "translator/ir/unit.h"

#include <clang/AST/Mangle.h>

namespace cuport::frontend {

enum class Variant : std::uint8_t {
  Plain,
  // A constructor that returns the object, or a function that returns what its result refers to.
  // Values read better than addresses, and `max(a[i], 0)` then needs no tagged pointer.
  ByValue,
};

// The parameters are: where the result goes, the object, then those of the source.
struct Callee {
  ir::Function* function = nullptr; // Null if there is no such variant.
  bool takes_result = false;
  bool takes_object = false;
};

// Whether a reference parameter receives the value in place of the address.
bool takes_value(const clang::FunctionDecl* function, Variant variant, clang::QualType parameter);

class UnitLowering {
public:
  // `prefix` is for Symbols.
  UnitLowering(clang::ASTContext& context, ir::Unit& result, std::string prefix);

  Callee function(const clang::FunctionDecl* decl, Variant variant);
  // A call that stops the kernel with an error.
  ir::Expr trap();
  ir::Expr string(const clang::StringLiteral* literal);
  std::string symbol(const clang::NamedDecl* decl);
  std::string symbol(clang::QualType type);
  // A variable's alignment if that is beyond its type's own, or 0.
  std::uint64_t extra_alignment(const clang::VarDecl* decl);

  clang::ASTContext& context;
  ir::Unit& result;
  ir::Program& program;
  SourceText text;
  TypeLowering types;
  Symbols symbols;
  Globals globals;
  FunctionPointers function_pointers;
  ir::Variable* log = nullptr; // The buffer behind printf, once a function has asked for it.

private:
  Callee declaration(const clang::FunctionDecl* decl, Variant variant);

  struct Entry {
    bool in_progress = false;
    Callee callee;
    std::optional<Refusal> refusal;
  };

  std::unique_ptr<clang::MangleContext> mangler_;
  std::map<std::pair<const clang::FunctionDecl*, Variant>, Entry> functions_;
};

} // namespace cuport::frontend
