// Takes a routine's call apart into its handle and its Arguments, and puts it together again.
//
// So one handler can serve all routines of a library: its own entry points, the recorder that
// stands before NVIDIA's library, and the replay. A routine's C type is `Status parameters`, such
// as `cublasStatus_t (cublasHandle_t, int, float*)`; CUPORT_PARAMETER makes that from a row.
#pragma once

#include "libraries/routines.h"
#include "support/forward.h"

#include <boost/preprocessor/tuple/size.hpp>

#include <utility>

namespace cuport::libraries {

// Calls function(first, operands...), with the operands of a routine of that type.
template <class Type, class Function, class First>
auto call_unpacked(const Function& function, First& first, Arguments arguments) {
  using Signature = support::Signature<Type>;
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return function(
        first, value_at<typename Signature::template Parameter<kIndex + 1>>(arguments[kIndex])...);
  }(std::make_index_sequence<Signature::kCount - 1>());
}

// A routine as a function of a type that all the routines of its library share.
template <class Type, Type* kRoutine>
auto caller(typename support::Signature<Type>::template Parameter<0> handle, Arguments arguments) ->
    typename support::Signature<Type>::Result {
  return call_unpacked<Type>(kRoutine, handle, arguments);
}

template <class Handler> auto packing_for(Handler handler) {
  return [handler](auto handle, const auto&... operands) {
    const void* const arguments[] = {static_cast<const void*>(&operands)...};
    return handler(handle, arguments);
  };
}

} // namespace cuport::libraries

// Defines the C function `symbol` as a call of the last argument with its handle and its Arguments.
#define CUPORT_DEFINE_ROUTINE(Status, symbol, parameters, ...)                                     \
  CUPORT_FORWARD(symbol, Status parameters, BOOST_PP_TUPLE_SIZE(parameters),                       \
                 cuport::libraries::packing_for(__VA_ARGS__))
