#include "translator/passes/ptx/matrix_units.h"

#include "translator/ir/build.h"
#include "translator/ir/walk.h"
#include "translator/ptx/matrix_units.h"

namespace cuport::passes {
namespace {

using namespace ir;

constexpr std::pair<unsigned, const char*> kMatrixProcessors[] = {
    {ptx::kCdna2, "gfx90a"}, {ptx::kCdna3, "gfx94"}, {ptx::kRdna3, "gfx11"}};

// The kinds of unit that a statement is for, if it is such a one.
std::optional<unsigned> units_of(const Stmt& stmt) {
  std::optional<unsigned> kinds;
  if (stmt.is(StmtKind::Evaluate))
    visit(stmt, [&](const Expr& expr) {
      if (expr.is(BuiltinId::MatrixUnits)) kinds = expr[0].value.value_or(0);
    });
  return kinds;
}

// Makes a choice of the loop and the statements for the units, which end `out`. Returns their
// kinds.
unsigned choose_at_run_time(Stmt loop, Block& out) {
  const unsigned kinds = units_of(out.back()).value_or(0);
  Block on_units;
  for (; !out.empty() && units_of(out.back()); out.pop_back()) {
    on_units.insert(on_units.begin(), std::move(out.back()));
  }
  rewrite(on_units, [](Expr& expr) {
    if (expr.is(BuiltinId::MatrixUnits)) expr.as<Builtin>().id = BuiltinId::Other;
  });
  out.push_back(when(builtin("can_use_matrix_units", bool_type(), list(integer(kinds))),
                     std::move(on_units), list(std::move(loop))));
  return kinds;
}

} // namespace

std::vector<std::string> choose_matrix_units(Function* kernel, bool may_use) {
  unsigned common = ~0U;
  bool uses_units = false;
  for (Function* function : call_tree(kernel)) {
    if (may_use)
      rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
        if (!stmt.is_loop() || out.empty() || !units_of(out.back()))
          return out.push_back(std::move(stmt));
        common &= choose_at_run_time(std::move(stmt), out);
        uses_units = true;
      });
    rewrite_statements(function->body, [&](Stmt stmt, Block& out) {
      if (units_of(stmt))
        common = 0;
      else
        out.push_back(std::move(stmt));
    });
  }
  std::vector<std::string> processors;
  for (const auto& [kind, name] : kMatrixProcessors)
    if (uses_units && (common & kind) != 0) processors.emplace_back(name);
  return processors;
}

std::uint32_t matrix_architecture(Function* kernel) {
  std::uint32_t latest = 0;
  for (const Function* function : call_tree(kernel))
    visit_statements(function->body, [&](const Stmt& stmt) {
      if (stmt.is(StmtKind::If) && stmt.expr.is(BuiltinId::IsNative) &&
          any_expr(stmt.body, [](const Expr& expr) { return expr.is(BuiltinId::Matrix); }))
        latest = std::max<std::uint32_t>(latest, stmt.expr[0].value.value_or(0));
    });
  return latest;
}

} // namespace cuport::passes
