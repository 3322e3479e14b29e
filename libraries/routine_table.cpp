// Makes the table of routines.h from the libraries' rows.
#include "libraries/element_types.h"
#include "libraries/recorded_calls.h"
#include "libraries/recorded_sparse.h"
#include "libraries/routines.h"

#include <cuport/tools/fft_call.h>

#include <algorithm>

namespace cuport::libraries {
namespace {

// Each library adds its list of rows here.
// clang-format off
#define ALL_ROUTINES(ROW, _)                                                                       \
  CUPORT_BLAS_ROUTINES(ROW, _) CUPORT_BLAS_LT(ROW, _) CUPORT_FFT_ROUTINES(ROW, _)                  \
  CUPORT_SPARSE_ROUTINES(ROW, _) CUPORT_FLAT_SPARSE_ROUTINES(ROW, _)                               \
  CUPORT_SOLVER_ROUTINES(ROW, _) CUPORT_SPARSE_SOLVER_ROUTINES(ROW, _)
// clang-format on

constexpr bool has_all_types(const Routine& routine) {
  return std::ranges::all_of(routine.operands, [&](const Operand& operand) {
    return !operand.is_pointer() || operand.element || routine.index_of(operand.typed_by) >= 0;
  });
}

#define DESCRIBE(type, its_role, writes, its_name, ...)                                            \
  {.name = #its_name,                                                                              \
   .role = Role::its_role,                                                                         \
   .is_written = (writes),                                                                         \
   .size = sizeof(type),                                                                           \
   .element = kElement<type>,                                                                      \
   __VA_ARGS__},
#define OPERAND(kind, ...) CUPORT_OPERAND_##kind(DESCRIBE, __VA_ARGS__)
#define OPERANDS(name, suffix, operation, ...)                                                     \
  constexpr Operand kOperandsOf##name##suffix[] = {__VA_ARGS__};                                   \
  static_assert(has_all_types({.operands = kOperandsOf##name##suffix}),                            \
                #name " has a pointer of no "                                                      \
                      "type");
#define ROUTINE(name, suffix, operation, ...)                                                      \
  {#name #suffix, #name, #operation, kOperandsOf##name##suffix},
ALL_ROUTINES(OPERANDS, OPERAND)
constexpr Routine kRoutines[] = {ALL_ROUTINES(ROUTINE, OPERAND)};

} // namespace

const Routine* find_routine(std::string_view symbol) {
  const Routine* const found = std::ranges::find(kRoutines, symbol, &Routine::symbol);
  return found == std::end(kRoutines) ? nullptr : found;
}

} // namespace cuport::libraries
