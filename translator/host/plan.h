// Finds all in a parsed source that a C++ compiler would not understand, or would get wrong.
#pragma once

#include "translator/host/changes.h"
#include "translator/host/device_facts.h"

namespace cuport::host {

// Also gives `side` its variables. Throws Obstacle.
std::vector<Rewrite> plan(clang::ASTContext& context, const Reading& reading,
                          const frontend::SourceOptions& source, const DeviceFacts& facts,
                          HostSide& side);

} // namespace cuport::host
