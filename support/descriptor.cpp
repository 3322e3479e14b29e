#include "support/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace cuport::support {

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::size_t Descriptor::read(std::span<std::byte> to, const std::string& name) const {
  std::size_t done = 0;
  while (done < to.size()) {
    const ssize_t count = ::read(number_, to.data() + done, to.size() - done);
    if (count == 0) break;
    if (count > 0) done += count;
    if (count < 0 && errno != EINTR) throw_errno("cannot read '" + name + "'");
  }
  return done;
}

std::string Descriptor::read_rest(const std::string& name) const {
  constexpr std::size_t kStep = 1 << 16;
  std::string text;
  for (std::size_t count = kStep; count == kStep;) {
    const std::size_t start = text.size();
    text.resize(start + kStep);
    count = read(std::as_writable_bytes(std::span(text)).subspan(start), name);
    text.resize(start + count);
  }
  return text;
}

std::string Descriptor::read_from_start(const std::string& name) const {
  lseek(number_, 0, SEEK_SET);
  return read_rest(name);
}

void Descriptor::write(std::span<const std::byte> from, const std::string& name) const {
  while (!from.empty()) {
    const ssize_t count = ::write(number_, from.data(), from.size());
    if (count >= 0) from = from.subspan(count);
    if (count < 0 && errno != EINTR) throw_errno("cannot write '" + name + "'");
  }
}

Descriptor memory_file() {
  Descriptor file(memfd_create("cuport", MFD_CLOEXEC));
  if (!file) throw_errno("cannot make a file in memory");
  return file;
}

Descriptor open_to_read(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno("cannot read '" + path + "'");
  return file;
}

Descriptor create_file(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file) throw_errno("cannot write '" + path + "'");
  return file;
}

std::string read_file(const std::string& path) { return open_to_read(path).read_rest(path); }

} // namespace cuport::support
