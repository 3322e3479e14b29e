// Defines or calls every routine of blas_routines(), with arguments as pointers to their values.
//
//   cublasStatus_t handle(const BlasRoutine&, cublasHandle_t, const void* const* arguments);
//   #define CUPORT_BLAS_ROUTINE(symbol, parameters) CUPORT_BLAS_DEFINE(symbol, parameters, handle)
//   CUPORT_BLAS_ROUTINES
//
// defines them all. With `{#symbol, CUPORT_BLAS_CALLER(symbol, parameters)},` as the macro, the
// same line lists a BlasCaller for each, in the order of blas_routines().
#pragma once

#include "verify/recording/blas_routines.h"

#include <boost/preprocessor/arithmetic/dec.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/tuple/size.hpp>
#include <cublas_api.h>

#include <cstring>
#include <tuple>
#include <utility>

namespace cuport::recording {

using BlasCaller = cublasStatus_t (*)(cublasHandle_t, const void* const* arguments);

template <class Function> struct BlasSignature;

template <class... Parameters> struct BlasSignature<cublasStatus_t(cublasHandle_t, Parameters...)> {
  using Function = cublasStatus_t(cublasHandle_t, Parameters...);
  template <std::size_t kIndex>
  using Parameter = std::tuple_element_t<kIndex, std::tuple<Parameters...>>;

  static cublasStatus_t call(Function* function, cublasHandle_t handle,
                             const void* const* arguments) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return function(handle, load<Parameters>(arguments[kIndex])...);
    }(std::index_sequence_for<Parameters...>());
  }
  template <Function* kFunction>
  static cublasStatus_t caller(cublasHandle_t handle, const void* const* arguments) {
    return call(kFunction, handle, arguments);
  }

private:
  template <class T> static T load(const void* from) {
    T value;
    std::memcpy(static_cast<void*>(&value), from, sizeof value);
    return value;
  }
};

} // namespace cuport::recording

// Expands CUPORT_BLAS_ROUTINE(symbol, (parameters, with the handle)) for each routine.
#define CUPORT_BLAS_ROUTINES                                                                       \
  CUPORT_BLAS_CLASSIC(CUPORT_BLAS_ROW_V2, float, S, s)                                             \
  CUPORT_BLAS_CLASSIC(CUPORT_BLAS_ROW_V2, double, D, d)                                            \
  CUPORT_BLAS_EXTENSIONS(CUPORT_BLAS_ROW, float, S)                                                \
  CUPORT_BLAS_EXTENSIONS(CUPORT_BLAS_ROW, double, D)                                               \
  CUPORT_BLAS_WHOLE_ROW(cublasGemmEx, CUPORT_GEMM_EX(cublasComputeType_t))                         \
  CUPORT_BLAS_WHOLE_ROW(cublasGemmBatchedEx, CUPORT_GEMM_BATCHED_EX(cublasComputeType_t))          \
  CUPORT_BLAS_WHOLE_ROW(cublasGemmStridedBatchedEx, CUPORT_GEMM_STRIDED_EX(cublasComputeType_t))   \
  CUPORT_BLAS_WHOLE_ROW(cublasSgemmEx,                                                             \
                        (CUPORT_GEMM_SHAPE, const float* alpha, const void* a,                     \
                         cudaDataType type_a, int lda, const void* b, cudaDataType type_b,         \
                         int ldb, const float* beta, void* c, cudaDataType type_c, int ldc))
#define CUPORT_BLAS_WHOLE_ROW(symbol, parameters) CUPORT_BLAS_ROUTINE(symbol, parameters)
#define CUPORT_BLAS_ROW(name, rest) CUPORT_BLAS_WHOLE_ROW(name, CUPORT_BLAS_HANDLE_AND rest)
#define CUPORT_BLAS_ROW_V2(name, rest) CUPORT_BLAS_ROW(name##_v2, rest)

#define CUPORT_BLAS_SIGNATURE(parameters)                                                          \
  cuport::recording::BlasSignature<cublasStatus_t parameters>
#define CUPORT_BLAS_CALLER(symbol, parameters) &CUPORT_BLAS_SIGNATURE(parameters)::caller<symbol>

#define CUPORT_BLAS_NTH_PARAMETER(z, index, Signature) Signature::Parameter<index> p##index
#define CUPORT_BLAS_NTH_ADDRESS(z, index, unused) static_cast<const void*>(&p##index)
#define CUPORT_BLAS_EACH(parameters, macro, data)                                                  \
  BOOST_PP_ENUM(BOOST_PP_DEC(BOOST_PP_TUPLE_SIZE(parameters)), macro, data)
#define CUPORT_BLAS_DEFINE(symbol, parameters, handler)                                            \
  using SignatureOf##symbol = CUPORT_BLAS_SIGNATURE(parameters);                                   \
  extern "C" cublasStatus_t symbol(                                                                \
      cublasHandle_t handle,                                                                       \
      CUPORT_BLAS_EACH(parameters, CUPORT_BLAS_NTH_PARAMETER, SignatureOf##symbol)) {              \
    static const auto& routine = *cuport::recording::find_blas_routine(#symbol);                   \
    const void* const arguments[] = {CUPORT_BLAS_EACH(parameters, CUPORT_BLAS_NTH_ADDRESS, )};     \
    return handler(routine, handle, arguments);                                                    \
  }
