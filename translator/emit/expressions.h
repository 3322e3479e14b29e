// Spells expressions, with the parentheses that C needs and the few that readers do.
#pragma once

#include "translator/emit/types.h"
#include "translator/ir/program.h"

namespace cuport::emit {

// The names granted to functions, variables and constants, by their address.
using Names = std::map<const void*, std::string>;

class ExpressionWriter {
public:
  ExpressionWriter(TypeWriter& types, const Names& names) : types_(types), names_(names) {}

  std::string whole(const ir::Expr& expr) { return at_least(expr, 0); }
  // Safe to put anywhere, as the text of a macro must be.
  std::string closed(const ir::Expr& expr);
  // In a declaration, where braces need no type before them.
  std::string initializer(const ir::Expr& expr);

private:
  std::string at_least(const ir::Expr& expr, int precedence);
  std::string bare(const ir::Expr& expr);
  std::string subscripted(const ir::Expr& pointer);
  std::string member(const ir::Expr& expr);
  std::string prefixed(const std::string& sign, const ir::Expr& operand);
  std::string binary(const ir::Expr& expr);
  std::string arguments(const ir::Expr& expr);
  std::string builtin(const ir::Expr& expr);
  std::string vector(const ir::Expr& expr);

  TypeWriter& types_;
  const Names& names_;
};

} // namespace cuport::emit
