#include "tests/amd/gpu/operations.h"

namespace gfx {

const Operation* find_operation(const std::string& name) {
  static const auto& rows = *[] {
    auto* const all = new std::map<std::string, Operation>;
    for (const auto add : {add_real_operations, add_integer_operations, add_vector_comparisons})
      add(VectorTable(*all));
    for (const auto add : {add_scalar_operations, add_atomic_operations}) add(ScalarTable(*all));
    return all;
  }();
  const auto found = rows.find(name);
  return found == rows.end() ? nullptr : &found->second;
}

} // namespace gfx
