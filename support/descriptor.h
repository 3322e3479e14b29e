// A file descriptor with an owner, and reads and writes that carry on until they are done.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace cuport::support {

// Throws std::system_error with errno, as in "cannot write 'a.txt': No space left on device".
[[noreturn]] void throw_errno(const std::string& what);

class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // `name` is for the std::system_error that these throw. A read falls short only at the end.
  std::size_t read(std::span<std::byte> to, const std::string& name) const;
  std::string read_rest(const std::string& name) const;
  std::string read_from_start(const std::string& name) const;
  void write(std::span<const std::byte> from, const std::string& name) const;
  void write(std::string_view text, const std::string& name) const {
    write(std::as_bytes(std::span(text)), name);
  }

private:
  int number_ = -1;
};

// These throw std::system_error.
Descriptor memory_file();
Descriptor open_to_read(const std::string& path);
Descriptor create_file(const std::string& path); // Empty and private, to write and to read.
std::string read_file(const std::string& path);

} // namespace cuport::support
