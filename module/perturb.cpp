#include "module/perturb.h"

#include "module/tokens.h"

#include <algorithm>
#include <array>
#include <map>

namespace cuport::module {
namespace {

// By two units in the last place. CUDA's fast functions also have an
// absolute error.
constexpr std::string_view kNudges = R"(
__attribute__((overloadable)) float cuport_nudge(float x) {
  return x * (1 + CUPORT_WAY(as_uint(x)) * 0x1p-22f);
}
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__attribute__((overloadable)) double cuport_nudge(double x) {
  return x * (1 + CUPORT_WAY(as_ulong(x)) * 0x1p-51);
}
#endif
float cuport_nudge_fast(float x) { return x + CUPORT_WAY(as_uint(x)) * 0x1p-21f * (1 + fabs(x)); }
)";

// The name of what moves a function's result, or nothing if every library gives the same one.
std::string_view nudge_of(std::string_view function) {
  constexpr std::array kInexact = {"acos",   "acosh", "asin",  "asinh", "atan",   "atan2", "atanh",
                                   "cbrt",   "cos",   "cosh",  "cospi", "erf",    "erfc",  "exp",
                                   "exp10",  "exp2",  "expm1", "hypot", "lgamma", "log",   "log10",
                                   "log1p",  "log2",  "pow",   "pown",  "powr",   "rsqrt", "sin",
                                   "sincos", "sinh",  "sinpi", "tan",   "tanh",   "tgamma"};
  constexpr std::array kFast = {"fast_cos", "fast_log", "fast_log10", "fast_log2", "fast_sin"};
  if (std::ranges::count(kFast, function) != 0) return "cuport_nudge_fast";
  const bool is_inexact =
      std::ranges::count(kInexact, function) != 0 || function.starts_with("native_");
  return is_inexact ? "cuport_nudge" : "";
}

// `depth` is that of braces at the start. Outside all of them a name is being declared.
bool wrap_calls(std::string& text, int depth, std::string_view (*wrapper_of)(std::string_view)) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  std::multimap<std::size_t, std::string, std::greater<>> insertions;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    depth += tokens[i] == "{" ? 1 : tokens[i] == "}" ? -1 : 0;
    const std::string_view nudge = depth > 0 && tokens[i + 1] == "(" ? wrapper_of(tokens[i]) : "";
    const std::size_t close = nudge.empty() ? tokens.size() : closing_bracket(tokens, i + 1);
    if (close == tokens.size()) continue;
    insertions.emplace(tokens[i].data() - text.data(), std::string(nudge) + '(');
    insertions.emplace(tokens[close].data() - text.data(), ")");
  }
  for (const auto& [at, inserted] : insertions) text.insert(at, inserted);
  return !insertions.empty();
}

bool wrap_calls(Form& form, std::string_view (*wrapper_of)(std::string_view)) {
  const bool in_preamble = wrap_calls(form.preamble, 0, wrapper_of);
  return wrap_calls(form.body, 1, wrapper_of) || in_preamble;
}

// By four units in the last place. Equal values stay equal and round ones stay put, so a comparison
// that is exact in the original stays so.
constexpr std::string_view kJitter = R"(
#define CUPORT_JITTER(bits) (((uint)(bits) + CUPORT_SEED) * 0x9E3779B1u * (CUPORT_SEED | 1) >> 31 \
                             ^ CUPORT_SIDE ? 4 : -4)
float cuport_jitter_float(float x) {
  return isnormal(x) && as_uint(x) << 24 ? as_float(as_uint(x) + CUPORT_JITTER(as_uint(x))) : x;
}
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
double cuport_jitter_double(double x) {
  return isnormal(x) && as_ulong(x) << 40 ? as_double(as_long(x) + CUPORT_JITTER(as_long(x))) : x;
}
#endif
)";

// The place of the `;`, `,` or closing bracket that ends the expression at `start`.
std::size_t end_of_expression(std::span<const std::string_view> tokens, std::size_t start) {
  for (std::size_t i = start; i < tokens.size(); ++i) {
    if (tokens[i] == "(" || tokens[i] == "[" || tokens[i] == "{")
      i = closing_bracket(tokens, i);
    else if (tokens[i].size() == 1 && tokens[i].find_first_of(";,)]}") == 0)
      return i;
  }
  return tokens.size();
}

// Wraps what is assigned to the variables that were last declared as `float` or `double`.
bool wrap_assignments(std::string& text, int depth) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  std::map<std::string_view, std::string_view> types;
  std::multimap<std::size_t, std::string, std::greater<>> insertions;
  for (std::size_t i = 1; i + 3 < tokens.size(); ++i) {
    depth += tokens[i] == "{" ? 1 : tokens[i] == "}" ? -1 : 0;
    if (!is_word(tokens[i]) || tokens[i - 1] == "." || tokens[i - 1] == ">") continue;
    if (tokens[i - 1] == "*" ||
        (is_word(tokens[i - 1]) && tokens[i - 1] != "else" && tokens[i - 1] != "return")) {
      // After a star it may be a factor, which is never assigned to.
      if (tokens[i - 1] != "*" || tokens[i + 1] == "=") types[tokens[i]] = tokens[i - 1];
    }
    const std::string_view type = types[tokens[i]];
    const bool is_compound = tokens[i + 1].find_first_of("+-*/") == 0;
    const std::size_t sign = i + (is_compound ? 2 : 1);
    if (depth == 0 || (type != "float" && type != "double") || tokens[sign] != "=" ||
        tokens[sign + 1] == "=")
      continue;
    const std::size_t end = end_of_expression(tokens, sign + 1);
    if (end >= tokens.size() ||
        std::string_view(tokens[sign].data(), tokens[end].data()).find('#') != std::string::npos)
      continue;
    // `x += y` becomes `x += y, x = jitter(x)`.
    const std::string call = "cuport_jitter_" + std::string(type) + '(', name(tokens[i]);
    if (!is_compound)
      insertions.emplace(tokens[sign + 1].data() - text.data(), call);
    else if (tokens[end] != ";")
      continue;
    insertions.emplace(tokens[end].data() - text.data(),
                       is_compound ? ", " + name + " = " + call + name + ')' : ")");
  }
  for (const auto& [at, inserted] : insertions) text.insert(at, inserted);
  return !insertions.empty();
}

} // namespace

bool unfuse(Form& form) {
  constexpr std::string_view kFused = "contract(fast)";
  const std::size_t at = form.preamble.find(kFused);
  if (at == std::string::npos || !form.may_contract) return false;
  form.preamble.replace(at, kFused.size(), "contract(off)");
  form.preamble.insert(0, "#pragma OPENCL FP_CONTRACT OFF\n");
  return true;
}

bool nudge(Form& form, Nudge direction) {
  if (!wrap_calls(form, nudge_of)) return false;
  const std::string way = direction == Nudge::Up     ? "1"
                          : direction == Nudge::Down ? "-1"
                                                     : "(uint)(bits) * 0x9E3779B1u >> 31 ? 1 : -1";
  form.preamble.insert(0, "#define CUPORT_WAY(bits) (" + way + ")" + std::string(kNudges));
  return true;
}

// It runs faster, and two readings are never alike.
bool change_clock(Form& form) {
  const auto wrapper_of = [](std::string_view function) -> std::string_view {
    return function == "cycle_count" ? "CUPORT_OTHER_CLOCK" : "";
  };
  if (!wrap_calls(form, wrapper_of)) return false;
  form.preamble.insert(0, "#define CUPORT_OTHER_CLOCK(time) ((time) * 1009 + __LINE__ * 7919)\n");
  return true;
}

bool reverse_blocks(Form& form) {
  if (!form.reads_block_index) return false;
  form.preamble.insert(0, "#define get_group_id(d) (get_num_groups(d) - 1 - get_group_id(d))\n");
  return true;
}

bool jitter(Form& form, unsigned number) {
  const bool in_preamble = wrap_assignments(form.preamble, 0);
  if (!wrap_assignments(form.body, 1) && !in_preamble) return false;
  form.preamble.insert(0, "#define CUPORT_SEED " + std::to_string(0x85EBCA6BU * (number / 2 + 1)) +
                              "u\n#define CUPORT_SIDE " + std::to_string(number % 2) +
                              std::string(kJitter));
  return true;
}

void split(Form& form, bool by_blocks) {
  form.parameters.push_back({.name = "cuport_split", .type = "uint", .size = 4});
  const std::string number = by_blocks
                                 ? "(get_group_id(2) * get_num_groups(1) + get_group_id(1)) * "
                                   "get_num_groups(0) + get_group_id(0)"
                                 : "(get_global_id(2) * get_global_size(1) + get_global_id(1)) * "
                                   "get_global_size(0) + get_global_id(0)";
  form.body.insert(0, "  const ulong cuport_part = " + number + R"(;
  const ulong cuport_hash = cuport_part * 0x9E3779B97F4A7C15UL;
  const uint cuport_bits = cuport_split >> 31 ? cuport_split >> 16 & 31 : 1;
  const ulong cuport_side = cuport_split >> 30 == 2 ? cuport_part
                            : cuport_split >> 30 == 3 || cuport_split < 4
                                ? cuport_hash >> (64 - cuport_bits)
                                : cuport_part >> (cuport_split / 2 - 2);
  if (cuport_split != 0 && ((cuport_side ^ cuport_split) & ((1 << cuport_bits) - 1)) != 0) return;
)");
}

} // namespace cuport::module
