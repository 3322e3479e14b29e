// Defines C entry points from routines, without spelling out their parameters a third time.
//
//   CUPORT_BLAS_ENTRIES(dot, _v2, 6)
//
// defines cublasSdot_v2 and cublasDdot_v2 from `dot<T>(Call&, ...)`, with six parameters after the
// handle. Their types come from the declarations in cublas_api.h.
#pragma once

#include "libraries/blas/api/call.h"

#include <tuple>

namespace cuport::blas {

// Naming the whole parameter list makes a wrong count fail to compile.
template <class Function, std::size_t kCount> struct Entry;

template <std::size_t kCount, class... Parameters>
  requires(sizeof...(Parameters) == kCount)
struct Entry<cublasStatus_t(cublasHandle_t, Parameters...), kCount> {
  template <std::size_t kIndex>
  using Parameter = std::tuple_element_t<kIndex, std::tuple<Parameters...>>;
};

} // namespace cuport::blas

// CUPORT_EACH_n(F, E) is F(E, 0), ..., F(E, n - 1).
#define CUPORT_EACH_4(F, E) F(E, 0), F(E, 1), F(E, 2), F(E, 3)
#define CUPORT_EACH_5(F, E) CUPORT_EACH_4(F, E), F(E, 4)
#define CUPORT_EACH_6(F, E) CUPORT_EACH_5(F, E), F(E, 5)
#define CUPORT_EACH_7(F, E) CUPORT_EACH_6(F, E), F(E, 6)
#define CUPORT_EACH_8(F, E) CUPORT_EACH_7(F, E), F(E, 7)
#define CUPORT_EACH_9(F, E) CUPORT_EACH_8(F, E), F(E, 8)
#define CUPORT_EACH_10(F, E) CUPORT_EACH_9(F, E), F(E, 9)
#define CUPORT_EACH_11(F, E) CUPORT_EACH_10(F, E), F(E, 10)
#define CUPORT_EACH_12(F, E) CUPORT_EACH_11(F, E), F(E, 11)
#define CUPORT_EACH_13(F, E) CUPORT_EACH_12(F, E), F(E, 12)
#define CUPORT_EACH_14(F, E) CUPORT_EACH_13(F, E), F(E, 13)
#define CUPORT_EACH_15(F, E) CUPORT_EACH_14(F, E), F(E, 14)
#define CUPORT_EACH_16(F, E) CUPORT_EACH_15(F, E), F(E, 15)
#define CUPORT_EACH_17(F, E) CUPORT_EACH_16(F, E), F(E, 16)
#define CUPORT_BLAS_PARAMETER(E, index) E::Parameter<index> p##index
#define CUPORT_BLAS_ARGUMENT(E, index) p##index

#define CUPORT_BLAS_ENTRY(symbol, routine, count)                                                  \
  using EntryOf##symbol = cuport::blas::Entry<decltype(symbol), count>;                            \
  cublasStatus_t symbol(cublasHandle_t handle,                                                     \
                        CUPORT_EACH_##count(CUPORT_BLAS_PARAMETER, EntryOf##symbol)) {             \
    if (cuport::runtime::reference_library())                                                      \
      return cuport::blas::on_reference(#symbol, handle,                                           \
                                        CUPORT_EACH_##count(CUPORT_BLAS_ARGUMENT, ));              \
    return cuport::blas::with_call(#symbol, handle, [&](cuport::blas::Call& call) {                \
      cuport::blas::routine(call, CUPORT_EACH_##count(CUPORT_BLAS_ARGUMENT, ));                    \
    });                                                                                            \
  }

#define CUPORT_BLAS_ENTRIES(name, suffix, count)                                                   \
  CUPORT_BLAS_ENTRY(cublasS##name##suffix, name<float>, count)                                     \
  CUPORT_BLAS_ENTRY(cublasD##name##suffix, name<double>, count)
