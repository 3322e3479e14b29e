#include "bench/results/results.h"

namespace cuport::bench {

std::string value_of(const Pairs& pairs, std::string_view name) {
  for (const auto& [key, value] : pairs)
    if (key == name) return value;
  return {};
}

double* Roofline::peak_of(const std::string& arithmetic) {
  if (arithmetic == "float") return &float_operations;
  if (arithmetic == "double") return &double_operations;
  if (arithmetic == "int") return &int_operations;
  for (std::size_t i = 0; i < kMatrixTypes.size(); ++i)
    if (arithmetic == matrix_arithmetic(kMatrixTypes[i])) return &matrix_operations[i];
  return nullptr;
}

const Side* Results::side(std::string_view id) const {
  for (const Side& each : sides)
    if (each.id == id) return &each;
  return nullptr;
}

std::string_view name_of(Role role) {
  switch (role) {
  case Role::Kernel: return "kernel";
  case Role::Library: return "library";
  case Role::Ceiling: return "ceiling";
  case Role::Baseline: return "baseline";
  case Role::Program: return "program";
  }
  return {};
}

std::string_view name_of(Status status) {
  switch (status) {
  case Status::Ok: return "ok";
  case Status::Wrong: return "wrong";
  case Status::Skipped: return "skipped";
  case Status::Failed: return "failed";
  }
  return {};
}

std::string_view name_of(Verification verification) {
  switch (verification) {
  case Verification::Unchecked: return "unchecked";
  case Verification::Matched: return "matched";
  case Verification::Differs: return "differs";
  }
  return {};
}

} // namespace cuport::bench
