// An `asm` statement as the front end hands it over.
#pragma once

#include "translator/ir/build.h"

#include <map>

namespace cuport::ptx {

// An operand of the `asm` statement.
struct Argument {
  ir::Expr expr; // A place, if it is written.
  char constraint = 'r';
  bool is_read = true;
  bool is_written = false;
};

struct Assembly {
  std::string text; // In LLVM's notation.
  std::vector<Argument> arguments;
  bool clobbers = false;
};

// What the statements of one function share, since a register may outlive its statement.
struct Surroundings {
  ir::Program& program;
  ir::Variable*& carry; // The flag of add.cc, which all functions of a source share.
  // Calls one of CUDA's own device functions.
  std::function<ir::Expr(const std::string& name, std::vector<ir::Expr> arguments)> call;
  std::vector<std::map<std::string, ir::Variable*>> scopes{1};
  ir::Block declarations; // Of such registers, for the start of the function.
};

} // namespace cuport::ptx
