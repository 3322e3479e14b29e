// Command lines for the compilers and the linker. As under nvcc, the system's compiler builds C
// and C++ files and the host side of CUDA sources, and does the link.
#pragma once

#include "cli/cc/request.h"
#include "cli/cc/toolkit.h"

namespace cuport::driver {

TranslateOptions translate_options(const Request& request, const Toolkit& toolkit);

frontend::SourceOptions cuda_source(const Request& request, const Toolkit& toolkit,
                                    const std::string& path);

// Thrust, CUB and libcu++ need C++17, but many builds that use them still ask for an older
// standard. This raises it if the CUDA source at `path` includes them.
void raise_standard_for_cccl(Request& request, const Toolkit& toolkit, const std::string& path);

// What the request asks of the host compiler for a source in this language.
Words users_host_flags(const Request& request, Language language);

// Reads one C or C++ source. The caller adds what to make of it.
Words host_compile_command(const Request& request, const Toolkit& toolkit, Language language,
                           const std::string& path);

// What the host side of any CUDA source needs, before the user's own flags.
Words host_side_flags(const frontend::SourceOptions& source);

// Reads the host side of `source`, which is in the file at `path`.
Words host_side_command(const Request& request, const frontend::SourceOptions& source,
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
