// Where host code from Clang would behave unlike host code from nvcc.
//
// - Clang knows no `__managed__`: the host would use its own shadow of the variable. Each use of
//   the shadow becomes a use of `__cuportManagedAddress(&shadow)`.
// - Clang registers a unit's kernels after constructing its globals, so a global's constructor
//   could not launch them. Registration moves to the front.
// - Clang's OpenMP runs on LLVM's library, and build files link GCC's, which has the same omp_*
//   names. Those calls are tied to LLVM's, or every thread would believe that it is alone.
//
// All this is done on generated code, where templates, lambdas and references have all become plain
// uses of an address.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace cuport::frontend {

// `code` must not be optimised yet.
void match_nvcc_host_code(llvm::Module& code, const std::vector<llvm::GlobalVariable*>& managed);

// Under -rdc, a global's constructor may use the kernels and variables of any file.
void register_before_other_files(llvm::Module& code);

// Registers the module that lies at this symbol, and not the one that Clang has embedded.
void take_module_from(llvm::Module& code, const std::string& symbol);

} // namespace cuport::frontend
