// One source file as the frontend hands it over: its kernels, and the variables of its module.
#pragma once

#include "module/module.h"
#include "translator/ir/program.h"
#include "translator/problem.h"

namespace cuport::ir {

struct Kernel {
  module::Kernel description;   // Without forms.
  Function* function = nullptr; // Null if there is a problem.
  std::optional<Problem> problem;
};

struct Unit {
  Program program;
  std::vector<Kernel> kernels;
  std::vector<module::Variable> variables;
};

} // namespace cuport::ir
