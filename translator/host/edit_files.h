// Carries out rewrites on the text of the files that a source has read.
//
// A change is made where the user wrote the tokens, in a macro's argument or definition if need be.
// Where no such place holds all of it, that one use of the macro is written out.
#pragma once

#include "translator/host/changes.h"
#include "translator/host/host_side.h"

namespace cuport::host {

// Fills `files` and `forced`. With `keeps_lines`, what is removed leaves empty lines.
void edit_files(const Reading& reading, const std::vector<Rewrite>& rewrites, bool keeps_lines,
                HostSide& side);

} // namespace cuport::host
