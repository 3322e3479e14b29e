// The device link as a step of a build: finds the device code in object files and static libraries,
// joins it, and gives the finished modules to the host's linker as assembly text.
#pragma once

#include "cli/cc/request.h"
#include "translator/linker.h"

namespace cuport::driver {

// Reads `files`, and the static libraries that the request's -l flags name. As under nvcc, every
// member of a library takes part. Other kinds of file are passed over. Throws UsageError.
void add_device_code(const Request& request, const Words& files, link::Linker& linker);

// Defines each unit's symbol. They are weak, since a library may bring a device link of its own.
std::string modules_as_assembly(const std::vector<link::LinkedUnit>& units);

} // namespace cuport::driver
