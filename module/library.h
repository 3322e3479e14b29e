// The kernels of cuport's own libraries are modules too. A program links them without having asked
// for them, so tools leave them alone until they are launched.
#pragma once

#include "module/module.h"

#include <string_view>

namespace cuport::module {

// Their Module::source_file is "<cusparse>/products.cu", with the name that -l takes.
inline std::string library_source(const std::string& library, const std::string& file) {
  return "<" + library + ">/" + file;
}

// Empty for a module of the program's own.
inline std::string_view library_of(const Module& module) {
  const std::string_view file = module.source_file;
  const std::size_t end = file.find(">/");
  return file.starts_with('<') && end != std::string_view::npos ? file.substr(1, end - 1) : "";
}

} // namespace cuport::module
