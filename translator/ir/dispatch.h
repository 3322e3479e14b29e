// Calls through pointers to functions, which OpenCL lacks.
//
// Such a pointer is a number. A call through one goes to a dispatcher, which compares it with each
// function of that type whose address is taken. Where the pointer is a constant, the driver's
// compiler folds all of that away.
#pragma once

#include "translator/ir/problem.h"
#include "translator/ir/program.h"

namespace cuport::ir {

struct DispatchTarget {
  Expr number;
  Function* function = nullptr;
};

// All that concerns one type of function.
struct Dispatch {
  // Code may name a method of which no class has device code, and never reach the call.
  bool is_virtual() const { return type.find(' ') != std::string::npos; }

  std::string type; // Mangled. For a virtual method, a word and then its symbol.
  std::vector<DispatchTarget> targets;
  // The rest is set if there is a call. The dispatcher takes the pointer, then the arguments.
  Function* dispatcher = nullptr;
  Expr trap;          // Stops the kernel with an error.
  Problem first_call; // Only the place and the excerpt are set.
};

// Gives the dispatcher its body, once every address has been taken.
void complete_dispatcher(const Dispatch& dispatch);

// What is wrong with a complete dispatcher: it has no function to call.
std::optional<Problem> check_dispatcher(const Dispatch& dispatch);

} // namespace cuport::ir
