// Finds the files that a program needs: its folder, and whatever outside it is named by its
// commands, its Makefiles or its sources, such as ../../common.
//
// A program is built and run in a copy of these alone, so nothing else that it reaches by a
// relative path can bear on its figures, and their hash says when those are stale.
#pragma once

#include "bench/suite/copy/mentions.h"
#include "bench/suite/file/case.h"
#include "bench/user_program/hash.h"

#include <functional>
#include <map>
#include <span>
#include <unordered_map>

namespace cuport::suite {

using bench::hash_of;

// A file's size and the time of its last change. Empty if there is no such file.
std::string stamp_of(const std::string& path);

struct FileFacts {
  std::string hash, stamp;
  Language language = Language::Data;
  bool is_compiled = false; // An object, a library or a program.
  bool is_results = false;  // Written by cuport.
  Mentions mentions;
};

// Every path is absolute, and only its last part can be a link.
struct FileSet {
  std::set<std::string> folders;
  std::map<std::string, const FileFacts*> files; // They lead into the Survey.
  std::map<std::string, std::string> links;      // And where each leads in the end.
  std::set<std::string> system_links;            // Those that lead to what is not copied.

  std::string code_hash; // Of sources and build files, wherever they lie.
  std::string full_hash; // Of all, and of the files that are named by absolute paths.
};

// Reads each file once, however many programs need it.
class Survey {
public:
  // `left_out` is this run's own files and folders. `programs` is the folders of all programs.
  Survey(std::set<std::string> left_out, std::set<std::string> programs)
      : left_out_(std::move(left_out)), programs_(std::move(programs)) {}

  // For cases with one folder and one recipe. Throws std::runtime_error if they need too much.
  FileSet files_of(std::span<const Case> cases);

  std::function<void(const std::string&)> on_read; // Hears of each file. It may throw.

private:
  class Search;
  enum class Kind : unsigned char { None, File, Folder, Link };
  struct Child {
    std::string path;
    Kind kind;
    bool is_unit;
  };

  Kind kind_of(const std::string& path);
  const std::vector<Child>& children_of(const std::string& folder);
  const FileFacts& facts_of(const std::string& file);

  std::set<std::string> left_out_, programs_;
  std::unordered_map<std::string, Kind> kinds_;
  std::unordered_map<std::string, std::vector<Child>> children_;
  std::unordered_map<std::string, FileFacts> facts_;
};

} // namespace cuport::suite
