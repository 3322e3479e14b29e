// CUPORT_KERNELS: a file of edited kernels, which run in the place of the translated ones.
#pragma once

#include "module/module.h"

#include <string_view>

namespace cuport::runtime {

// How Kernel::error begins where it is the edit that was refused.
constexpr std::string_view kRefusedEdit = "CUPORT_KERNELS: ";

// A kernel whose signature has changed loses its forms, so that launching it says why. So does
// every kernel if the file cannot be read: none may run unedited by mistake.
void apply_edited_kernels(module::Module& module);

// Says, once, which kernels of the file the program does not have.
void report_unused_edits(bool (*program_has)(const std::string& entry));

} // namespace cuport::runtime
