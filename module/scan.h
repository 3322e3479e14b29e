// Finds out from its text what a form does. The translator knows that as it prints, so this is for
// the forms that came without it: those of version 1, and users' edits.
#pragma once

#include "module/module.h"

namespace cuport::module {

void scan_source(Form& form);

} // namespace cuport::module
