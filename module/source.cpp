#include "module/source.h"

#include <array>

namespace cuport::module {

std::string whole_source(std::string_view entry, const Form& form) {
  std::string text = form.preamble;
  text += "\n__kernel ";
  if (!form.attributes.empty()) text += form.attributes + ' ';
  text.append("void ").append(entry) += '(';
  const char* separator = "";
  for (const Parameter& parameter : form.parameters) {
    text += separator + parameter.type + ' ' + parameter.name;
    separator = ", ";
  }
  text += ") {\n" + form.body + "\n}\n";
  return text;
}

std::string_view name_of(Target target) {
  constexpr std::array kNames{"portable", "nvidia", "amd", "sub-groups"};
  return kNames.at(static_cast<std::size_t>(target));
}

std::string_view name_of(Lowering lowering) {
  constexpr std::array kNames{"as written", "native warps", "active flag", "resumable"};
  return kNames.at(static_cast<std::size_t>(lowering));
}

} // namespace cuport::module
