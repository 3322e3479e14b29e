#include "support/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace cuport::support {
namespace {

namespace fs = std::filesystem;

// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, error); ++i)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

} // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat old = {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (path_ == "-") {
    file_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists ? access(path_.c_str(), W_OK) == 0 : errno == ENOENT && !path_.empty()) {
    target_ = follow_links(fs::absolute(path_));
    open_draft();
    if (file_ && exists) fchmod(file_.number(), old.st_mode & 0777);
  }
  if (!file_) fail();
}

// A draft with no name is gone even after SIGKILL, but not every file system has them.
void OutputFile::open_draft() {
  const fs::path folder = fs::path(target_).parent_path();
  if (access("/proc/self/fd", X_OK) == 0)
    file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  if (file_) return;
  name_draft();
  file_ = Descriptor(open(draft_->path().c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
}

void OutputFile::name_draft() { removal_.emplace(draft_.emplace(target_).path()); }

void OutputFile::commit() {
  if (target_.empty()) return;
  // Some file systems tell of a full disk only now.
  if (fsync(file_.number()) != 0 && errno != EINVAL) fail();
  if (!draft_) {
    name_draft();
    const std::string self = "/proc/self/fd/" + std::to_string(file_.number());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft_->path().c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail();
  }
  draft_->keep();
  draft_.reset();
  removal_.reset();
  file_ = {};
}

void OutputFile::fail() const { throw_errno("cannot write '" + path_ + "'"); }

void write_file(const std::string& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

} // namespace cuport::support
