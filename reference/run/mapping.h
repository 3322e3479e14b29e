// Zeroed memory from the system, which costs nothing until it is touched.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace cuport::reference {

class Mapping {
public:
  static constexpr std::size_t kGuardBytes = 64 << 10;

  Mapping() = default;
  // With guards, an access just outside it faults. Each costs the process one of its few thousand
  // memory areas. Throws std::bad_alloc.
  Mapping(std::size_t bytes, bool guarded) : size_(bytes), guard_(guarded ? kGuardBytes : 0) {
    const std::size_t whole = bytes + 2 * guard_;
    void* start = mmap(nullptr, whole, guarded ? PROT_NONE : PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    whole_ = {static_cast<std::byte*>(start), Unmap{whole}};
    if (guarded && mprotect(data(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }

  std::byte* data() const { return whole_.get() + guard_; }
  std::size_t size() const { return size_; }

private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* start) const { munmap(start, bytes); }
  };

  std::size_t size_ = 0, guard_ = 0;
  std::unique_ptr<std::byte, Unmap> whole_{nullptr, Unmap{0}};
};

} // namespace cuport::reference
