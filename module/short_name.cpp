#include "module/short_name.h"

#include <algorithm>
#include <vector>

namespace cuport::module {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr std::size_t kMostTypes = 4;

std::string_view last_scope(std::string_view name) { return name.substr(name.rfind(':') + 1); }

// The names between the angle brackets and commas of a list, however deeply they nest.
std::vector<std::string_view> names_in(std::string_view arguments) {
  std::vector<std::string_view> names;
  std::size_t start = 0;
  int parentheses = 0;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const char letter = arguments[at];
    parentheses += (letter == '(') - (letter == ')');
    if (parentheses > 0 || (letter != '<' && letter != '>' && letter != ',')) continue;
    std::string_view name = arguments.substr(start, at - start);
    start = at + 1;
    name = name.substr(0, name.find_last_not_of(" *&") + 1);
    name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
    if (name.starts_with("const ")) name.remove_prefix(6);
    if (name.ends_with(" const")) name.remove_suffix(6);
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

// Empty for a value, and for what belongs to a library.
std::string_view shown_type(std::string_view name) {
  for (const std::string_view mark : {"(lambda at", "'lambda", "{lambda", "::$_"})
    if (name.find(mark) != kNotFound) return "lambda";
  if (name.starts_with("(anonymous namespace)")) return last_scope(name);
  for (const std::string_view start : {"cub::", "thrust::", "cuda::", "std::", "::", "(", "-"})
    if (name.starts_with(start)) return {};
  const bool is_value = name == "true" || name == "false" || (name[0] >= '0' && name[0] <= '9');
  return is_value || name == "void" || name == "const" ? "" : last_scope(name);
}

// Thrust runs most algorithms through two general kernels. It names the algorithm in the scope of
// their argument, as in thrust::cuda_cub::__fill::functor.
std::string title_of(std::string_view kernel, const std::vector<std::string_view>& arguments) {
  constexpr std::string_view kScope = "::cuda_cub::__";
  const std::string_view own = last_scope(kernel);
  const bool is_loop = kernel.find("::for_each::") != kNotFound;
  if (is_loop || own.starts_with("_kernel_agent"))
    for (const std::string_view name : arguments)
      if (const std::size_t at = name.find(kScope); at != kNotFound) {
        const std::string_view inner = name.substr(at + kScope.size());
        return "thrust::" + std::string(is_loop ? inner.substr(0, inner.find(':')) : inner);
      }
  return std::string(kernel.substr(0, kernel.find(':'))) +
         "::" + std::string(is_loop ? "for_each" : own);
}

} // namespace

bool is_cccl_name(const std::string& name) {
  return name.starts_with("cub::") || name.starts_with("thrust::");
}

std::string short_kernel_name(const std::string& name) {
  const std::size_t open = name.find('<');
  if (!is_cccl_name(name) || open == kNotFound) return name;
  const std::vector<std::string_view> arguments = names_in(std::string_view(name).substr(open));
  std::vector<std::string_view> types;
  std::string list;
  for (const std::string_view argument : arguments) {
    const std::string_view type = shown_type(argument);
    if (type.empty() || types.size() == kMostTypes || std::ranges::count(types, type) > 0) continue;
    types.push_back(type);
    list += (list.empty() ? "<" : ", ") + std::string(type);
  }
  return title_of(std::string_view(name).substr(0, open), arguments) + list +
         (list.empty() ? "" : ">");
}

} // namespace cuport::module
