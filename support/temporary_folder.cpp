#include "support/temporary_folder.h"

#include "support/descriptor.h"
#include "support/environment.h"

#include <cstdlib>
#include <filesystem>

namespace cuport::support {
namespace {

std::string make_folder() {
  const std::string chosen = variable("TMPDIR");
  const std::string parent = std::filesystem::absolute(chosen.empty() ? "/tmp" : chosen);
  std::string path = parent + "/cuport-XXXXXX";
  if (!mkdtemp(path.data()))
    throw_errno("cannot make a temporary folder in '" + parent + "' (check TMPDIR)");
  return path;
}

} // namespace

TemporaryFolder::TemporaryFolder() : path_(make_folder()), removal_(path_) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace cuport::support
