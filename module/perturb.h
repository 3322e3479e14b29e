// Changes to a form that show what its results depend on. They work on its tokens, since a user's
// edit is nothing but text. Each returns whether the form has anything of the kind to change.
#pragma once

#include "module/module.h"

namespace cuport::module {

enum class Nudge : std::uint8_t { BothWays, Up, Down };

// No product fuses with a sum.
bool unfuse(Form& form);
// Moves the results of inexact library functions in their last places.
bool nudge(Form& form, Nudge direction);
// Moves what is assigned to floating-point variables. Numbers 2n and 2n + 1 go opposite ways.
bool jitter(Form& form, unsigned number);
bool change_clock(Form& form);
bool reverse_blocks(Form& form);
// Adds a last parameter that chooses the threads or blocks to run, as compare::Split describes.
void split(Form& form, bool by_blocks);

} // namespace cuport::module
