#include "module/scan.h"

#include <cstdlib>
#include <sstream>

namespace cuport::module {

void scan_source(Form& form) {
  std::string text = form.preamble + form.body;
  for (Parameter& parameter : form.parameters) {
    text += parameter.type;
    parameter.is_restrict = parameter.type.ends_with(" restrict");
    if (parameter.kind == ParameterKind::Image)
      parameter.image_dimensions = parameter.type.ends_with("image3d_t")   ? 3
                                   : parameter.type.ends_with("image2d_t") ? 2
                                                                           : 1;
  }
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  form.may_contract = has("contract(fast)") && (has("float") || has("double"));
  form.reads_block_index = has("get_group_id");
  form.reads_clock = has("clock");

  // Each is a line such as "#define add_address 7675357953391836627UL".
  form.function_numbers.clear();
  std::istringstream lines(form.preamble);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#define ") || line.find("_address") == std::string::npos) continue;
    const std::uint64_t number = std::strtoull(&line[line.rfind(' ')], nullptr, 10);
    if (number >> 32 != 0) form.function_numbers.push_back(number);
  }
}

} // namespace cuport::module
