#include "runtime_shim/opencl/opencl.h"

#include "runtime_shim/commands/reference.h"
#include "runtime_shim/queue/timing.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <atomic>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace cuport::runtime {
namespace {

void* loader() {
  static void* const library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

constinit std::atomic<const cl_icd_dispatch*> only_driver = nullptr;

template <class Slot> void* address_of(const char* name, Slot cl_icd_dispatch::* slot) {
  if (reference::Library* library = reference_library()) return library->opencl_function(name);
  if (loader()) return dlsym(loader(), name);
  const cl_icd_dispatch* const driver = only_driver;
  return driver ? reinterpret_cast<void*>(driver->*slot) : nullptr;
}

template <class Function> struct Signature;

template <class R, class... Parameters> struct Signature<R(Parameters...)> {
  using Result = R;
  template <std::size_t N> using Parameter = std::tuple_element_t<N, std::tuple<Parameters...>>;

  // Stands in for a function that the loader is too old to have.
  static R missing(Parameters... /*unused*/) {
    if constexpr (std::is_same_v<R, cl_int>)
      return CL_INVALID_OPERATION;
    else
      return R();
  }

  static auto at(void* address) {
    return address ? reinterpret_cast<R (*)(Parameters...)>(address) : missing;
  }
};

enum class Timed : std::uint8_t { No, AsKernel, AsTransfer };

// Buffers are mapped only to allocate pinned memory, which is no transfer.
constexpr Timed how_timed(std::string_view name) {
  if (name == "clEnqueueNDRangeKernel") return Timed::AsKernel;
  for (const std::string_view start :
       {"clEnqueueCopy", "clEnqueueFill", "clEnqueueRead", "clEnqueueWrite", "clEnqueueSVM"})
    if (name.starts_with(start)) return Timed::AsTransfer;
  return Timed::No;
}

// A command's last parameter is the place for its event.
template <Timed kTimed, class Function, class... Arguments>
auto call(Function* target, Arguments... arguments) {
  if constexpr (kTimed != Timed::No) {
    if (timing::is_on()) {
      std::tuple changed(arguments...);
      ClEvent event;
      cl_event* const wanted =
          std::exchange(std::get<sizeof...(Arguments) - 1>(changed), event.receive());
      const cl_int status = std::apply(target, changed);
      if (status != CL_SUCCESS) return status;
      if (wanted) clRetainEvent(*wanted = event.get());
      timing::observe(std::move(event), kTimed == Timed::AsKernel);
      return status;
    }
  }
  return target(arguments...);
}

} // namespace

bool has_opencl_loader() { return loader() != nullptr; }

// Every object of a driver starts with a pointer to its table of functions.
void call_without_loader(cl_platform_id platform) {
  only_driver = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
}

} // namespace cuport::runtime

// EACH_n(F, name) is F(name, 0), ..., F(name, n - 1).
#define EACH_1(F, name) F(name, 0)
#define EACH_2(F, name) EACH_1(F, name), F(name, 1)
#define EACH_3(F, name) EACH_2(F, name), F(name, 2)
#define EACH_4(F, name) EACH_3(F, name), F(name, 3)
#define EACH_5(F, name) EACH_4(F, name), F(name, 4)
#define EACH_6(F, name) EACH_5(F, name), F(name, 5)
#define EACH_7(F, name) EACH_6(F, name), F(name, 6)
#define EACH_8(F, name) EACH_7(F, name), F(name, 7)
#define EACH_9(F, name) EACH_8(F, name), F(name, 8)
#define EACH_10(F, name) EACH_9(F, name), F(name, 9)
#define EACH_11(F, name) EACH_10(F, name), F(name, 10)
#define EACH_13(F, name) EACH_11(F, name), F(name, 11), F(name, 12)
#define EACH_14(F, name) EACH_13(F, name), F(name, 13)

#define SIGNATURE(name) cuport::runtime::Signature<decltype(name)>
#define PARAMETER(name, index) SIGNATURE(name)::Parameter<index> p##index
#define ARGUMENT(name, index) p##index
#define FORWARD(name, count)                                                                       \
  extern "C" SIGNATURE(name)::Result name(EACH_##count(PARAMETER, name)) {                         \
    static const auto target =                                                                     \
        SIGNATURE(name)::at(cuport::runtime::address_of(#name, &cl_icd_dispatch::name));           \
    return cuport::runtime::call<cuport::runtime::how_timed(#name)>(target,                        \
                                                                    EACH_##count(ARGUMENT, name)); \
  }

CUPORT_OPENCL_FUNCTIONS(FORWARD)
