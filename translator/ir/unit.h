// One source file as the frontend hands it over: its kernels, and the variables of its module.
// Under -rdc it also says what it offers to other files, and what it needs from them.
#pragma once

#include "module/module.h"
#include "translator/ir/dispatch.h"
#include "translator/ir/problem.h"

namespace cuport::ir {

struct Kernel {
  module::Kernel description;   // Without forms.
  Function* function = nullptr; // Null if there is a problem.
  std::optional<Problem> problem;
};

enum class Binding : std::uint8_t {
  Needed, // Only declared here. A function has no body, and a variable no value.
  Weak,   // Any number of files may define it, as they may a template's instance.
  Strong,
};

// A function, variable or kernel that has one name in all files.
struct Symbol {
  std::string name; // Mangled.
  std::string source_name;
  Binding binding = Binding::Needed;
  Problem place; // Only the place and the excerpt are set.
  Function* function = nullptr;
  Variable* variable = nullptr;
  // The position of an object that callers in other files pass, and that the method does without.
  std::optional<unsigned> unused_object;
  std::optional<Problem> problem; // Why the definition could not be lowered.
};

struct Unit {
  Program program;
  std::vector<Kernel> kernels;
  std::vector<module::Variable> variables;
  std::vector<Symbol> symbols;
  std::vector<Dispatch> dispatches;   // Their dispatchers have no bodies yet.
  Function* stack_overflow = nullptr; // Stops a kernel whose recursion goes too deep.
};

} // namespace cuport::ir
