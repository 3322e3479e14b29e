// Finds the translated kernel or variable that a name from the reference stands for.
//
// nvcc and Clang mangle most names alike, but not anonymous namespaces, static functions or
// lambdas. Names are compared in a form without those differences. A name that fits nothing, or
// more than one thing, is reported and never guessed at.
#pragma once

#include "module/module.h"
#include "verify/recording/recording.h"

#include <span>

namespace cuport::names {

struct Match {
  std::size_t module = 0;
  std::size_t index = 0; // In the module's kernels or variables.
  std::string problem;   // For people. If it is not empty, nothing was found.

  explicit operator bool() const { return problem.empty(); }
};

class Matcher {
public:
  explicit Matcher(std::span<const module::Module> modules); // Which must outlive this.
  ~Matcher();

  Match kernel(const recording::Callee& callee) const;
  // For a variable or a texture reference that a kernel of `modules[user]` reaches.
  Match variable(const std::string& symbol, const std::string& file, std::size_t user) const;

private:
  struct Index;
  std::unique_ptr<Index> index_;
};

// For people: "ns::blur<16>" for a mangled name, "cublasSgemm" for "cublasSgemm_v2".
std::string display_name(const std::string& symbol);

// Whether a shell pattern fits the display name, with or without its scopes and template arguments.
bool selects(const std::string& pattern, const std::string& symbol);

} // namespace cuport::names
