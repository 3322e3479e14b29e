// Ties each file's uses of a symbol to its definition, so that the IR of all files is one program.
#pragma once

#include "translator/link/object.h"

#include <map>
#include <span>

namespace cuport::link {

// The names of the problems that fail a link. Any other costs only the kernels that meet it.
constexpr const char* kUndefined = "cuport-link-undefined";
constexpr const char* kDuplicate = "cuport-link-duplicate";
constexpr const char* kMismatch = "cuport-link-mismatch";

struct Resolution {
  // What a kernel must not reach, and why: functions, variables and descriptions of variables.
  std::map<const void*, Problem> faults;
  // For the description of a variable that is defined elsewhere, that of the definition.
  std::map<const module::Variable*, const module::Variable*> definitions;
  std::vector<Problem> duplicates;
};

// The records must have been united.
Resolution resolve(std::span<const std::unique_ptr<Object>> objects);

} // namespace cuport::link
