#include "translator/emit/support.h"

#include "translator/emit/text.h"
#include "translator/ir/builtin.h"

#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace cuport::emit {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

// Where the comment, string or word that starts at `at` ends.
std::size_t token_end(std::string_view code, std::size_t at) {
  const std::string_view rest = code.substr(at);
  if (rest.starts_with("//")) return std::min(code.find('\n', at), code.size());
  std::size_t end = at + 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (end < code.size() && code[end] != rest[0]) end += code[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  while (is_word_character(rest[0]) && end < code.size() && is_word_character(code[end])) ++end;
  return end;
}

// Empty unless the chunk defines or declares such a function at the start of a line.
std::string prototype_in(const std::string& chunk, const std::string& name) {
  const std::string call = " " + name + "(";
  for (auto at = chunk.find(call); at != std::string::npos; at = chunk.find(call, at + 1)) {
    const std::size_t start = chunk.rfind('\n', at) + 1, end = chunk.find_first_of("{;", start);
    if (!is_word_character(chunk[start]) || end < at) continue;
    std::istringstream words(chunk.substr(start, end - start));
    std::string prototype;
    for (std::string word; words >> word;)
      if (!word.ends_with("inline))")) prototype += (prototype.empty() ? "" : " ") + word;
    return laid_out(prototype + ";", 0);
  }
  return "";
}

// The start of a chunk that turns an optimiser off for the rest of the file, or nothing.
std::string optimizer_switch_in(const std::string& chunk) {
  constexpr std::string_view kSwitch = "#pragma clang optimize off\n#endif\n";
  const std::size_t at = chunk.find(kSwitch);
  return at == std::string::npos ? "" : chunk.substr(0, at + kSwitch.size()) + "\n";
}

void end_paragraph(std::string& text) {
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
}

} // namespace

std::vector<std::string> identifiers_in(std::string_view code) {
  std::vector<std::string> found;
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t end = token_end(code, at);
    if (is_word_character(code[at])) found.emplace_back(code.substr(at, end - at));
    at = end;
  }
  return found;
}

Support::Support(const std::string& folder) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".cl") files.insert(entry.path());
  for (const std::filesystem::path& file : files) {
    std::ifstream in(file);
    std::string names;
    std::string text;
    for (std::string line; std::getline(in, line);) {
      if (!line.starts_with("//@ ")) {
        text += line + "\n";
        continue;
      }
      add(names, std::move(text));
      names = line.substr(4);
      text.clear();
    }
    add(names, std::move(text));
  }
}

void Support::add(const std::string& names, std::string text) {
  while (text.ends_with("\n\n")) text.pop_back();
  const bool generic = names.find("$S") != std::string::npos;
  using enum ir::Space;
  for (const ir::Space space : {Global, Local, Private, Constant}) {
    std::istringstream words(ir::with_space(names, space));
    for (std::string name; words >> name;)
      if (!generic || !by_name_.contains(name)) by_name_[name] = chunks_.size();
    chunks_.push_back(ir::with_space(text, space));
    if (!generic) break;
  }
}

std::string Support::code_for(const std::vector<std::string>& identifiers) const {
  std::set<std::size_t> done;
  std::string code;
  for (const std::string& name : identifiers) append_chunk(name, done, code);
  return code;
}

Support::Parts Support::parts_for(const std::vector<std::string>& identifiers) const {
  Parts parts;
  std::set<std::string> declared;
  std::set<std::size_t> done;
  for (const std::string& name : identifiers) declare(name, declared, done, parts.above);
  end_paragraph(parts.above);
  for (const std::string& name : identifiers) append_chunk(name, done, parts.below);
  for (const std::string& name : declared) append_chunk(name, done, parts.below);

  std::string switches;
  for (const std::size_t chunk : done) switches += optimizer_switch_in(chunks_[chunk]);
  parts.above += switches;
  // The chunks that come before such a one need not suffer from it.
  if (!switches.empty()) parts.below.insert(0, "#pragma clang optimize on\n\n");
  return parts;
}

void Support::declare(const std::string& name, std::set<std::string>& declared,
                      std::set<std::size_t>& done, std::string& code) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end() || done.contains(found->second) || !declared.insert(name).second)
    return;
  const std::string& chunk = chunks_[found->second];
  const std::string prototype = prototype_in(chunk, name);
  if (prototype.empty()) done.insert(found->second);
  for (const std::string& used : identifiers_in(prototype.empty() ? chunk : prototype))
    declare(used, declared, done, code);
  if (prototype.empty()) end_paragraph(code);
  code += prototype.empty() ? chunk + "\n" : prototype;
}

void Support::append_chunk(const std::string& name, std::set<std::size_t>& done,
                           std::string& code) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end() || !done.insert(found->second).second) return;
  const std::string& text = chunks_[found->second];
  for (const std::string& used : identifiers_in(text)) append_chunk(used, done, code);
  code += text + "\n";
}

} // namespace cuport::emit
