// nvcc's flags as a table. Each one is carried out, accepted as a hint that cannot change what a
// program computes, or refused with a remedy. `cuport-cc --help` prints the same table.
#pragma once

#include "cli/cc/request.h"

#include <span>
#include <string_view>

namespace cuport::driver {

enum class Takes : std::uint8_t {
  Nothing,
  Value,    // -name value, or -name=value; a one-letter flag also takes -nvalue.
  List,     // A value that holds several, between commas.
  Paths,    // A list, unless the whole of it names something that exists.
  Commands, // A list whose items are split again at spaces, as a shell would.
};

enum class Support : std::uint8_t { CarriedOut, Hint, Refused };

struct Flag {
  std::string_view name;      // Written after one dash or two.
  std::string_view long_name; // Likewise. May be empty.
  Takes takes = Takes::Nothing;
  // Called once for each item of the value. Throws UsageError for one that it does not know.
  void (*apply)(Request&, const std::string& value) = nullptr;
  std::string_view help; // For a refused flag, the remedy.
  Support support = Support::CarriedOut;
};

std::span<const Flag> all_flags();

// Null if there is none. `name` has no dashes in front.
const Flag* find_flag(std::string_view name);

} // namespace cuport::driver
