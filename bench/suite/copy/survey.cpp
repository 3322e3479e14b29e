#include "bench/suite/copy/survey.h"

#include "support/descriptor.h"

#include <sys/stat.h>

#include <algorithm>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 100000;
constexpr std::size_t kBlockBytes = 4 << 20; // Only a file's first block is searched for names.

bool lies_in(const std::string& path, const std::string& folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

std::string parent_of(const std::string& path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

std::string child_of(const std::string& folder, const std::string& name) {
  return (folder == "/" ? "" : folder) + "/" + name;
}

void read_facts(const std::string& path, std::size_t size, FileFacts& facts) {
  const support::Descriptor file = support::open_to_read(path);
  std::string block(std::min(size + 1, kBlockBytes), '\0');
  while (const std::size_t count = file.read(std::as_writable_bytes(std::span(block)), path)) {
    const std::string_view text(block.data(), count);
    if (facts.hash.empty()) {
      facts.is_compiled = text.starts_with("\177ELF") || text.starts_with("!<arch>");
      facts.is_results = text.starts_with("{\n \"format\": \"cuport-");
      if (!facts.is_results && text.find('\0') == text.npos)
        facts.mentions = mentions_in(text, facts.language);
    }
    facts.hash = hash_of(facts.hash + hash_of(text));
  }
}

} // namespace

std::string stamp_of(const std::string& path) {
  struct stat facts = {};
  if (stat(path.c_str(), &facts) != 0) return "";
  return std::to_string(facts.st_size) + " " + std::to_string(facts.st_mtim.tv_sec) + "." +
         std::to_string(facts.st_mtim.tv_nsec);
}

Survey::Kind Survey::kind_of(const std::string& path) {
  const auto [known, is_new] = kinds_.try_emplace(path, Kind::None);
  struct stat facts = {};
  if (is_new && !left_out_.contains(path) && lstat(path.c_str(), &facts) == 0)
    known->second = S_ISREG(facts.st_mode)   ? Kind::File
                    : S_ISDIR(facts.st_mode) ? Kind::Folder
                    : S_ISLNK(facts.st_mode) ? Kind::Link
                                             : Kind::None;
  return known->second;
}

// Without CMake's caches, which would send a build back to the user's folder.
const std::vector<Survey::Child>& Survey::children_of(const std::string& folder) {
  const auto [known, is_new] = children_.try_emplace(folder);
  if (!is_new) return known->second;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string path = entry.path(), name = entry.path().filename();
    const Kind kind = kind_of(path);
    const bool is_build_tree = kind == Kind::Folder &&
                               kind_of(path + "/CMakeCache.txt") == Kind::File &&
                               kind_of(path + "/CMakeLists.txt") == Kind::None;
    if (!is_build_tree && name != ".git" && name != "CMakeCache.txt" && name != "CMakeFiles")
      known->second.push_back({path, kind, language_of(entry.path()) == Language::Unit});
  }
  return known->second;
}

const FileFacts& Survey::facts_of(const std::string& file) {
  if (const auto known = facts_.find(file); known != facts_.end()) return known->second;
  if (on_read) on_read(file);
  FileFacts& facts = facts_[file] = {.stamp = stamp_of(file), .language = language_of(file)};
  try {
    read_facts(file, fs::file_size(file), facts);
  } catch (const std::system_error&) {
    facts.stamp.clear(); // It cannot be copied either, and a program that needs it will say so.
  }
  return facts;
}

class Survey::Search {
public:
  Search(Survey& survey, std::string home) : survey_(survey), home_(std::move(home)) {}

  FileSet run(std::span<const Case> cases) {
    const Recipe& recipe = cases.front().recipe;
    add_folder(home_, !recipe.sources.empty());
    for (const std::string& source : recipe.sources) add_named(source);
    for (const std::string& name : recipe.needs) add_named(name);
    std::string commands = recipe.command;
    for (const std::string& flag : recipe.flags) commands += "\n" + flag;
    for (const auto& [name, value] : recipe.environment) commands += "\n\"" + value + '"';
    for (const Case& each : cases) commands += "\n" + each.run;
    const Mentions named = mentions_in(commands, Language::Script);
    mentions_.emplace_back(home_, &named);

    // A folder that is named late, as by -I.., gives new meaning to what was read before.
    for (std::size_t known = ~std::size_t{0}; known != bases_.size();) {
      known = bases_.size();
      for (std::size_t index = 0; index < mentions_.size(); ++index) {
        const auto [folder, mentions] = mentions_[index];
        follow(folder, *mentions);
      }
    }
    add_hashes();
    return std::move(set_);
  }

private:
  // A folder of the system's, such as a toolkit, or what is no plain file.
  bool is_system(const std::string& path) const {
    if (survey_.kind_of(path) == Kind::File && !lies_in(path, "/proc") && !lies_in(path, "/sys"))
      return false;
    for (const char* top : {"/usr", "/opt", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev",
                            "/proc", "/sys", "/run"})
      if (lies_in(path, top)) return !lies_in(home_, top);
    return false;
  }

  // Goes along a path as the system would, and keeps the folders and links on the way.
  std::optional<std::string> reach(std::string place, const std::string& path) {
    if (path.starts_with('/')) place = "/";
    for (std::size_t start = 0, end = 0; start <= path.size(); start = end + 1) {
      end = std::min(path.find('/', start), path.size());
      const std::string part = path.substr(start, end - start);
      if (part.empty() || part == ".") continue;
      if (survey_.kind_of(place) != Kind::Folder) return std::nullopt;
      place = part == ".." ? parent_of(place) : child_of(place, part);
      if (survey_.kind_of(place) == Kind::Link) place = add_link(place);
      if (survey_.kind_of(place) == Kind::None || is_system(place)) return std::nullopt;
      if (survey_.kind_of(place) == Kind::Folder) set_.folders.insert(place);
    }
    return place;
  }

  // A link that leads nowhere is left out, since writing through it would make a file there.
  std::string add_link(const std::string& link) {
    std::error_code error;
    std::string target = fs::canonical(link, error);
    if (error) return "";
    set_.folders.insert(parent_of(link));
    set_.links[link] = target;
    if (is_system(target)) set_.system_links.insert(link);
    return target;
  }

  void add_named(const std::string& name) {
    if (const auto path = reach(home_, name)) add(*path);
  }

  void add(const std::string& path) {
    const Kind kind = survey_.kind_of(path);
    if (kind == Kind::File) add_file(path);
    if (kind == Kind::Folder && whole_.insert(path).second) add_folder(path, false);
  }

  // A folder above the program holds the whole suite, so only what is named in it is taken.
  void add_mentioned(const std::string& path, const std::string& by_folder, bool may_be_base) {
    if (!lies_in(home_, path) && !lies_in(by_folder, path))
      add(path);
    else if (may_be_base && path != home_ && path != by_folder)
      bases_.insert(path);
  }

  // Lone sources often share a folder, and need none of the other programs in it.
  void add_folder(const std::string& folder, bool is_shared) {
    set_.folders.insert(folder);
    for (const Child& child : survey_.children_of(folder)) {
      if (is_shared && (child.is_unit || survey_.programs_.contains(child.path))) continue;
      if (child.kind == Kind::Folder && is_shared) {
        add_folder(child.path, true);
      } else if (child.kind != Kind::Link) {
        add(child.path);
      } else if (const std::string target = add_link(child.path); !is_system(target)) {
        if (!target.empty()) add_mentioned(target, folder, true);
      }
    }
  }

  void add_file(const std::string& path) {
    const FileFacts& facts = survey_.facts_of(path);
    if (facts.is_results || facts.stamp.empty() || !set_.files.emplace(path, &facts).second) return;
    if (set_.files.size() > kMostFiles)
      throw std::runtime_error("it would need a copy of over " + std::to_string(kMostFiles) +
                               " files; give it a folder of its own");
    set_.folders.insert(parent_of(path));
    mentions_.emplace_back(parent_of(path), &facts.mentions);
  }

  void follow(const std::string& folder, const Mentions& mentions) {
    // Sources list folders in which to look for their data, far up too. Those are no bases, and
    // nor is what is reached from one, or the search would climb to the root.
    for (const std::string& name : mentions.relative) {
      for (const std::string& start : std::set{home_, folder})
        if (const auto path = reach(start, name))
          add_mentioned(*path, folder, mentions.are_of_script);
      for (const std::string& base : std::set(bases_))
        if (const auto path = reach(base, name))
          if (mentions.are_of_script || survey_.kind_of(*path) == Kind::File)
            add_mentioned(*path, folder, false);
    }
    for (const std::string& path : mentions.absolute) watch(path, false);
    for (const std::string& path : mentions.include_folders) watch(path, true);
  }

  // What has an absolute name is used where it lies.
  void watch(const std::string& name, bool with_folders) {
    std::error_code error;
    const std::string path = fs::canonical(name, error);
    if (error || is_system(path) || watched_.contains(path)) return;
    if (survey_.kind_of(path) == Kind::File) {
      const FileFacts& facts = survey_.facts_of(path);
      watched_[path] = facts.hash;
      for (const std::string& near : facts.mentions.relative)
        watch(child_of(parent_of(path), near), false);
    } else if (with_folders && watched_.size() < kMostFiles) {
      watched_[path];
      for (const Child& child : survey_.children_of(path))
        if (child.kind == Kind::Folder || language_of(child.path) == Language::Header)
          watch(child.path, true);
    }
  }

  void add_hashes() {
    std::string code, all;
    for (const auto& [path, facts] : set_.files) {
      all += path + '\0' + facts->hash;
      if (facts->language != Language::Data && facts->language != Language::Prose)
        code += fs::path(path).lexically_relative(home_).string() + '\0' + facts->hash;
    }
    for (const auto* pairs : {&set_.links, &watched_})
      for (const auto& [path, value] : *pairs) all += path + '\0' + value + '\0';
    for (const std::string& folder : set_.folders) all += folder + '\0';
    set_.code_hash = hash_of(code);
    set_.full_hash = hash_of(all);
  }

  Survey& survey_;
  const std::string home_;
  FileSet set_;
  std::set<std::string> whole_, bases_;
  std::map<std::string, std::string> watched_;
  std::vector<std::pair<std::string, const Mentions*>> mentions_; // With the folder of each.
};

FileSet Survey::files_of(std::span<const Case> cases) {
  return Search(*this, cases.front().folder).run(cases);
}

} // namespace cuport::suite
