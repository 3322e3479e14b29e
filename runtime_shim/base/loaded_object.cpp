#include "runtime_shim/base/loaded_object.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace cuport::runtime {
namespace {

template <class T> T* at(ElfW(Addr) address) {
  return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

void LoadedObject::for_each(std::function<void(const LoadedObject&)> look) {
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* function) {
        (*static_cast<decltype(look)*>(function))(LoadedObject(*object));
        return 0;
      },
      &look);
}

LoadedObject::LoadedObject(const dl_phdr_info& object) : object_(object) {
  for (const auto& segment : std::span(object.dlpi_phdr, object.dlpi_phnum))
    if (segment.p_type == PT_DYNAMIC)
      entries_ = {at<const ElfW(Dyn)>(object.dlpi_addr + segment.p_vaddr),
                  segment.p_memsz / sizeof(ElfW(Dyn))};
  entries_ = {entries_.begin(), std::ranges::find(entries_, DT_NULL, &ElfW(Dyn)::d_tag)};
}

const ElfW(Phdr) * LoadedObject::segment_of(ElfW(Word) kind, Address address) const {
  for (const auto& segment : std::span(object_.dlpi_phdr, object_.dlpi_phnum))
    if (segment.p_type == kind && address - object_.dlpi_addr - segment.p_vaddr < segment.p_memsz)
      return &segment;
  return nullptr;
}

LoadedObject::Address LoadedObject::number(Tag tag) const {
  const auto entry = std::ranges::find(entries_, tag, &ElfW(Dyn)::d_tag);
  return entry == entries_.end() ? 0 : entry->d_un.d_val;
}

template <class T> const T* LoadedObject::table(Tag tag) const {
  // Some loaders leave it as an offset.
  const Address address = number(tag);
  return at<const T>(address + (address < object_.dlpi_addr ? object_.dlpi_addr : 0));
}

bool LoadedObject::holds(const void* address) const {
  return segment_of(PT_LOAD, reinterpret_cast<Address>(address)) != nullptr;
}

std::vector<std::string_view> LoadedObject::needed() const {
  std::vector<std::string_view> names;
  for (const auto& entry : entries_)
    if (entry.d_tag == DT_NEEDED) names.emplace_back(table<char>(DT_STRTAB) + entry.d_un.d_val);
  return names;
}

void LoadedObject::store(Address place, void* value) const {
  const Address page_size = getpagesize();
  void* const page = at<void>(place / page_size * page_size);
  // The loader protects only the pages that end inside this segment.
  const auto* sealed = segment_of(PT_GNU_RELRO, place | (page_size - 1));
  if (sealed && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return;
  std::atomic_ref(*at<void*>(place)).store(value);
  if (sealed) mprotect(page, page_size, PROT_READ);
}

void LoadedObject::redirect(std::string_view function, void* replacement) const {
  const auto* symbols = table<ElfW(Sym)>(DT_SYMTAB);
  const char* names = table<char>(DT_STRTAB);
  for (const auto& [start, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    for (const auto& relocation :
         std::span(table<ElfW(Rela)>(start), number(size) / sizeof(ElfW(Rela)))) {
      const auto& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_name != 0 && symbol.st_shndx == SHN_UNDEF && names + symbol.st_name == function)
        store(object_.dlpi_addr + relocation.r_offset, replacement);
    }
  }
}

} // namespace cuport::runtime
