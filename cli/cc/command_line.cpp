#include "cli/cc/command_line.h"

#include "cli/cc/flags.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>
#include <filesystem>

namespace cuport::driver {
namespace {

constexpr int kDeepestOptionsFile = 16;
constexpr int kMostOptionsFiles = 1024;

// A comma stays in its item after a backslash, and between double quotes.
Words split_list(const std::string& list) {
  Words items(1);
  bool quoted = false;
  for (const char letter : list) {
    std::string& item = items.back();
    if (letter == '"') quoted = !quoted;
    if (letter == ',' && item.ends_with('\\'))
      item.back() = ',';
    else if (letter == ',' && !quoted)
      items.emplace_back();
    else
      item += letter;
  }
  std::erase(items, "");
  return items;
}

Words items_of(const std::string& value, Takes takes) {
  if (takes == Takes::Nothing || takes == Takes::Value) return {value};
  if (takes == Takes::Paths && llvm::sys::fs::exists(value)) return {value};
  if (takes != Takes::Commands) return split_list(value);
  Words words;
  for (const std::string& item : split_list(value)) append(words, split_words(item));
  return words;
}

// Replaces @file and --options-file with the words in the file.
class Expander {
public:
  Words expand(const Words& arguments, int depth = 0) {
    Words expanded;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const llvm::StringRef argument = arguments[i];
      const auto [name, attached] = argument.ltrim('-').split('=');
      if (argument.starts_with("@")) {
        append(expanded, read(argument.drop_front().str(), depth));
      } else if (argument.starts_with("-") && find_flag(name) == find_flag("options-file")) {
        if (attached.empty() && ++i == arguments.size())
          throw UsageError("'" + argument.str() + "' needs a value");
        for (const std::string& path :
             items_of(attached.empty() ? arguments[i] : attached.str(), Takes::Paths))
          append(expanded, read(path, depth));
      } else {
        expanded.push_back(argument.str());
      }
    }
    return expanded;
  }

private:
  Words read(const std::string& path, int depth) {
    if (depth == kDeepestOptionsFile)
      throw UsageError("options file '" + path + "' includes itself");
    if (++files_ > kMostOptionsFiles)
      throw UsageError("too many options files, the last of them '" + path + "'");
    // A device such as /dev/zero never ends.
    if (std::error_code ignored; std::filesystem::is_character_file(path, ignored))
      throw UsageError("options file '" + path + "' is a device");
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      throw UsageError("cannot read options file '" + path + "': " + file.getError().message());
    llvm::StringRef text = (*file)->getBuffer();
    text.consume_front("\xEF\xBB\xBF"); // UTF-8's byte order mark.
    if (text.contains('\0')) throw UsageError("options file '" + path + "' is not UTF-8 text");
    return expand(split_words(text), depth + 1);
  }

  int files_ = 0;
};

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value;
};

Match match_flag(llvm::StringRef argument) {
  const bool two_dashes = argument.starts_with("--");
  const llvm::StringRef text = argument.drop_front(two_dashes ? 2 : 1);
  if (const Flag* flag = find_flag(text)) return {flag, std::nullopt};
  const auto [name, value] = text.split('=');
  if (const Flag* flag = find_flag(name); flag && flag->takes != Takes::Nothing)
    return {flag, value.str()};
  const llvm::StringRef letter = text.take_front();
  if (!two_dashes && !letter.empty() && llvm::StringRef("DILOUl").contains(letter))
    return {find_flag(letter), text.drop_front().str()};
  if (unsigned threads = 0; letter == "t" && !text.drop_front().getAsInteger(10, threads))
    return {find_flag(letter), text.drop_front().str()};
  return {};
}

// nvcc's -Werror needs a list of kinds. cuport's may also stand alone.
bool is_warning_kinds(const std::string& word) {
  Request ignored;
  try {
    for (const std::string& kind : split_list(word)) find_flag("Werror")->apply(ignored, kind);
  } catch (const UsageError&) {
    return false;
  }
  return true;
}

void apply(const Flag& flag, const std::string& value, const std::string& argument,
           Request& request) {
  if (flag.support == Support::Refused)
    throw UsageError("'" + argument + "' is not supported: " + std::string(flag.help));
  if (!flag.apply) return;
  try {
    for (const std::string& item : items_of(value, flag.takes)) flag.apply(request, item);
  } catch (const UsageError& error) {
    throw UsageError("in '" + argument + "': " + error.what());
  }
}

// Correct rounding is one switch in OpenCL, so either operation keeps it on for both.
void settle_numerics(Request& request) {
  module::BuildSettings& settings = request.translation.settings;
  settings.flush_denormals = request.flush_denormals.value_or(request.fast_math);
  settings.fast_divide = request.fast_math && !request.precise_divide.value_or(false);
  settings.precise_divide_sqrt = request.precise_divide.value_or(!request.fast_math) ||
                                 request.precise_sqrt.value_or(!request.fast_math);
}

// `rest` is empty, or starts with "--".
void settle_running(const Words& rest, Request& request) {
  if (request.goal == Goal::Help || request.goal == Goal::Version) return;
  request.run = request.run || request.run_only;
  if (request.run && (request.goal != Goal::Program || request.shared))
    throw UsageError("there is no program to run: a flag such as -c, -E or -shared asks for less");
  if (rest.empty()) return;
  if (request.goal == Goal::OpenCl || request.goal == Goal::Export) {
    for (const std::string& path : std::span(rest).subspan(1))
      request.inputs.push_back(as_operand(path));
    return;
  }
  if (!request.run) throw UsageError("arguments follow '--', but no program is to be run");
  append(request.run_arguments, {rest.begin() + 1, rest.end()});
}

void forward(const Words& unknown, Request& request) {
  if (!unknown.empty() && llvm::sys::fs::exists(unknown[0]))
    throw UsageError("unknown flag '" + unknown[0] + "'; for the file, write './" + unknown[0] +
                     "'");
  if (!unknown.empty() && !request.forward_unknown)
    throw UsageError("unknown flag '" + unknown[0] +
                     "'; see --help, or put -Xcompiler before a flag for the host compiler");
  append(request.host_flags, unknown);
}

std::string spelling(const Flag& flag) {
  return flag.name.empty() ? "--" + std::string(flag.long_name) : "-" + std::string(flag.name);
}

std::string names_with(Support support) {
  constexpr std::size_t kWidth = 96;
  std::string text;
  std::string line = " ";
  for (const Flag& flag : all_flags()) {
    if (flag.support != support) continue;
    if (line.size() + spelling(flag).size() > kWidth) text += std::exchange(line, " ") + "\n";
    line += " " + spelling(flag);
  }
  return text + line + "\n";
}

// `is_recorded` is for the flags of another compilation, which may have asked for PTX.
void read_flags(const Words& arguments, bool is_recorded, Request& request) {
  const Words words = Expander().expand(arguments);
  Words unknown;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with('-')) {
      request.inputs.push_back(word);
      continue;
    }
    auto [flag, value] = match_flag(word);
    if (!flag) {
      unknown.push_back(word);
      continue;
    }
    const bool is_last = i + 1 == words.size();
    if (!value && flag->name == "Werror" && (is_last || !is_warning_kinds(words[i + 1])))
      value = "all-warnings";
    if (!value && flag->takes != Takes::Nothing) {
      if (is_last) throw UsageError("'" + word + "' needs a value");
      value = words[++i];
    }
    if (!is_recorded || flag->support != Support::Refused)
      apply(*flag, value.value_or(""), word, request);
  }
  forward(unknown, request);
  settle_numerics(request);
}

} // namespace

Words split_words(std::string_view text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

Request add_recorded_flags(Request request, const Words& arguments) {
  request.forward_unknown = true;
  read_flags(arguments, /*is_recorded=*/true, request);
  return request;
}

Request parse_command_line(const Words& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  Request request;
  read_flags({arguments.begin(), dashes}, /*is_recorded=*/false, request);
  settle_running({dashes, arguments.end()}, request);
  return request;
}

std::string help_text() {
  constexpr std::size_t kColumn = 36;
  std::string text = "Compiles and links CUDA programs for OpenCL devices, in place of nvcc.\n\n"
                     "Usage: cuport-cc [flags] files\n\n"
                     "Files: .cu, .cpp, .cc, .cxx, .c, .o, .a and .so. nvcc's long names for the "
                     "flags work too.\n\n";
  for (const Flag& flag : all_flags()) {
    if (flag.support != Support::CarriedOut) continue;
    std::string usage = "  " + spelling(flag) + (flag.takes == Takes::Nothing ? "" : " VALUE");
    usage.resize(std::max(kColumn, usage.size() + 1), ' ');
    text += usage + std::string(flag.help) + "\n";
  }
  return text + "\nAccepted, and without effect on an OpenCL device:\n" +
         names_with(Support::Hint) + "\nRefused:\n" + names_with(Support::Refused);
}

} // namespace cuport::driver
