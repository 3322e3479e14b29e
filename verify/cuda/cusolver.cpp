// cuSOLVER's factorisations and solves, recorded and passed on as cublas.cpp does cuBLAS's.
#include "libraries/entry.h"
#include "libraries/recorded_calls.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

namespace cuport::cuda {
namespace {

// What a solver gives for a singular matrix means nothing.
std::vector<recording::Mark> marks_of(const libraries::Routine& routine,
                                      libraries::Arguments arguments) {
  const int singularity = routine.index_of("singularity"), x = routine.index_of("x");
  if (singularity < 0 || *libraries::value_at<int*>(arguments[singularity]) < 0) return {};
  const std::uint64_t count = libraries::value_at<int>(arguments[routine.index_of("n")]);
  return {
      {recording::MarkKind::Undefined, libraries::value_at<std::uint64_t>(arguments[x]),
       count * libraries::size_of_data_type(routine.data_type(routine.operands[x], arguments))}};
}

cusolverStatus_t watch_solver(const char* symbol, libraries::Arguments arguments,
                              const std::function<int()>& call) {
  const libraries::Routine& routine = *libraries::find_routine(symbol);
  std::vector<const void*> recorded(arguments, arguments + routine.operands.size());
  const std::uintptr_t null = 0;
  for (const char* name : {"buffer", "host_buffer", "params"})
    if (const int place = routine.index_of(name); place >= 0) recorded[place] = &null;
  std::uintptr_t base = 0;
  if (const int place = routine.index_of("base"); place >= 0) {
    if (const auto descriptor = libraries::value_at<cusparseMatDescr_t>(arguments[place]))
      base = CUPORT_IMPORT(real_routine, cusparseGetMatIndexBase)(descriptor);
    recorded[place] = &base;
  }
  return static_cast<cusolverStatus_t>(watch_routine(
      routine, recorded.data(), [] { return recording::BlasState{}; }, call,
      [&] { return marks_of(routine, arguments); }));
}

} // namespace
} // namespace cuport::cuda

#define PASS_ON_TO_SOLVER(Handle, name, ...)                                                       \
  CUPORT_DEFINE_ROUTINE(cusolverStatus_t, name, (Handle __VA_ARGS__),                              \
                        [](Handle handle, cuport::libraries::Arguments arguments) {                \
                          return cuport::cuda::watch_solver(#name, arguments, [&] {                \
                            return cuport::libraries::call_unpacked<decltype(name)>(               \
                                CUPORT_IMPORT(cuport::cuda::real_routine, name), handle,           \
                                arguments);                                                        \
                          });                                                                      \
                        })
#define PASS_ON_DENSE(name, suffix, operation, ...)                                                \
  PASS_ON_TO_SOLVER(cusolverDnHandle_t, name, __VA_ARGS__)
#define PASS_ON_SPARSE(name, suffix, operation, ...)                                               \
  PASS_ON_TO_SOLVER(cusolverSpHandle_t, name, __VA_ARGS__)
CUPORT_SOLVER_ROUTINES(PASS_ON_DENSE, CUPORT_PARAMETER)
CUPORT_SPARSE_SOLVER_ROUTINES(PASS_ON_SPARSE, CUPORT_PARAMETER)
