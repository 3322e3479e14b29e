// Gives every pointer its address space, through calls and through the fields of structs.
//
// A struct gets one version for each combination of spaces in its fields. A pointer that may be
// in several spaces becomes Space::Tagged. The same flows tell which pointers need `may_alias`,
// which memory is written, and which variables are reached under another type.
#pragma once

#include "translator/ir/program.h"
#include "translator/passes/spaces/publish.h"

#include <map>

namespace cuport::passes {

// The versions of structs made so far, which all kernels of a source share.
struct RecordVersions {
  std::map<std::pair<const ir::Record*, std::vector<const ir::Type*>>, const ir::Type*> by_fields;
  // Those whose pointers are all alike. Only they can be shared if they point to themselves.
  std::map<std::pair<const ir::Record*, ir::Access>, const ir::Type*> wild;
};

struct InferredKernel {
  ir::Function* function;        // A copy, with its own callees. It may hold Sequences.
  bool loads_pointers;           // It may reach allocations that are not among its parameters.
  bool stores_beyond_parameters; // It may also change them.
};

InferredKernel infer_spaces(ir::Program& program, const ir::Function& kernel,
                            RecordVersions& versions, ConstantPublisher& publisher);

} // namespace cuport::passes
