// A module as a file of its own, which `cuport-cc -ptx` and NVRTC give and cuModuleLoad takes.
//
// Programs treat PTX as a C string, so the file is text: a first line that names it, the serialised
// module in hexadecimal digits, and a last line.
#pragma once

#include "module/serialize.h"

namespace cuport::module {

std::string to_module_file(const Module& module);

// Reads up to the last line, so the text needs no null after it. Throws FormatError, which says so
// if it is NVIDIA's code.
Module from_module_file(const char* text);

} // namespace cuport::module
