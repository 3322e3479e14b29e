// Tells which instance of a kernel template a mangled name stands for, whichever compiler made it.
//
// The host compiler instantiates a kernel's stub, and Clang the kernel. They mangle lambdas, local
// types and the signatures of templates differently, so both names are reduced to a key without
// those. A lambda counts by the number that the translator has given it: the host's is wrapped in
// __cuport::Lambda<number, closure>, and Clang's has that number in place of its own.
//
//   each<__cuport::Lambda<42007, fill<int>(int*)::{lambda(int)#2}>>     each<fill<i>::{}#42007>
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::module {

// Both are empty if the name cannot be read.

// Of a kernel's symbol. A lambda that has no number must be mangled as the first of its function.
std::optional<std::string> key_of_kernel(std::string_view symbol);

enum class Mangling : std::uint8_t { Gcc, Clang };

// Of __cuport::Name<T> or one of its members, where T is a class that is local to the stub.
std::optional<std::string> key_of_stub(std::string_view name, Mangling mangling);

} // namespace cuport::module
