#include "runtime_shim/opencl/opencl.h"

#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/opencl/reference_driver.h"
#include "runtime_shim/opencl/unobserved.h"
#include "support/forward.h"
#include "support/shared_library.h"

#include <CL/cl_icd.h>

#include <atomic>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace cuport::runtime {
namespace {

const support::SharedLibrary& loader() {
  static const auto library = support::SharedLibrary::or_carried("libOpenCL.so.1");
  return library;
}

constinit std::atomic<const cl_icd_dispatch*> only_driver = nullptr;

void* address_of(const char* name) {
  if (reference::Library* library = reference_library()) return library->opencl_function(name);
  return loader().find(name);
}

// Stands in for a function that the loader is too old to have.
template <class R, class... Parameters> R missing(Parameters... /*unused*/) {
  if constexpr (std::is_same_v<R, cl_int>)
    return CL_INVALID_OPERATION;
  else
    return R();
}

template <class Function> Function* function_at(void* address) {
  Function* const stand_in = missing;
  return address ? reinterpret_cast<Function*>(address) : stand_in;
}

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
    if (observer && !Unobserved::now()) {
      std::tuple changed(arguments...);
      ClEvent event;
      cl_event* const wanted =
          std::exchange(std::get<sizeof...(Arguments) - 1>(changed), event.receive());
      const cl_int status = std::apply(target, changed);
      if (status != CL_SUCCESS) return status;
      if (wanted) clRetainEvent(*wanted = event.get());
      observer->observe(std::move(event), kTimed == Timed::AsKernel);
      return status;
    }
  }
  return target(arguments...);
}

} // namespace

constinit Observer* observer = nullptr;

void throw_opencl_error(int status, const char* action) {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
    throw Error(cudaErrorMemoryAllocation);
  throw Error(cudaErrorUnknown, std::string("OpenCL could not ") + action + " (status " +
                                    std::to_string(status) + ")");
}

bool has_opencl_loader() { return static_cast<bool>(loader()); }

// Every object of a driver starts with a pointer to its table of functions.
void call_without_loader(cl_platform_id platform) {
  only_driver = platform ? *reinterpret_cast<const cl_icd_dispatch* const*>(platform) : nullptr;
}

} // namespace cuport::runtime

#define FORWARD(name, count)                                                                       \
  CUPORT_FORWARD(name, decltype(name), count, [](auto... arguments) {                              \
    using namespace cuport::runtime;                                                               \
    using Function = decltype(name);                                                               \
    if (const cl_icd_dispatch* const driver = only_driver)                                         \
      return call<how_timed(#name)>(function_at<Function>(reinterpret_cast<void*>(driver->name)),  \
                                    arguments...);                                                 \
    static const auto target = function_at<Function>(address_of(#name));                           \
    return call<how_timed(#name)>(target, arguments...);                                           \
  })

CUPORT_OPENCL_FUNCTIONS(FORWARD)
