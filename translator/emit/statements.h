// Writes the parameters and statements of one function, and names its variables on the way.
#pragma once

#include "translator/emit/expressions.h"

namespace cuport::emit {

class StatementWriter {
public:
  StatementWriter(Namer& namer, TypeWriter& types, Names& names)
      : namer_(namer), types_(types), names_(names), expressions_(types, names) {}

  // Grants the name. The result is a whole declaration, without an initial value.
  std::string declarator(const ir::Variable* variable);
  std::string body(const ir::Block& block);

private:
  void statements(const ir::Block& block, std::size_t indent);
  void nested(const ir::Block& block, std::size_t indent);
  void statement(const ir::Stmt& stmt, std::size_t indent);
  void line(const std::string& code, std::size_t indent, const std::string& comment = "");
  std::string simple(const ir::Stmt& stmt);
  void branch(const ir::Stmt& stmt, std::size_t indent, const std::string& lead);
  void loop(const ir::Stmt& stmt, std::size_t indent);
  std::string loop_setup(const ir::Block& setup);

  Namer& namer_;
  TypeWriter& types_;
  Names& names_;
  ExpressionWriter expressions_;
  std::string text_;
};

} // namespace cuport::emit
