#include "bench/suite/copy/mentions.h"

#include <re2/re2.h>

#include <algorithm>

namespace cuport::suite {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> all) {
  return std::ranges::find(all, word) != all.end();
}

void add_mention(std::string word, Mentions& found) {
  const bool is_include = word.starts_with("-I");
  if (is_include || word.starts_with("-L")) word.erase(0, 2);
  if (word.starts_with('$') || word.starts_with(')') || word.starts_with('}')) {
    if (const std::size_t slash = word.find('/'); slash != word.npos)
      found.relative.insert(word.substr(slash + 1));
  } else if (word.starts_with('/')) {
    (is_include ? found.include_folders : found.absolute).insert(word);
  } else if (word.find_first_of("./") != word.npos) {
    found.relative.insert(word);
  }
}

void add_matches(const RE2& pattern, std::string_view text, Mentions& found) {
  re2::StringPiece rest(text.data(), text.size());
  for (std::string word; RE2::FindAndConsume(&rest, pattern, &word);) {
    for (std::size_t at; (at = word.find("\\ ")) != word.npos;) word.erase(at, 1);
    add_mention(word, found);
  }
}

} // namespace

Language language_of(const std::filesystem::path& file) {
  const std::string name = file.filename(), extension = file.extension();
  if (is_among(extension, {".cu", ".cpp", ".cc", ".cxx", ".c"})) return Language::Unit;
  if (is_among(extension, {".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".tpp", ".tcc"}))
    return Language::Header;
  if (name.starts_with("README") || name.starts_with("LICENSE") ||
      is_among(extension, {".md", ".rst", ".html", ".tex", ".toml"}))
    return Language::Prose;
  if (name.starts_with("Make") || name.starts_with("make") ||
      is_among(name, {"GNUmakefile", "CMakeLists.txt", "configure", "run"}) ||
      is_among(extension, {".mk", ".mak", ".make", ".cmake", ".config", ".inc", ".sh", ".py"}))
    return Language::Script;
  return Language::Data;
}

Mentions mentions_in(std::string_view text, Language language) {
  static const RE2 in_quotes(R"re("([^"\n]+)")re", RE2::Latin1);
  static const RE2 in_apostrophes(R"('([^'\n]+)')", RE2::Latin1);
  static const RE2 in_angles(R"(include\s*<([^>\n]+)>)", RE2::Latin1);
  static const RE2 bare(R"(([$)}]?(?:\\ |[^\s"'`=,;:(){}<>|&$*%\\])+))", RE2::Latin1);
  Mentions found{.are_of_script = language == Language::Script};
  if (language == Language::Prose) return found;
  // A list of input files is data that names other data.
  if (language == Language::Data && text.find("../") == text.npos) return found;
  add_matches(in_quotes, text, found);
  if (language == Language::Unit || language == Language::Header) {
    add_matches(in_angles, text, found);
  } else {
    add_matches(in_apostrophes, text, found);
    add_matches(bare, text, found);
  }
  return found;
}

} // namespace cuport::suite
