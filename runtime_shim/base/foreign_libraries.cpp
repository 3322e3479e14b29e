#include "runtime_shim/base/foreign_libraries.h"

#include "runtime_shim/base/error.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>

namespace cuport::runtime {
namespace {

// The starts of the names of those that work on device memory.
constexpr std::array kNvidiaLibraries = {"libcublas",   "libcuda.",  "libcudart.", "libcudnn",
                                         "libcufft",    "libcurand", "libnccl",    "libcusolver",
                                         "libcusparse", "libnpp",    "libnvjpeg"};

std::span<const ElfW(Dyn)> dynamic_entries(const link_map& object) {
  std::size_t count = 0;
  while (object.l_ld != nullptr && object.l_ld[count].d_tag != DT_NULL) ++count;
  return {object.l_ld, count};
}

const char* string_table(const link_map& object) {
  for (const auto& entry : dynamic_entries(object)) {
    if (entry.d_tag != DT_STRTAB) continue;
    // Some loaders leave it as an offset.
    const auto address = entry.d_un.d_ptr + (entry.d_un.d_ptr < object.l_addr ? object.l_addr : 0);
    return reinterpret_cast<const char*>(address); // NOLINT(performance-no-int-to-ptr)
  }
  return nullptr;
}

} // namespace

void refuse_nvidia_libraries(const void* address) {
  Dl_info symbol{};
  void* found = nullptr;
  if (dladdr1(address, &symbol, &found, RTLD_DL_LINKMAP) == 0 || found == nullptr) return;
  const link_map& object = *static_cast<const link_map*>(found);
  const char* strings = string_table(object);
  for (const auto& entry : dynamic_entries(object)) {
    if (entry.d_tag != DT_NEEDED || strings == nullptr) continue;
    const std::string_view name = strings + entry.d_un.d_val;
    if (std::ranges::none_of(kNvidiaLibraries,
                             [&](const char* start) { return name.starts_with(start); }))
      continue;
    report("this program was compiled by cuport but linked with NVIDIA's " + std::string(name) +
           "; link it again with cuport's lib folder in place of NVIDIA's");
    std::_Exit(2);
  }
}

} // namespace cuport::runtime
