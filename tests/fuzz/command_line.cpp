// Any words give a request or a UsageError, and so does any compile_commands.json.
#include "cli/cc/command_line.h"
#include "cli/cc/project/sources.h"
#include "tests/fuzz/fuzz.h"

#include <algorithm>

namespace {

using namespace cuport::driver;

// Options files would be read from this machine.
bool names_a_file(const std::string& word) {
  return word.starts_with('@') || word.find("optf") != std::string::npos ||
         word.find("options-file") != std::string::npos;
}

void try_words(const Words& words) {
  if (std::ranges::any_of(words, names_a_file)) return;
  try {
    const Request request = parse_command_line(words);
    for (const std::string& input : request.inputs)
      cuport::fuzz::require(!input.starts_with('-') || input == "-");
    add_recorded_flags(request, words);
  } catch (const UsageError&) {
    return;
  }
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = cuport::fuzz::as_text(data, size);
  try_words(split_words(text));
  try {
    for (const ProjectSource& source : read_compile_commands(text, "/build"))
      try_words(source.flags);
  } catch (const UsageError&) {
    return 0;
  }
  return 0;
}
