#include "translator/emit/support.h"

#include "module/tokens.h"
#include "support/descriptor.h"
#include "translator/emit/text.h"
#include "translator/ir/builtin.h"

#include <filesystem>
#include <ranges>
#include <sstream>

namespace cuport::emit {
namespace {

// Empty unless the chunk defines or declares such a function at the start of a line.
std::string prototype_in(const std::string& chunk, const std::string& name) {
  const std::string call = " " + name + "(";
  for (auto at = chunk.find(call); at != std::string::npos; at = chunk.find(call, at + 1)) {
    const std::size_t start = chunk.rfind('\n', at) + 1, end = chunk.find_first_of("{;", start);
    if (!module::is_word(chunk.substr(start, 1)) || end < at) continue;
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

std::vector<std::string> split_at(const std::string& text, std::string_view mark) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + mark.size())
    parts.push_back(text.substr(at, text.find(mark, at) - at));
  return parts;
}

// The chunk once for each row of its table, or as it is if it has none.
std::vector<std::string> instances_of(const std::string& chunk) {
  std::vector<std::vector<std::string>> rows;
  std::string pattern;
  for (const std::string& line : split_at(chunk, "\n")) {
    if (line.starts_with("//| "))
      rows.push_back(split_at(line.substr(4), " | "));
    else
      pattern += line + "\n";
  }
  std::vector<std::string> instances(rows.empty() ? 1 : rows.size() - 1, pattern);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].size() != rows[0].size())
      throw std::logic_error("a row of the support code '" + chunk.substr(0, chunk.find('\n')) +
                             "' has another number of cells than its head");
    for (std::string& cell : rows[row]) cell.erase(cell.find_last_not_of(' ') + 1);
    for (std::size_t i = 0; row > 0 && i < rows[0].size(); ++i)
      instances[row - 1] = ir::replaced(instances[row - 1], "${" + rows[0][i] + "}", rows[row][i]);
  }
  return instances;
}

void end_paragraph(std::string& text) {
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
}

} // namespace

std::vector<std::string> identifiers_in(std::string_view code) {
  std::vector<std::string> found;
  for (std::size_t at = 0; at < code.size();) {
    const std::string_view token = code.substr(at, module::end_of_token(code, at) - at);
    if (module::is_word(token)) found.emplace_back(token);
    at += token.size();
  }
  return found;
}

Support::Support(const std::string& folder) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".cl") files.insert(entry.path());
  for (const std::filesystem::path& file : files) {
    const std::vector<std::string> parts = split_at(support::read_file(file), "\n//@ ");
    for (const std::string& chunk : parts | std::views::drop(1))
      for (const std::string& instance : instances_of(chunk)) add(instance);
  }
}

void Support::learn(const std::string& code) {
  const std::vector<std::string> parts = split_at(code, "\n//@ ");
  for (const std::string& chunk : parts | std::views::drop(1))
    if (const std::string name = chunk.substr(0, chunk.find('\n')); !name.empty() && !defines(name))
      add(chunk);
}

void Support::add(const std::string& chunk) {
  const std::string names = chunk.substr(0, chunk.find('\n'));
  std::string text = chunk.substr(names.size() + 1);
  while (text.ends_with("\n\n")) text.pop_back();
  const bool generic = names.find("$S") != std::string::npos;
  using enum ir::Space;
  for (const ir::Space space : {Global, Local, Private, Constant}) {
    std::istringstream words(ir::replaced(names, "$S", ir::space_name(space)));
    for (std::string name; words >> name;)
      if (!generic || !by_name_.contains(name)) by_name_[name] = chunks_.size();
    chunks_.push_back(ir::replaced(text, "$S", ir::space_name(space)));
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
