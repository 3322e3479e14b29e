// Finds what may be names of files in a source, a Makefile or a command. Most of them name nothing,
// and whoever asks finds that out by looking.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace cuport::suite {

enum class Language : unsigned char {
  Unit, // CUDA, C or C++ that a compiler is given.
  Header,
  Script, // A Makefile, a CMake file or a script.
  Prose,  // For people, and never searched.
  Data,
};

Language language_of(const std::filesystem::path& file);

struct Mentions {
  bool are_of_script = false;
  std::set<std::string> relative; // "$(ROOT)/common" gives "common".
  std::set<std::string> absolute;
  std::set<std::string> include_folders; // Those of the absolute ones that follow -I.
};

Mentions mentions_in(std::string_view text, Language language);

} // namespace cuport::suite
