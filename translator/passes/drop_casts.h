// Removes the casts that the source did not write and that C makes by itself.
//
// After this pass an operand may no longer have the type that its operator works in, so it comes
// last.
#pragma once

#include "translator/ir/program.h"

#include <map>

namespace cuport::passes {

// Keep one for all kernels of a source. They share constants and tables, and later kernels still
// need the casts in those, so each is replaced by one copy.
class CastDropper {
public:
  explicit CastDropper(ir::Program& program) : program_(program) {}

  void operator()(ir::Function& function);

private:
  void drop(ir::Expr& expr);
  void drop_in_extents(ir::Variable& variable);

  ir::Program& program_;
  std::map<const ir::Constant*, ir::Constant*> constants_;
  std::map<const ir::Variable*, ir::Variable*> tables_;
};

} // namespace cuport::passes
