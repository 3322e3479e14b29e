#include "translator/emit/statements.h"

#include "translator/emit/text.h"
#include "translator/ir/walk.h"

#include <algorithm>
#include <utility>

namespace cuport::emit {
namespace {

using ir::Stmt;
using ir::StmtKind;

constexpr std::size_t kIndent = 2;

// Whether the head of a `for` can hold these statements.
bool fits_in_head(const ir::Block& setup) {
  return std::ranges::all_of(setup, [&](const Stmt& stmt) {
    if (stmt.kind != setup[0].kind) return false;
    if (!stmt.is(StmtKind::Declare)) return stmt.is(StmtKind::Evaluate);
    const ir::Variable& first = *setup[0].variable;
    return setup.size() == 1 ||
           (stmt.variable->type == first.type && first.type->is_arithmetic() &&
            stmt.variable->is_const == first.is_const && !stmt.variable->is_volatile);
  });
}

} // namespace

std::string StatementWriter::declarator(const ir::Variable* variable) {
  if (variable->storage != ir::Storage::Table) names_[variable] = namer_.local(variable->name);
  std::string prefix = variable->storage == ir::Storage::Shared ? "__local " : "";
  if (variable->is_const)
    prefix += variable->storage == ir::Storage::Table ? "__constant " : "const ";
  if (variable->is_volatile) prefix += "volatile ";
  if (variable->is_restrict && variable->type->is_pointer() && !variable->type->is_tagged())
    prefix += "restrict ";
  std::vector<std::string> extents;
  for (const ir::Expr& extent : variable->extents) extents.push_back(expressions_.whole(extent));
  std::string text = types_.declaration(variable->type, names_.at(variable), prefix, extents);
  if (variable->alignment != 0)
    text += " __attribute__((aligned(" + std::to_string(variable->alignment) + ")))";
  return text;
}

std::string StatementWriter::body(const ir::Block& block) {
  ir::visit_statements(block, [&](const Stmt& stmt) {
    if (stmt.is(StmtKind::Label)) names_[stmt.variable] = namer_.local(stmt.variable->name);
  });
  statements(block, kIndent);
  return std::exchange(text_, {});
}

void StatementWriter::statements(const ir::Block& block, std::size_t indent) {
  for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
    if (stmt->starts_paragraph && stmt != block.begin()) text_ += "\n";
    if (!stmt->is(StmtKind::Case) && !stmt->is(StmtKind::Label)) {
      statement(*stmt, indent);
      continue;
    }
    // In C, a label needs a statement after it, and a declaration is none.
    const auto next = std::find_if(stmt + 1, block.end(),
                                   [](const Stmt& each) { return !each.is(StmtKind::Comment); });
    const std::string end = next == block.end() || next->is(StmtKind::Declare) ? ":;" : ":";
    const std::string label = stmt->is(StmtKind::Label) ? names_.at(stmt->variable)
                              : stmt->expr              ? "case " + expressions_.whole(stmt->expr)
                                                        : "default";
    line(label + end, indent - kIndent);
  }
}

void StatementWriter::nested(const ir::Block& block, std::size_t indent) {
  namer_.open_scope();
  statements(block, indent + kIndent);
  namer_.close_scope();
}

void StatementWriter::line(const std::string& code, std::size_t indent,
                           const std::string& comment) {
  text_ += laid_out(code, indent);
  if (!comment.empty()) text_.insert(text_.size() - 1, " " + line_comment(comment));
}

void StatementWriter::statement(const Stmt& stmt, std::size_t indent) {
  if (stmt.is(StmtKind::Comment)) {
    text_.append(indent, ' ').append(line_comment(stmt.comment)).append("\n");
  } else if (stmt.is(StmtKind::If)) {
    branch(stmt, indent, "");
  } else if (stmt.is_loop()) {
    loop(stmt, indent);
  } else if (stmt.is(StmtKind::Scope) || stmt.is(StmtKind::Switch)) {
    line(stmt.expr ? "switch (" + expressions_.whole(stmt.expr) + ") {" : "{", indent);
    nested(stmt.body, indent);
    line("}", indent);
  } else {
    line(simple(stmt) + ";", indent, stmt.comment);
  }
}

std::string StatementWriter::simple(const Stmt& stmt) {
  switch (stmt.kind) {
  case StmtKind::Declare: {
    const std::string declared = declarator(stmt.variable);
    return stmt.expr ? declared + " = " + expressions_.initializer(stmt.expr) : declared;
  }
  case StmtKind::Goto: return "goto " + names_.at(stmt.variable);
  case StmtKind::Break: return "break";
  case StmtKind::Continue: return "continue";
  case StmtKind::Return: return stmt.expr ? "return " + expressions_.whole(stmt.expr) : "return";
  default: return expressions_.whole(stmt.expr);
  }
}

void StatementWriter::branch(const Stmt& stmt, std::size_t indent, const std::string& lead) {
  const std::string head = lead + "if (" + expressions_.whole(stmt.expr) + ")";
  if (lead.empty() && stmt.otherwise.empty() && stmt.body.size() == 1 &&
      (stmt.body[0].is_jump() || stmt.body[0].is(StmtKind::Evaluate))) {
    const std::string short_form = head + " " + simple(stmt.body[0]) + ";";
    if (std::ranges::count(laid_out(short_form, indent), '\n') == 1)
      return line(short_form, indent, stmt.body[0].comment);
  }
  line(head + " {", indent);
  nested(stmt.body, indent);
  if (stmt.otherwise.size() == 1 && stmt.otherwise[0].is(StmtKind::If))
    return branch(stmt.otherwise[0], indent, "} else ");
  if (!stmt.otherwise.empty()) {
    line("} else {", indent);
    nested(stmt.otherwise, indent);
  }
  line("}", indent);
}

std::string StatementWriter::loop_setup(const ir::Block& setup) {
  std::string text;
  for (const Stmt& stmt : setup) {
    std::string part = simple(stmt);
    if (!text.empty() && stmt.is(StmtKind::Declare)) {
      const std::string type = ir::scalar_name(stmt.variable->type) + " ";
      part.erase(0, part.find(type) + type.size());
    }
    text += (text.empty() ? "" : ", ") + part;
  }
  return text;
}

void StatementWriter::loop(const Stmt& stmt, std::size_t indent) {
  namer_.open_scope();
  const bool needs_scope = !fits_in_head(stmt.setup);
  if (needs_scope) {
    line("{", indent);
    statements(stmt.setup, indent += kIndent);
  }
  if (stmt.unroll)
    line(*stmt.unroll == 0 ? "#pragma unroll" : "#pragma unroll " + std::to_string(*stmt.unroll),
         indent);
  const std::string setup = needs_scope ? "" : loop_setup(stmt.setup);
  const std::string test = expressions_.whole(stmt.expr);
  const std::string step = expressions_.whole(stmt.step);
  if (stmt.is(StmtKind::For))
    line("for (" + setup + (test.empty() ? ";" : "; ") + test + (step.empty() ? ";" : "; ") + step +
             ") {",
         indent);
  else
    line(stmt.is(StmtKind::While) ? "while (" + test + ") {" : "do {", indent);
  nested(stmt.body, indent);
  line(stmt.is(StmtKind::DoWhile) ? "} while (" + test + ");" : "}", indent);
  if (needs_scope) line("}", indent - kIndent);
  namer_.close_scope();
}

} // namespace cuport::emit
