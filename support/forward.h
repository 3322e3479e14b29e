// Passes calls into and out of C libraries, without spelling out any parameters a second time.
//
//   CUPORT_IMPORT(driver_symbol, cuInit)(0);
//
// calls what `void* driver_symbol(const char*)` finds under that name, with the declared type.
//
//   CUPORT_FORWARD(clFlush, decltype(clFlush), 1, handler)
//
// defines the C function clFlush, of that type and with one parameter, as a call of `handler`.
#pragma once

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>

#include <tuple>

namespace cuport::support {

template <class Function> struct Signature;

template <class R, class... Parameters> struct Signature<R(Parameters...)> {
  using Result = R;
  static constexpr std::size_t kCount = sizeof...(Parameters);
  template <std::size_t kIndex>
  using Parameter = std::tuple_element_t<kIndex, std::tuple<Parameters...>>;
};

} // namespace cuport::support

// Each place that says this looks the function up once, or again if `find` threw.
#define CUPORT_IMPORT(find, function)                                                              \
  [] {                                                                                             \
    static void* const address = find(#function);                                                  \
    return reinterpret_cast<decltype(&function)>(address);                                         \
  }()

// The handler is an expression that is evaluated in each call.
#define CUPORT_FORWARD(function, Type, count, ...)                                                 \
  static_assert(cuport::support::Signature<Type>::kCount == (count));                              \
  extern "C" cuport::support::Signature<Type>::Result function(                                    \
      BOOST_PP_ENUM(count, CUPORT_FORWARD_PARAMETER, Type)) {                                      \
    return (__VA_ARGS__)(BOOST_PP_ENUM_PARAMS(count, p));                                          \
  }
#define CUPORT_FORWARD_PARAMETER(z, index, Type)                                                   \
  cuport::support::Signature<Type>::Parameter<index> p##index
