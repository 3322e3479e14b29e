#include "runtime_shim/device/ptx_text.h"

#include <regex>

namespace cuport::runtime {

std::string with_flushing_arithmetic(std::string_view ptx) {
  // `.ftz` stands after the rounding, and before the saturation and the types.
  static const std::regex kArithmetic(
      R"(((?:^|[\s{;])(?:add|sub|mul|fma|div|rcp|r?sqrt|min|max|abs|neg|lg2|ex2|sin|cos|cvt))"
      R"((?:\.r[nzmp]i?|\.approx|\.full)?)((?:\.sat)?(?:\.[suf](?:32|64))?\.f32\s))");
  std::string result;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, std::min(ptx.find('\n'), ptx.size() - 1) + 1);
    ptx.remove_prefix(line.size());
    if (line.find(".f32") == line.npos || line.find(".ftz") != line.npos)
      result += line;
    else
      result += std::regex_replace(std::string(line), kArithmetic, "$1.ftz$2");
  }
  return result;
}

std::string with_register_limit(std::string ptx, unsigned registers) {
  for (auto at = ptx.find(".entry "); at != ptx.npos; at = ptx.find(".entry ", at + 1))
    ptx.insert(ptx.find("\n{", at), "\n.maxnreg " + std::to_string(registers));
  return ptx;
}

} // namespace cuport::runtime
