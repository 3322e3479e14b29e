#include "runtime_shim/device/ptx_text.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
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

std::string with_fast_divisions(const std::string& ptx) {
  return boost::replace_all_copy(ptx, "div.full.ftz.f32", "div.approx.ftz.f32");
}

std::string with_register_limit(std::string ptx, unsigned registers) {
  for (auto at = ptx.find(".entry "); at != ptx.npos; at = ptx.find(".entry ", at + 1))
    ptx.insert(ptx.find("\n{", at), "\n.maxnreg " + std::to_string(registers));
  return ptx;
}

std::string with_pointers_as_numbers(std::string ptx, std::string_view entry,
                                     std::span<const std::uint32_t> positions) {
  const std::size_t head = ptx.find(".entry " + std::string(entry) + '(');
  if (head == ptx.npos) return ptx;
  std::size_t start = head;
  for (std::uint32_t position = 0; ptx[start] != ')'; ++position) {
    // Such as ".param .u64 .ptr .global .align 4 blur_param_0".
    const std::size_t end = ptx.find_first_of(",)", start + 1);
    if (end == ptx.npos) break;
    const std::size_t mark = ptx.find(" .ptr .global", start), name = ptx.rfind(' ', end);
    const bool goes = mark < name && std::ranges::count(positions, position) != 0;
    if (goes) ptx.erase(mark, name - mark);
    start = goes ? end - (name - mark) : end;
  }
  return ptx;
}

std::string hidden_from_assembler(std::string_view source) {
  return "__asm__(\"/* cuport\");\n" + std::string(source) +
         "\n__kernel void __cuport_last(void) { __asm__ volatile(\"*/ .entry __cuport_last() {\"); "
         "}\n";
}

std::string without_hiding(std::string ptx) {
  constexpr std::string_view kOpening = "/* cuport";
  const std::size_t opening = ptx.find(kOpening), last = ptx.find("\n.entry __cuport_last(");
  const std::size_t end = ptx.find("\n}", last);
  if (opening > last || end == ptx.npos) return {};
  return ptx.erase(last, end + 2 - last).erase(opening, kOpening.size());
}

} // namespace cuport::runtime
