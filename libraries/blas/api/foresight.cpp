#include "libraries/blas/api/foresight.h"

#include "libraries/blas/api/dense_vectors.h"
#include "libraries/blas/api/launch.h"
#include "libraries/blas/embedded.h"

#include <cstring>

// Each routine's member of libcublas_static.a adds its symbol to this section, as a C string. See
// packaging/forward_entry_points.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __start_cuport_cublas_names[],
    __stop_cuport_cublas_names[];

namespace cuport::blas {
namespace {

bool is_among(std::string_view operation, std::initializer_list<std::string_view> operations) {
  return std::ranges::count(operations, operation) != 0;
}

std::optional<Reduction> reduction_named(std::string_view operation) {
  if (operation == "nrm2") return Reduction::Norm;
  if (operation == "amax") return Reduction::Largest;
  if (operation == "amin") return Reduction::Smallest;
  if (operation == "asum") return Reduction::Sizes;
  return operation.starts_with("dot") ? std::optional(Reduction::Dot) : std::nullopt;
}

// Nothing if an argument gives it.
std::optional<int> element_type(const libraries::Routine& routine) {
  for (const libraries::Operand& operand : routine.operands)
    if (operand.role >= libraries::Role::Array) return operand.element;
  return std::nullopt;
}

// What a usual call needs, apart from the kernels of real products.
std::vector<Program> programs_of(Call& call, const libraries::Routine& routine, int type) {
  using libraries::Operand;
  const std::string_view operation = routine.operation;
  const bool is_real = !is_complex(type);
  std::vector<Program> programs;
  const auto add = [&](std::string_view source) {
    programs.push_back(program_for(call, source, type));
  };
  if (std::ranges::count(routine.operands, libraries::Role::Batch, &Operand::role) != 0 ||
      is_among(operation, {"copy", "swap", "trmv", "tbmv", "tpmv", "trmm"}))
    programs.push_back(moves_for(type));
  if (is_real && is_among(operation, {"axpy", "dot"}))
    programs.push_back(dense_vectors_program(call.queue().device()));
  if (const std::optional<Reduction> reduction = reduction_named(operation))
    programs.push_back(reduction_program(call, *reduction, type));
  else if (is_among(operation, {"getrf", "getrs", "getri", "matinv", "geqrf", "gels"}))
    add(embedded::kFactor);
  else if (operation.ends_with("mv") && !(is_real && operation == "gemv"))
    add(embedded::kSubstitute);
  else if (!is_among(operation, {"copy", "swap"}) &&
           !(is_real && is_among(operation, {"axpy", "gemm", "gemv"})))
    add(embedded::kElementwise);
  if (is_among(operation, {"trsv", "tbsv", "tpsv", "trsm", "getrs", "getri", "matinv", "gels"}))
    add(embedded::kSubstitute);
  if (is_among(operation, {"getri", "matinv"})) add(embedded::kElementwise);
  return programs;
}

} // namespace

void build_foreseen_kernels(Call& call) {
  std::vector<interop::ProgramText> foreseen;
  for (const char* name = __start_cuport_cublas_names; name != __stop_cuport_cublas_names;
       name += std::strlen(name) + 1) {
    const libraries::Routine* const routine = libraries::find_routine(name);
    const std::optional<int> type = routine ? element_type(*routine) : std::nullopt;
    if (!type || (is_double(*type) && !call.queue().device().doubles)) continue;
    for (const Program& program : programs_of(call, *routine, *type))
      foreseen.push_back({std::string(program.source), program.options});
  }
  call.queue().work().build_ahead(foreseen);
}

} // namespace cuport::blas
