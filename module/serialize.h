// The stored form of a Module: a magic word, a format version, a length and a checksum, then the
// contents. Object files hold it, so every released version must stay readable.
#pragma once

#include "module/module.h"

#include <stdexcept>
#include <string>
#include <string_view>

namespace cuport::module {

// The bytes are damaged, or were written by a newer release.
class FormatError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

std::string serialize(const Module& module);

// Throws FormatError.
Module deserialize(std::string_view bytes);

// The serialised module that starts at `start`, for callers that were given no length.
// Throws FormatError.
std::string_view embedded_bytes(const void* start);

} // namespace cuport::module
