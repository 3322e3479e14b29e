// cuSOLVER's factorisations and solves, recorded and passed on as cublas.cpp does cuBLAS's.
#include "libraries/entry.h"
#include "libraries/recorded_calls.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

namespace cuport::cuda {
namespace {

cusolverStatus_t watch_solver(const char* symbol, libraries::Arguments arguments,
                              const std::function<int()>& call) {
  const libraries::Routine& routine = *libraries::find_routine(symbol);
  std::vector<const void*> recorded(arguments, arguments + routine.operands.size());
  const void* const no_buffer = nullptr;
  if (const int buffer = routine.index_of("buffer"); buffer >= 0)
    recorded[buffer] = static_cast<const void*>(&no_buffer);
  return static_cast<cusolverStatus_t>(
      watch_routine(routine, recorded.data(), [] { return recording::BlasState{}; }, call));
}

} // namespace
} // namespace cuport::cuda

#define PASS_ON_TO_SOLVER(name, suffix, operation, ...)                                            \
  CUPORT_DEFINE_ROUTINE(cusolverStatus_t, name, (cusolverDnHandle_t __VA_ARGS__),                  \
                        [](cusolverDnHandle_t handle, cuport::libraries::Arguments arguments) {    \
                          return cuport::cuda::watch_solver(#name, arguments, [&] {                \
                            return cuport::libraries::call_unpacked<decltype(name)>(               \
                                CUPORT_IMPORT(cuport::cuda::real_routine, name), handle,           \
                                arguments);                                                        \
                          });                                                                      \
                        })
CUPORT_SOLVER_ROUTINES(PASS_ON_TO_SOLVER, CUPORT_PARAMETER)
