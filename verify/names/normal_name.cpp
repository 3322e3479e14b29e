#include "verify/names/normal_name.h"

#include "module/short_name.h"
#include "verify/names/names.h"

#include <llvm/Demangle/Demangle.h>

#include <fnmatch.h>

#include <algorithm>
#include <charconv>

namespace cuport::names {
namespace {

constexpr auto kNowhere = std::string::npos;
constexpr std::size_t kLongestSymbol = 1 << 13; // The demangler recurses without limit.

// Takes "24_" off the front and gives 24, or gives 0.
std::size_t take_length(std::string_view& text) {
  std::size_t length = 0;
  const std::size_t digits =
      std::from_chars(text.data(), text.data() + text.size(), length).ptr - text.data();
  if (digits >= text.size() || text[digits] != '_' || length >= text.size() - digits) return 0;
  text.remove_prefix(digits + 1);
  return length;
}

// nvcc's id of a source is "_30f4720c_4_n_cu_...": a hash, and the file's name after its length.
std::string file_tag_in(const std::string& symbol) {
  for (const std::string_view mark : {"_INTERNAL_", "_GLOBAL__N__"})
    if (const std::size_t at = symbol.find(mark); at != kNowhere) {
      std::string_view rest = std::string_view(symbol).substr(at + mark.size());
      rest.remove_prefix(rest.find('_') + 1);
      const std::size_t length = take_length(rest);
      return std::string(rest.substr(0, length));
    }
  return {};
}

// Under -rdc, what is static starts with "__nv_static_", the id's length, the id and "_".
std::string take_static_prefix(std::string& symbol) {
  constexpr std::string_view kPrefix = "__nv_static_";
  if (!symbol.starts_with(kPrefix)) return {};
  std::string_view rest = std::string_view(symbol).substr(kPrefix.size());
  const std::size_t length = take_length(rest);
  if (length == 0 || length >= rest.size()) return {};
  std::string tag = file_tag_in("_INTERNAL" + std::string(rest.substr(0, length)));
  symbol = std::string(rest.substr(length + 1));
  return tag;
}

// Takes the demangler's text, and leaves out the namespace that nvcc puts static things in, and
// those in which CCCL spells out its release and every architecture of the build.
std::string tidy(char* owned) {
  std::string text = owned ? owned : "";
  std::free(owned);
  const auto is_word = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::find_if_not(text.begin() + at, text.end(), is_word) - text.begin();
    const std::string_view word = std::string_view(text).substr(at, end - at);
    const bool is_release =
        (word.starts_with("CUB_") || word.starts_with("THRUST_")) && word.find("_SM_") != kNowhere;
    if ((word.starts_with("_INTERNAL_") || is_release) && text.compare(end, 2, "::") == 0)
      text.erase(at, end + 2 - at);
    else
      at = end + 1;
  }
  return text;
}

} // namespace

NormalName NormalName::of(std::string symbol) {
  NormalName normal = {.file_tag = take_static_prefix(symbol)};
  if (normal.file_tag.empty()) normal.file_tag = file_tag_in(symbol);
  llvm::ItaniumPartialDemangler parts;
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestSymbol ||
      parts.partialDemangle(symbol.c_str())) {
    normal.name = symbol;
  } else if (parts.isFunction()) {
    normal.name = tidy(parts.getFunctionName(nullptr, nullptr));
    normal.parameters = tidy(parts.getFunctionParameters(nullptr, nullptr));
  } else {
    normal.name = tidy(parts.finishDemangle(nullptr, nullptr));
    const std::size_t digits = symbol.find_last_not_of("0123456789");
    if (symbol.starts_with("_ZZ") && symbol[digits] == '_') normal.twin = symbol.substr(digits);
  }
  return normal;
}

std::string file_tag_of(const std::string& path) {
  std::string tag = path.substr(path.rfind('/') + 1);
  std::ranges::replace_if(tag, [](unsigned char c) { return !std::isalnum(c); }, '_');
  return tag;
}

std::string display_name(const std::string& symbol) {
  const bool is_routine = symbol.starts_with("cublas") || symbol.starts_with("cusparse");
  for (const std::string_view suffix : {"_v2", "_flat"})
    if (const std::size_t at = symbol.find(suffix); at != kNowhere && is_routine)
      return std::string(symbol).erase(at, suffix.size());
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  std::string name = NormalName::of(symbol).name;
  for (std::size_t at; (at = name.find(kAnonymous)) != kNowhere;) name.erase(at, kAnonymous.size());
  return module::short_kernel_name(name);
}

bool selects(const std::string& pattern, const std::string& symbol) {
  const auto packed = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  const std::string full = display_name(symbol), wanted = packed(pattern);
  const std::string scoped = full.substr(0, full.find('<'));
  const std::size_t colon = scoped.rfind(':') + 1;
  return std::ranges::any_of(
      std::array{full, scoped, full.substr(colon), scoped.substr(colon), symbol},
      [&](const std::string& name) {
        return packed(name) == wanted || fnmatch(wanted.c_str(), packed(name).c_str(), 0) == 0;
      });
}

} // namespace cuport::names
