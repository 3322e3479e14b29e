// Decides where each file of an exported project lies, and what its includes name.
//
// The user's files lie under src/ as they lay before, and the toolkit's headers under include/, so
// most directives stay as they are. Where two sources need different edits of one header, the
// second gets a copy, as name-2.h.
#pragma once

#include "cli/cc/export/unit.h"

#include <filesystem>
#include <map>

namespace cuport::driver {

class SourceTree {
public:
  SourceTree(const std::vector<ExportUnit>& units, const Toolkit& toolkit);

  // Returns where the unit's source lies. A CUDA source ends by including the file at `ending`.
  std::string add(const ExportUnit& unit, const std::string& ending);

  // Where a file or a folder of the user's lies. Empty if nothing that is exported is in it.
  std::string place_of_users(const std::filesystem::path& path) const;

  // Their texts, by their paths in the project.
  std::map<std::string, std::string> files() const;

private:
  class Placer;

  bool is_toolkits(const std::filesystem::path& path) const;
  std::string usual_place(const host::HostFile& file) const;
  std::string keep(const std::string& usual, const std::string& text, bool is_edited);

  std::filesystem::path root_, headers_;
  std::map<std::string, std::string> originals_, edited_;
};

} // namespace cuport::driver
