#include "cli/cc/project/sources.h"

#include "cli/cc/command_line.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

std::string text_of(std::optional<llvm::StringRef> text, const char* what) {
  if (!text || text->contains('\0')) throw UsageError(std::string("an entry lacks ") + what);
  return text->str();
}

Words command_of(const llvm::json::Object& entry) {
  constexpr const char* kWhat = R"(its "command", or its "arguments" as strings)";
  const llvm::json::Array* arguments = entry.getArray("arguments");
  if (arguments == nullptr) return split_words(text_of(entry.getString("command"), kWhat));
  Words words;
  for (const llvm::json::Value& word : *arguments)
    words.push_back(text_of(word.getAsString(), kWhat));
  return words;
}

bool is_cuda_compiler(const fs::path& word) {
  return word.filename() == "nvcc" || word.filename() == "cuport-cc";
}

// What follows -x, or nothing.
std::string language_in(const Words& flags) {
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (flag->starts_with("-x=")) return flag->substr(3);
    if (*flag == "-x" && flag + 1 != flags.end()) return flag[1];
  }
  return "";
}

// A launcher such as ccache may come first, and a second command may follow.
Words flags_in(const Words& command) {
  auto compiler = std::ranges::find_if(command, is_cuda_compiler);
  if (compiler == command.end()) compiler = command.begin();
  if (compiler == command.end()) throw UsageError("an entry has an empty command");
  return {compiler + 1, std::find(compiler + 1, command.end(), "&&")};
}

// The parser recurses, and a list of commands is three deep.
void check_depth(std::string_view text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') quoted = !quoted;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
    if (!quoted && (letter == '[' || letter == '{') && ++depth > kDeepest)
      throw UsageError("it nests too deeply");
  }
}

std::vector<ProjectSource> read_file(const std::string& path, bool with_host_sources) {
  try {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) throw UsageError(file.getError().message());
    auto sources = read_compile_commands((*file)->getBuffer(), fs::absolute(path).parent_path(),
                                         with_host_sources);
    if (sources.empty()) throw UsageError("none of its commands compiles a CUDA source");
    return sources;
  } catch (const UsageError& error) {
    throw UsageError("cannot use '" + path + "': " + error.what());
  }
}

// The outputs lie as the sources do, below the folder that holds them all.
void name_outputs(std::vector<ProjectSource>& sources) {
  fs::path root = fs::path(sources.front().path).parent_path();
  for (const ProjectSource& source : sources)
    while (root.has_relative_path() && !source.path.starts_with(root.string() + "/"))
      root = root.parent_path();
  std::set<std::string> taken;
  for (ProjectSource& source : sources) {
    const std::string stem = fs::path(source.path).lexically_relative(root).replace_extension();
    source.output = stem + ".cl";
    for (int n = 2; !taken.insert(source.output).second; ++n)
      source.output = stem + "-" + std::to_string(n) + ".cl";
  }
}

} // namespace

std::vector<ProjectSource> read_compile_commands(std::string_view bytes, const std::string& folder,
                                                 bool with_host_sources) {
  llvm::StringRef text = bytes;
  text.consume_front("\xEF\xBB\xBF"); // UTF-8's byte order mark.
  check_depth(text);
  llvm::Expected<llvm::json::Value> all = llvm::json::parse(text);
  if (!all) throw UsageError("it is not JSON: " + llvm::toString(all.takeError()));
  const llvm::json::Array* entries = all->getAsArray();
  if (entries == nullptr) throw UsageError("it is not a list of commands");

  std::vector<ProjectSource> sources;
  for (const llvm::json::Value& value : *entries) {
    const llvm::json::Object* entry = value.getAsObject();
    if (entry == nullptr) throw UsageError("it is not a list of commands");
    const fs::path place = fs::path(folder) / entry->getString("directory").value_or("").str();
    const fs::path path = place / text_of(entry->getString("file"), R"(its "file")");
    Words flags = flags_in(command_of(*entry));
    const std::string language = language_in(flags);
    if (with_host_sources || language == "cu" || (language.empty() && path.extension() == ".cu"))
      sources.push_back({path.lexically_normal(), place, std::move(flags)});
  }
  return sources;
}

Request with_absolute_paths(Request request) {
  for (Words* folders : {&request.include_folders, &request.system_include_folders})
    for (std::string& folder : *folders) folder = fs::absolute(folder);
  std::error_code ignored;
  for (std::string& word : request.preprocessor_flags)
    if (!word.starts_with('-') && fs::exists(word, ignored)) word = fs::absolute(word);
  return request;
}

std::string compile_commands_at(const std::string& input) {
  if (input.ends_with(".json")) return input;
  std::error_code ignored;
  const fs::path inside = fs::path(input) / "compile_commands.json";
  return fs::exists(inside, ignored) ? inside : "";
}

std::vector<ProjectSource> project_sources(const Words& inputs, bool with_host_sources) {
  std::vector<ProjectSource> sources;
  std::set<std::tuple<std::string, std::string, Words>> seen;
  for (const std::string& input : inputs) {
    const std::string commands = compile_commands_at(input);
    const ProjectSource itself{fs::absolute(input).lexically_normal(), fs::current_path()};
    for (ProjectSource& source :
         commands.empty() ? std::vector{itself} : read_file(commands, with_host_sources))
      if (seen.emplace(source.path, source.folder, source.flags).second)
        sources.push_back(std::move(source));
  }
  name_outputs(sources);
  return sources;
}

} // namespace cuport::driver
