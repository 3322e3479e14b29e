#include "cli/cc/export/tree.h"

#include "support/descriptor.h"

#include <algorithm>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string seen_from(const fs::path& includer, const fs::path& file) {
  return file.lexically_relative(includer.parent_path());
}

} // namespace

// Places the files of one unit, each after those that it includes.
class SourceTree::Placer {
public:
  Placer(SourceTree& tree, const host::HostSide& side)
      : tree_(tree), side_(side), places_(side.files.size()) {}

  std::string place(std::size_t number) {
    if (!places_[number].empty()) return places_[number];
    const host::HostFile& file = side_.files[number];
    // Headers may include each other, and then find this meanwhile.
    const std::string usual = places_[number] = tree_.usual_place(file);
    const std::string text = text_at(file, usual);
    return places_[number] = tree_.keep(usual, text, text != support::read_file(file.path));
  }

  std::string text_at(const host::HostFile& file, const std::string& usual) {
    return host::text_of(file, [&](const host::Include& include) -> std::optional<std::string> {
      const bool is_foreign = usual.starts_with("system/");
      if (!include.file)
        return is_foreign && !include.is_searched ? std::optional(include.path) : std::nullopt;
      const std::string target = place(*include.file);
      const std::string_view directive(&file.text[include.offset], include.length);
      const bool is_absolute =
          directive.find("\"/") != directive.npos || directive.find("</") != directive.npos;
      if (target == tree_.usual_place(side_.files[*include.file]) && !is_absolute && !is_foreign &&
          !target.starts_with("system/"))
        return std::nullopt;
      return seen_from(usual, target);
    });
  }

private:
  SourceTree& tree_;
  const host::HostSide& side_;
  Words places_;
};

SourceTree::SourceTree(const std::vector<ExportUnit>& units, const Toolkit& toolkit)
    : root_(fs::path(units.front().source.path).parent_path()),
      headers_(fs::path(toolkit.include_folder).lexically_normal()) {
  const auto cover = [&](const fs::path& path) {
    while (!lies_in(path, root_)) root_ = root_.parent_path();
  };
  for (const ExportUnit& unit : units)
    for (const host::HostFile& file : unit.side.files) {
      if (file.is_system || is_toolkits(file.path)) continue;
      cover(file.path);
      for (const std::string& folder : unit.request.include_folders)
        if (lies_in(file.path, folder)) cover(folder);
    }
  for (const ExportUnit& unit : units)
    for (const host::HostFile& file : unit.side.files)
      if (&file != &unit.side.files.front() || unit.language != Language::Cuda)
        originals_.emplace(usual_place(file), support::read_file(file.path));
}

bool SourceTree::is_toolkits(const fs::path& path) const { return lies_in(path, headers_); }

std::string SourceTree::usual_place(const host::HostFile& file) const {
  const fs::path path = file.path;
  if (is_toolkits(path)) return "include" / path.lexically_relative(headers_);
  return file.is_system ? "system" / path.relative_path() : "src" / path.lexically_relative(root_);
}

std::string SourceTree::place_of_users(const fs::path& path) const {
  if (!lies_in(path, root_)) return "";
  const std::string place = ("src" / path.lexically_relative(root_)).lexically_normal();
  const auto holds = [&](const auto& file) { return lies_in(file.first, place); };
  return std::ranges::any_of(originals_, holds) ? place : "";
}

// A source that needs no edit of a header does not read the parts that others have edited.
std::string SourceTree::keep(const std::string& usual, const std::string& text, bool is_edited) {
  if (!is_edited) return usual;
  const fs::path path = usual;
  std::string place = usual;
  for (int number = 2;; ++number) {
    if ((place == usual || !originals_.contains(place)) &&
        edited_.emplace(place, text).first->second == text)
      return place;
    place = path.parent_path() /
            (path.stem().string() + "-" + std::to_string(number) + path.extension().string());
  }
}

std::string SourceTree::add(const ExportUnit& unit, const std::string& ending) {
  const host::HostSide& side = unit.side;
  std::string usual = usual_place(side.files.front());
  if (unit.language != Language::Cuda) return usual;
  const std::string renamed = fs::path(usual).replace_extension(".cpp");
  usual = originals_.contains(renamed) ? usual + ".cpp" : renamed;

  Placer placer(*this, side);
  std::string text = host::prologue(side, [&](const host::Include& include) {
    return include.file ? std::optional(seen_from(usual, placer.place(*include.file)))
                        : std::nullopt;
  });
  text += placer.text_at(side.files.front(), usual);
  if (!text.ends_with('\n')) text += '\n';
  return keep(usual, text + "#include \"" + seen_from(usual, ending) + "\"\n", /*is_edited=*/true);
}

std::map<std::string, std::string> SourceTree::files() const {
  std::map<std::string, std::string> all = edited_;
  all.insert(originals_.begin(), originals_.end());
  return all;
}

} // namespace cuport::driver
