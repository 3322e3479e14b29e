// What every part of the lowering of one source may use: its text, types, names and functions.
#pragma once

#include "translator/frontend/lower/unit/names.h"
#include "translator/frontend/lower/unit/types.h"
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

class UnitContext {
public:
  UnitContext(clang::ASTContext& context, ir::Unit& result);
  virtual ~UnitContext() = default;

  // Lowers it on first use.
  virtual Callee function(const clang::FunctionDecl* decl, Variant variant) = 0;
  // One of cuport's headers, with a body.
  const clang::FunctionDecl* library_declaration(llvm::StringRef name) const;
  ir::Function* library_function(const char* name);
  std::string main_file() const;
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

private:
  std::unique_ptr<clang::MangleContext> mangler_;
};

// Runs `lower`, and gives `location` to a refusal that has no better place. Whatever else is thrown
// becomes a refusal too, so that it costs only the kernels that reach this place.
template <class Lower>
auto blaming(const SourceText& text, clang::SourceLocation location, const Lower& lower) {
  try {
    return lower();
  } catch (Refusal& refusal) {
    text.blame(refusal, location);
    throw;
  } catch (const std::exception& error) {
    refuse(location, "internal", internal_failure(error));
  }
}

} // namespace cuport::frontend
