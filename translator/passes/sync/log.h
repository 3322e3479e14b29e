// The buffer behind printf and assert. Threads share it, but never wait for each other through it.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

inline bool is_log(const ir::Expr& expr) {
  return expr.variable() != nullptr && expr.variable()->storage == ir::Storage::Log;
}

} // namespace cuport::passes
