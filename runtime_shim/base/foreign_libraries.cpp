#include "runtime_shim/base/foreign_libraries.h"

#include "runtime_shim/base/error.h"
#include "runtime_shim/base/loaded_object.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace cuport::runtime {
namespace {

// The starts of the names of those that work on device memory.
constexpr std::array kNvidiaLibraries = {"libcublas",   "libcuda.",  "libcudart.", "libcudnn",
                                         "libcufft",    "libcurand", "libnccl",    "libcusolver",
                                         "libcusparse", "libnpp",    "libnvjpeg"};

} // namespace

void refuse_nvidia_libraries(const void* address) {
  std::vector<std::string_view> needed;
  LoadedObject::for_each([&](const LoadedObject& object) {
    if (object.holds(address)) needed = object.needed();
  });
  for (const std::string_view name : needed) {
    if (std::ranges::none_of(kNvidiaLibraries,
                             [&](const char* start) { return name.starts_with(start); }))
      continue;
    report("this program was compiled by cuport but linked with NVIDIA's " + std::string(name) +
           "; link it again with cuport's lib folder in place of NVIDIA's");
    std::_Exit(2);
  }
}

} // namespace cuport::runtime
