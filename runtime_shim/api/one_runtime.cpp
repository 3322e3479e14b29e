// A program and its plug-ins may each carry a copy of the runtime, yet they pass pointers, streams
// and handles to each other. So one copy serves the whole process: the one that was loaded first.
//
// Every entry point is a jump through its copy's table (packaging/forward_entry_points). A note in
// the ELF file tells where the table is, so copies find each other whatever symbols they export.
// Only C calls pass between them.
#include "runtime_shim/base/error.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

namespace cuport::api {

// Later releases read this layout.
struct EntryTable {
  struct Entry {
    const char* name;
    void (*target)();
  };

  std::span<Entry> entries() const { return {first, count}; }

  Entry* first; // Sorted by name.
  std::size_t count;
};

namespace {

constexpr std::string_view kNoteOwner("cuport\0", 7);

struct Copy {
  const EntryTable* table = nullptr;
  const char* file = nullptr; // Empty for the program.
};

// The note holds the distance from its own contents to the table.
const EntryTable* table_in(const char* notes, std::size_t size, std::size_t alignment) {
  const auto aligned = [&](std::size_t at) { return (at + alignment - 1) / alignment * alignment; };
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
    const std::string_view owner(notes + at + sizeof note, note.n_namesz);
    const std::size_t contents = aligned(at + sizeof note + note.n_namesz);
    at = aligned(contents + note.n_descsz);
    if (at > size || owner != kNoteOwner) continue;
    const std::int32_t distance = *reinterpret_cast<const std::int32_t*>(notes + contents);
    return reinterpret_cast<const EntryTable*>(notes + contents + distance);
  }
  return nullptr;
}

// The loader lists files in the order in which it loaded them.
Copy first_copy() {
  Copy first;
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t, void* found) {
        for (const ElfW(Phdr) & segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          if (segment.p_type != PT_NOTE) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          const auto* notes = reinterpret_cast<const char*>(file->dlpi_addr + segment.p_vaddr);
          const EntryTable* table = table_in(notes, segment.p_memsz, segment.p_align == 8 ? 8 : 4);
          if (!table) continue;
          *static_cast<Copy*>(found) = {table, file->dlpi_name};
          return 1;
        }
        return 0;
      },
      &first);
  return first;
}

void lacking() {
  runtime::report("a library calls a function that the process's runtime, from an older release of "
                  "cuport, lacks; link the program and its libraries with one release");
  std::_Exit(2);
}

} // namespace

// Runs before every other constructor of the file that holds this copy.
extern "C" [[gnu::visibility("hidden")]] void cuport_join_first_runtime(const EntryTable& own) {
  const Copy first = first_copy();
  if (!first.table) return;
  if (first.table == &own) {
    // Its memory, threads and exit handlers outlast a dlclose, and later copies jump into it.
    if (*first.file) dlopen(first.file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return;
  }
  const auto name_of = [](const EntryTable::Entry& entry) { return std::string_view(entry.name); };
  const std::span offered = first.table->entries();
  for (EntryTable::Entry& entry : own.entries()) {
    const auto found = std::ranges::lower_bound(offered, name_of(entry), {}, name_of);
    const bool is_offered = found != offered.end() && name_of(*found) == name_of(entry);
    entry.target = is_offered ? found->target : lacking;
  }
}

} // namespace cuport::api
