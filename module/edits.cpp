#include "module/edits.h"

#include "module/scan.h"
#include "module/tokens.h"
#include "support/descriptor.h"

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

namespace cuport::module {
namespace {

using Tokens = std::vector<std::string_view>;

// Editors on Windows save with a byte order mark, and PowerShell's `>` writes UTF-16.
std::string decoded(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) return std::string(text.substr(3));
  const bool is_little = text.starts_with("\xFF\xFE");
  if (!is_little && !text.starts_with("\xFE\xFF")) return std::string(text);
  std::string narrow; // Only comments can hold more than ASCII.
  for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
    const char low = text[is_little ? at : at + 1], high = text[is_little ? at + 1 : at];
    narrow += high == 0 && (low & 0x80) == 0 ? low : '?';
  }
  return narrow;
}

std::string between(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

// The translator names a type that may alias, or one of several versions of a struct, by a suffix.
std::string_view without_suffixes(std::string_view word) {
  for (;;) {
    const std::size_t at = word.rfind('_');
    if (at == std::string_view::npos || at == 0) return word;
    const std::string_view suffix = word.substr(at + 1);
    if (suffix != "alias" && suffix.find_first_not_of("0123456789") != std::string_view::npos)
      return word;
    word = word.substr(0, at);
  }
}

// A parameter's declaration, without what makes no difference to the host.
struct Declaration {
  explicit Declaration(std::string_view text) {
    constexpr std::array kIgnored = {"const", "volatile", "restrict", "struct",
                                     "union", "private",  "signed"};
    const Tokens tokens = tokens_of(text);
    Tokens words;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      std::string_view token = tokens[at];
      if (token == "__attribute__" && at + 1 < tokens.size()) {
        at = closing_bracket(tokens, at + 1);
      } else if (token == "[") {
        points_to_array = true;
        at = closing_bracket(tokens, at);
      } else if (token == "*") {
        type += '*';
      } else if (is_word(token)) {
        if (token.starts_with("__")) token.remove_prefix(2);
        if (std::ranges::count(kIgnored, token) == 0) words.push_back(token);
      }
    }
    if (words.empty()) return;
    name = words.back();
    words.pop_back();
    if (!words.empty() && words.back() == "unsigned") words.emplace_back("int");
    for (const std::string_view word : words)
      type += word == "unsigned" ? "u" : without_suffixes(word);
  }

  std::string type, name;
  bool points_to_array = false;
};

std::string declared(const Parameter& parameter) { return parameter.type + ' ' + parameter.name; }

// Empty if the host can go on passing the same arguments.
std::string change_in(const std::vector<Parameter>& wanted, const std::vector<std::string>& given) {
  if (wanted.size() != given.size())
    return "it has " + std::to_string(given.size()) + " parameters, and the program passes " +
           std::to_string(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Declaration before(declared(wanted[i])), after(given[i]);
    // A form spells a pointer to an array through a typedef.
    const bool is_same_type = before.type == after.type ||
                              (after.points_to_array && wanted[i].type.starts_with(wanted[i].name));
    const bool has_moved =
        after.name != before.name && std::ranges::count(wanted, after.name, &Parameter::name) != 0;
    if (!is_same_type || has_moved)
      return "parameter " + std::to_string(i + 1) + " is '" + given[i] +
             "', and the program passes '" + declared(wanted[i]) + "'";
  }
  return "";
}

// The last form for a target is the one without images, which `cuport translate` prints.
const Form* printed_form(const Kernel& kernel, Target target) {
  const auto found = std::find_if(kernel.forms.rbegin(), kernel.forms.rend(),
                                  [&](const Form& form) { return form.target == target; });
  return found == kernel.forms.rend() ? nullptr : &*found;
}

// What lies between two tokens becomes one space, or one line break, which may end a directive.
std::string without_comments(std::string_view text) {
  std::string code, gap = "\n";
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view token = text.substr(at, end_of_token(text, at) - at);
    at += token.size();
    const bool is_blank =
        token.find_first_of(" \t\r") == 0 || token.starts_with("//") || token.starts_with("/*");
    if (token == "\n" && !code.ends_with('\\'))
      gap = token;
    else if (is_blank)
      gap.resize(1, ' ');
    else
      code.append(std::exchange(gap, "")).append(token);
  }
  return code;
}

// So that the driver's messages name the user's file and lines.
std::string line_mark(const std::string& path, std::string_view before) {
  std::string name = path;
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\' || c < ' '; }, '_');
  return "\n#line " + std::to_string(std::ranges::count(before, '\n') + 1) + " \"" + name + "\"\n";
}

} // namespace

EditedKernels EditedKernels::read(const std::string& path) try {
  return {path, support::read_file(path)};
} catch (const std::system_error& error) {
  throw EditError(error.what());
}

EditedKernels::EditedKernels(std::string path, std::string_view text)
    : path_(std::move(path)), text_(decoded(text)) {
  const Tokens tokens = tokens_of(text_);
  for (std::size_t at = 0; at < tokens.size(); ++at)
    if (tokens[at] == "__kernel" || tokens[at] == "kernel") at = read_kernel(tokens, at);
  if (kernels_.empty())
    throw EditError("'" + path_ + "' has no kernel; start from what 'cuport translate' writes");
  const auto has = [&](std::string_view part) {
    return std::ranges::any_of(
        tokens, [&](std::string_view token) { return token.find(part) != std::string_view::npos; });
  };
  is_for_sub_groups_ = has("lane_group_") && has("sub_group_");
}

std::size_t EditedKernels::read_kernel(const Tokens& tokens, std::size_t at) {
  const auto offset = [&](std::size_t index) { return tokens[index].data() - text_.data(); };
  Definition kernel{.start = static_cast<std::size_t>(offset(at))};
  const auto require = [&](bool holds) {
    if (!holds)
      throw EditError(place(kernel.start) + ": cannot tell where this kernel ends; look for a "
                                            "missing bracket");
  };
  for (++at; at + 1 < tokens.size() && tokens[at] != "{" && tokens[at] != ";"; ++at) {
    if (tokens[at + 1] != "(") continue;
    const std::size_t close = closing_bracket(tokens, at + 1);
    require(close < tokens.size());
    if (tokens[at] == "__attribute__" || !kernel.entry.empty()) {
      kernel.attributes += between(tokens[at], tokens[close]) + ' ';
    } else {
      kernel.entry = tokens[at];
      for (std::size_t first = at + 2, end = first; first < close; first = ++end) {
        for (; end < close && tokens[end] != ","; ++end)
          if (tokens[end] == "(") end = closing_bracket(tokens, end);
        require(end > first);
        if (close - at > 3 || tokens[first] != "void")
          kernel.parameters.push_back(between(tokens[first], tokens[end - 1]));
      }
    }
    at = close;
  }
  if (at < tokens.size() && tokens[at] == ";") return at;
  require(at < tokens.size() && tokens[at] == "{" && !kernel.entry.empty());
  const std::size_t close = closing_bracket(tokens, at);
  require(close < tokens.size());
  if (std::ranges::count(kernels_, kernel.entry, &Definition::entry) != 0)
    throw EditError(place(kernel.start) + ": kernel '" + kernel.entry + "' is defined twice");
  kernel.body = offset(at) + 1;
  kernel.end = offset(close) + 1;
  kernels_.push_back(std::move(kernel));
  return close;
}

std::string EditedKernels::place(std::size_t offset) const {
  return path_ + ':' +
         std::to_string(std::ranges::count(std::string_view(text_).substr(0, offset), '\n') + 1);
}

std::vector<std::string> EditedKernels::entries() const {
  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const Definition& kernel : kernels_)
    if (!kernel.entry.starts_with(kInitializerPrefix)) names.push_back(kernel.entry);
  return names;
}

// Other kernels would cost time, and a mistake in one would cost all. Their directives stay.
std::string EditedKernels::without_kernels(std::size_t start, std::size_t end) const {
  std::string text = text_.substr(start, end - start);
  for (const Definition& kernel : kernels_) {
    if (kernel.start < start || kernel.end > end) continue;
    const std::string_view whole =
        std::string_view(text_).substr(kernel.start, kernel.end - kernel.start);
    for (const std::string_view token : tokens_of(whole))
      text.replace(token.data() - text_.data() - start, token.size(), token.size(), ' ');
    // A hint for a loop that has gone is an error.
    for (std::size_t at = whole.find("#pragma"); at != std::string_view::npos;
         at = whole.find("#pragma", at + 1))
      text.replace(kernel.start + at - start, 2, "//");
  }
  return text;
}

std::string EditedKernels::code_for(const std::string& entry) const {
  const auto own = std::ranges::find(kernels_, entry, &Definition::entry);
  if (own == kernels_.end()) return "";
  return without_comments(without_kernels(0, own->start) +
                          text_.substr(own->start, own->end - own->start) +
                          without_kernels(own->end, text_.size()));
}

std::string EditedKernels::initial_values() const {
  std::string bodies;
  for (const Definition& kernel : kernels_)
    if (kernel.entry.starts_with(kInitializerPrefix))
      bodies += without_comments(text_.substr(kernel.body, kernel.end - kernel.body));
  return bodies;
}

bool EditedKernels::apply_to(Kernel& kernel) const {
  const auto edited = std::ranges::find(kernels_, kernel.entry, &Definition::entry);
  if (edited == kernels_.end()) return false;
  const std::string title = place(edited->start) + ": kernel '" + kernel.entry + "'";
  const Form* printed = is_for_sub_groups_ ? printed_form(kernel, Target::SubGroups) : nullptr;
  if (printed == nullptr) printed = printed_form(kernel, Target::Portable);
  if (printed == nullptr)
    throw EditError(title + " was not translated, so its arguments are not known");
  if (const std::string change = change_in(printed->parameters, edited->parameters);
      !change.empty())
    throw EditError(title + " has a changed signature: " + change);

  Form form = *printed;
  form.reason = "from " + path_;
  form.needs_block_size |= text_.find("CUPORT_BLOCK_") != std::string::npos;
  form.attributes = edited->attributes;
  form.preamble = line_mark(path_, "") + without_kernels(0, edited->start) + '\n';
  for (std::size_t i = 0; i < form.parameters.size(); ++i) {
    // What the translator proved of its own code need not hold for the edit.
    Parameter& parameter = form.parameters[i];
    parameter.may_restrict = false;
    parameter.is_written = true;
    const std::string& given = edited->parameters[i];
    const Tokens tokens = tokens_of(given);
    if (is_word(tokens.back()) && tokens.size() > 1) {
      parameter.name = tokens.back();
      parameter.type = between(tokens.front(), tokens[tokens.size() - 2]);
      continue;
    }
    parameter.name = Declaration(given).name;
    parameter.type = "cuport_parameter_" + std::to_string(i);
    form.preamble += "typedef";
    for (const std::string_view token : tokens)
      form.preamble.append(" ") += token == parameter.name ? parameter.type : token;
    form.preamble += ";\n";
  }
  // The rest of the file follows the kernel, and an empty function takes the form's last brace.
  form.body = line_mark(path_, std::string_view(text_).substr(0, edited->body)) +
              text_.substr(edited->body, edited->end - edited->body) +
              without_kernels(edited->end, text_.size()) + "\nvoid cuport_end_of_file(void) {";
  scan_source(form);
  // The text has the whole file's floating point, which says nothing about a kernel of integers.
  form.may_contract &=
      kernel.forms.empty() || std::ranges::any_of(kernel.forms, &Form::may_contract);
  kernel.forms = {std::move(form)};
  return true;
}

} // namespace cuport::module
