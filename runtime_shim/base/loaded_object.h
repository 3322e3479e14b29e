// Reads and changes how a program or a shared library that is in memory was linked.
#pragma once

#include <link.h>

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace cuport::runtime {

class LoadedObject {
public:
  // Holds the loader's lock on the list of objects. `look` must not load one.
  static void for_each(std::function<void(const LoadedObject&)> look);

  bool holds(const void* address) const;
  // The program's is empty.
  std::string_view path() const { return object_.dlpi_name; }
  // The libraries that it was linked with.
  std::vector<std::string_view> needed() const;

  // Sends this object's calls of another object's function to `replacement`. The loader must have
  // finished with it, which is not certain for all that `for_each` shows.
  void redirect(std::string_view function, void* replacement) const;

private:
  using Address = ElfW(Addr);
  using Tag = ElfW(Sxword);

  explicit LoadedObject(const dl_phdr_info& object);
  const ElfW(Phdr) * segment_of(ElfW(Word) kind, Address address) const;
  Address number(Tag tag) const;
  template <class T> const T* table(Tag tag) const;
  void store(Address place, void* value) const;

  const dl_phdr_info& object_;
  std::span<const ElfW(Dyn)> entries_;
};

} // namespace cuport::runtime
