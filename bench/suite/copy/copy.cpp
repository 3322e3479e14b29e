#include "bench/suite/copy/copy.h"

#include "support/descriptor.h"

#include <re2/re2.h>

#include <algorithm>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

void redirect_toolkit(const std::string& file, const std::string& toolkit) {
  static const RE2 usual(R"((^|[^\w/.]|-[IL])/(?:usr/local|opt)/cuda(?:-[0-9.]*[0-9])?\b)",
                         RE2::Latin1);
  std::string text = support::read_file(file), replacement = toolkit;
  RE2::GlobalReplace(&replacement, R"(\\)", R"(\\\\)");
  if (RE2::GlobalReplace(&text, usual, "\\1" + replacement) > 0)
    support::create_file(file).write(text, file);
}

void copy_one(const std::string& from, const FileFacts& facts, const std::string& to,
              const std::string& toolkit) {
  fs::copy_file(from, to);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  if (facts.language == Language::Script) redirect_toolkit(to, toolkit);
  // What another compiler has left must look older than its source, so that make builds it again.
  using Clock = std::chrono::file_clock;
  const fs::file_time_type oldest = Clock::from_sys(std::chrono::system_clock::from_time_t(1));
  const auto time =
      std::clamp(fs::last_write_time(from), oldest + std::chrono::days(1), Clock::now());
  fs::last_write_time(to, facts.is_compiled ? oldest : time);
}

} // namespace

bool copy_files(const FileSet& files, const std::string& root, const std::string& toolkit) {
  for (const std::string& folder : files.folders) fs::create_directories(root + folder);
  bool is_unchanged = true;
  for (const auto& [path, facts] : files.files) {
    copy_one(path, *facts, root + path, toolkit);
    is_unchanged &= stamp_of(path) == facts->stamp;
  }
  for (const auto& [link, target] : files.links)
    fs::create_symlink(files.system_links.contains(link) ? target : root + target, root + link);
  return is_unchanged;
}

} // namespace cuport::suite
