#include "translator/passes/sync/jumps.h"

#include "translator/ir/build.h"

namespace cuport::passes {
namespace {

using namespace ir;

struct JumpReplacer {
  // Returns whether a jump was replaced.
  bool in_block(Block& block, bool in_loop, bool in_breakable) const {
    Block out;
    bool any = false;
    for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
      const bool leaves = stmt->is(StmtKind::Return) ||
                          (stmt->is(StmtKind::Break) && !in_breakable) ||
                          (stmt->is(StmtKind::Continue) && !in_loop);
      const bool catches_break = stmt->is_loop() || stmt->is(StmtKind::Switch);
      bool jumped = in_block(stmt->body, in_loop || stmt->is_loop(), in_breakable || catches_break);
      jumped |= in_block(stmt->otherwise, in_loop, in_breakable);
      append(out, leaves ? replace(std::move(*stmt)) : list(std::move(*stmt)));
      if (!leaves && !jumped) continue;
      any = true;
      if (in_breakable) {
        if (leaves) out.emplace_back(StmtKind::Break);
        if (catches_break) out.push_back(when(negation(var(flag)), list(Stmt(StmtKind::Break))));
        continue;
      }
      Block rest(std::make_move_iterator(stmt + 1), std::make_move_iterator(block.end()));
      in_block(rest, false, false);
      if (!rest.empty()) out.push_back(when(var(flag), std::move(rest)));
      break;
    }
    block = std::move(out);
    return any;
  }

  Variable* flag;
  const std::function<Block(Stmt)>& replace;
};

} // namespace

void replace_jumps(Block& block, Variable* flag, const std::function<Block(Stmt)>& replace) {
  JumpReplacer{flag, replace}.in_block(block, false, false);
}

void hoist_declaration(Program& program, Stmt declaration, Block& front, Block& out) {
  Variable* variable = declaration.variable;
  const bool starts_at_zero =
      variable->storage == Storage::Automatic && variable->type->is_scalar();
  // Intel's compiler loses stores through a __local pointer that it knows was once null.
  if (starts_at_zero && variable->type->access.space == Space::Local) variable->is_volatile = true;
  front.push_back(declare(variable, starts_at_zero ? zero(variable->type) : Expr()));
  if (!declaration.expr) return;
  variable->is_const = false;
  fill(program, out, var(variable), std::move(declaration.expr));
  out.back().comment = std::move(declaration.comment);
  out.back().location = declaration.location;
}

} // namespace cuport::passes
