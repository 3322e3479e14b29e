// Command lines for the compilers and the linker. As under nvcc, the system's compiler builds C
// and C++ files and does the link; only CUDA sources go through Clang.
#pragma once

#include "cli/cc/request.h"
#include "cli/cc/toolkit.h"

namespace cuport::driver {

TranslateOptions translate_options(const Request& request, const Toolkit& toolkit);

frontend::SourceOptions cuda_source(const Request& request, const Toolkit& toolkit,
                                    const std::string& path);

// Reads one C or C++ source. The caller adds what to make of it.
Words host_compile_command(const Request& request, const Toolkit& toolkit, Language language,
                           const std::string& path);

Words assemble_command(const Request& request, const std::string& text, const std::string& object);

// A shared library that needs only the C library.
Words bare_library_command(const Request& request, const std::string& object,
                           const std::string& library);
Words link_command(const Request& request, const Toolkit& toolkit, const Words& objects,
                   const std::string& output);

// The flags, in GCC's and Clang's spelling, that write the Make rules for `object`.
Words dependency_flags(const Request& request, const std::string& object);

} // namespace cuport::driver
