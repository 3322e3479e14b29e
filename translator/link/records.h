// Makes one struct of the copies that several files have of it, so that they can pass it on.
//
// Two structs are the same if their names and layouts are, and those of all that they point to.
// Different structs that merely share a name stay apart. A struct that a file only declares becomes
// the first complete one of its name.
#pragma once

#include "translator/link/object.h"

#include <span>

namespace cuport::link {

void unite_records(std::span<const std::unique_ptr<Object>> objects);

} // namespace cuport::link
