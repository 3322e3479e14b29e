// The CUDA side of a timed program: NVIDIA's driver loads this into the original, where it adds up
// CUPTI's activity records as runtime_shim/queue/timing.h adds up OpenCL's events.
//
// A record names the call that caused it. Calls made inside a library's routine are noted as they
// happen, so that their kernels and copies count for the routine.
#include "runtime_shim/include/cuport/tools/timing_log.h"
#include "support/environment.h"
#include "support/never_destroyed.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

#include <cupti.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <unordered_map>

namespace cuport::cuda {
namespace {

using timing::Kind;

struct State {
  std::mutex mutex; // Never held during a call of CUPTI or the driver.
  std::string path;
  pid_t process = 0;
  timing::Totals totals;
  std::unordered_map<std::uint32_t, timing::Total*> routine_of_call;
  std::string lines; // Other than totals.
  std::atomic<bool> has_described_device = false;
};

State& state() { return support::never_destroyed<State>(); }
thread_local timing::Total* present_routine = nullptr;

void add_line(const std::string& line) {
  const std::lock_guard guard(state().mutex);
  state().lines += line + '\n';
}

// Nothing may be thrown into NVIDIA's libraries.
template <class Action> void guarded(const Action& action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    add_line(std::string("problem\t") + error.what());
  }
}

void check(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* text = "an unknown error";
  CUPORT_CUPTI(cuptiGetResultString)(result, &text);
  throw std::runtime_error(std::string("CUPTI gave ") + text);
}

// Later releases have only added to the ends of these records, so old layouts read them all.
template <class Record>
void add_record(const CUpti_Activity* activity, const char* kernel = nullptr,
                std::uint64_t shape = 0) {
  const auto& record = *reinterpret_cast<const Record*>(activity);
  if (record.start == 0 || record.end < record.start)
    throw std::runtime_error(
        "CUPTI has no time for some work; the program may exit before it ends");
  const std::lock_guard guard(state().mutex);
  const auto routine = state().routine_of_call.find(record.correlationId);
  const bool is_routines = routine != state().routine_of_call.end();
  timing::Total& total = is_routines ? *routine->second
                         : kernel    ? state().totals[{Kind::Kernel, kernel}]
                                     : state().totals[{Kind::Transfers, ""}];
  total.nanoseconds += record.end - record.start;
  if (kernel && is_routines && std::strstr(kernel, "tf32")) total.labels.insert("TF32 in cuBLAS");
  if (!kernel || is_routines) return;
  ++total.calls;
  total.shapes += shape;
}

void add_activity(const CUpti_Activity* activity) {
  switch (activity->kind) {
  case CUPTI_ACTIVITY_KIND_MEMCPY: return add_record<CUpti_ActivityMemcpy>(activity);
  case CUPTI_ACTIVITY_KIND_MEMCPY2: return add_record<CUpti_ActivityMemcpyPtoP>(activity);
  case CUPTI_ACTIVITY_KIND_MEMSET: return add_record<CUpti_ActivityMemset>(activity);
  case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: break;
  default: return;
  }
  const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel4*>(activity);
  const auto wide = [](std::int32_t size) { return static_cast<std::uint64_t>(size); };
  add_record<CUpti_ActivityKernel4>(
      activity, kernel.name ? kernel.name : "(no name)",
      timing::shape_number({wide(kernel.gridX), wide(kernel.gridY), wide(kernel.gridZ),
                            wide(kernel.blockX), wide(kernel.blockY), wide(kernel.blockZ)}));
}

void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 4 << 20;
  *buffer = static_cast<std::uint8_t*>(std::calloc(*size, 1));
  *most_records = 0; // As many as fit.
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const std::unique_ptr<void, decltype(&std::free)> owner(buffer, std::free);
  guarded([&] {
    for (CUpti_Activity* activity = nullptr; used > 0;) {
      const CUptiResult result = CUPORT_CUPTI(cuptiActivityGetNextRecord)(buffer, used, &activity);
      if (result == CUPTI_ERROR_MAX_LIMIT_REACHED) break;
      check(result);
      add_activity(activity);
    }
    std::size_t dropped = 0;
    CUPORT_CUPTI(cuptiActivityGetNumDroppedRecords)(context, stream, &dropped);
    if (dropped > 0) throw std::runtime_error("CUPTI dropped some of its records");
  });
}

// The device of the thread's context: name, UUID, address, processors, memory and CUDA's version.
void describe_device() {
  CUdevice device = 0;
  char name[256] = "", address[32] = "";
  CUuuid uuid = {};
  int processors = 0, version = 0;
  std::size_t bytes = 0;
  if (CUPORT_DRIVER(cuCtxGetDevice)(&device) != CUDA_SUCCESS) return;
  CUPORT_DRIVER(cuDeviceGetName)(name, sizeof name - 1, device);
  CUPORT_DRIVER(cuDeviceGetUuid)(&uuid, device);
  CUPORT_DRIVER(cuDeviceGetPCIBusId)(address, sizeof address - 1, device);
  CUPORT_DRIVER(cuDeviceGetAttribute)(&processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                                      device);
  CUPORT_DRIVER(cuDeviceTotalMem)(&bytes, device);
  CUPORT_DRIVER(cuDriverGetVersion)(&version);
  char digits[33];
  for (std::size_t index = 0; index < 16; ++index)
    std::snprintf(digits + 2 * index, 3, "%02x", static_cast<unsigned char>(uuid.bytes[index]));
  add_line(std::string("device\t") + name + '\t' + digits + '\t' + address + '\t' +
           std::to_string(processors) + '\t' + std::to_string(bytes) + '\t' +
           std::to_string(version));
}

// CUPTI does not wait for the device. If the context is gone already, so is its work.
void flush(std::uint32_t flags) {
  CUPORT_DRIVER(cuCtxSynchronize)();
  check(CUPORT_CUPTI(cuptiActivityFlushAll)(flags));
}

void CUPTIAPI on_call(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  const bool is_runtime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
  guarded([&] {
    if (call.callbackSite == CUPTI_API_EXIT) {
      if (!state().has_described_device && call.functionName &&
          std::strstr(call.functionName, "Launch") && !state().has_described_device.exchange(true))
        describe_device();
    } else if (present_routine) {
      const std::lock_guard guard(state().mutex);
      state().routine_of_call[call.correlationId] = present_routine;
    } else if (is_runtime && (id == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020 ||
                              id == CUPTI_RUNTIME_TRACE_CBID_cudaThreadExit_v3020)) {
      flush(0); // Records that the context still holds would go with it.
    }
  });
}

void finish() {
  if (getpid() != state().process) return;
  guarded([] { flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); });
  const std::lock_guard guard(state().mutex);
  timing::append_to_log(state().path, lines_of(state().totals) + state().lines + "end\n");
}

void start() {
  CUpti_SubscriberHandle subscriber = nullptr;
  check(CUPORT_CUPTI(cuptiSubscribe)(&subscriber, on_call, nullptr));
  for (const auto domain : {CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API})
    check(CUPORT_CUPTI(cuptiEnableDomain)(1, subscriber, domain));
  check(CUPORT_CUPTI(cuptiActivityRegisterCallbacks)(give_buffer, take_buffer));
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET})
    check(CUPORT_CUPTI(cuptiActivityEnable)(kind));
}

} // namespace

int watch_routine(const libraries::Routine& routine, const void* const* /*arguments*/,
                  const std::function<std::optional<recording::BlasState>()>& /*state*/,
                  const std::function<int()>& call, const FindMarks& /*marks*/) {
  if (present_routine) return call();
  {
    const std::lock_guard guard(state().mutex);
    present_routine = &state().totals[{Kind::Routine, std::string(routine.symbol)}];
    ++present_routine->calls;
  }
  const int status = call();
  present_routine = nullptr;
  return status;
}

int watch_stage(const char* name, const std::function<int()>& call) {
  return watch_routine({.symbol = name}, nullptr, {}, call);
}

} // namespace cuport::cuda

// The driver calls this while it starts up, so nothing here may call the driver.
extern "C" int InitializeInjection() {
  using namespace cuport;
  const std::string path = support::variable(timing::kLogVariable);
  if (path.empty() || cuda::state().process != 0) return 1;
  cuda::state().path = path;
  cuda::state().process = getpid();
  timing::append_to_log(path, timing::kBegin);
  cuda::guarded(cuda::start);
  std::atexit(cuda::finish); // After CUPTI's own handlers, so that it runs before them.
  return 1;
}
