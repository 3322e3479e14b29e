// Where NVIDIA's driver enters the recorder, and CUPTI's callbacks after that.
//
// The driver's calls are watched, not the runtime's: the runtime is linked statically, differs from
// one release to the next, and does all its work through them.
#include "verify/cuda/driver.h"
#include "verify/cuda/gates.h"
#include "verify/cuda/kernels.h"
#include "verify/cuda/launch.h"
#include "verify/cuda/resources.h"

namespace cuport::cuda {
namespace {

using capture::Recorder;

// What a call holds between its two callbacks. A list of plain pointers, because a thread's objects
// are destroyed before the program's, whose destructors may still call CUDA.
struct OpenCall {
  OpenCall* outer;
  std::unique_lock<std::recursive_mutex> lock;
  std::optional<WatchedLaunch> launch;
};
thread_local OpenCall* open_call = nullptr;
thread_local bool has_seen_launch = false;

// "cuMemAlloc" for "cuMemAlloc_v2".
std::string_view stem_of(const char* function) {
  const std::string_view name = function ? function : "";
  return name.substr(0, name.find('_', name.find_first_not_of('_')));
}

bool changes_memory(std::string_view name) {
  for (const char* prefix : {"cuMemcpy", "cuMemset", "cuMemFree", "cuMemUnmap", "cuArrayDestroy",
                             "cuMemHostUnregister", "cuStreamBeginCapture"})
    if (name.starts_with(prefix)) return true;
  return false;
}

// After one of these, the context runs nothing more.
bool is_kernel_fault(CUresult result) {
  return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
         result == CUDA_ERROR_ASSERT ||
         (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

void on_driver_call(Recorder& recorder, const CUpti_CallbackData& call) {
  const std::string_view name = stem_of(call.functionName);
  const bool is_programs = !Unwatched::now();
  const bool is_exclusive =
      is_programs && (is_launch(name) || is_gate(name) || changes_memory(name));
  const Unwatched our_calls;
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (!is_exclusive) return;
    open_call = new OpenCall{open_call, recorder.exclude_others()};
    has_seen_launch |= is_launch(name);
    if (is_launch(name)) open_call->launch.emplace(recorder, name, call);
    return;
  }
  const std::unique_ptr<OpenCall> ending(is_exclusive ? open_call : nullptr);
  if (ending) open_call = ending->outer;
  const CUresult result = *static_cast<const CUresult*>(call.functionReturnValue);
  // The launch that faulted may not have been recorded, and the program may not mind.
  if (is_programs && is_kernel_fault(result))
    recorder.fault("the original faulted on the GPU with " + name_of(result));
  if (result == CUDA_SUCCESS) track_call(name, call.functionParams, call.context);
  if (result == CUDA_SUCCESS && is_gate(name)) note_gate(call);
  if (result == CUDA_SUCCESS && name.starts_with("cuStreamBeginCapture"))
    ++process().graph_captures;
  if (name == "cuStreamEndCapture" && process().graph_captures > 0) --process().graph_captures;
  if (ending && ending->launch) ending->launch->end(result);
}

// The driver's calls must show every launch, but the runtime refuses some before it calls the
// driver.
void on_runtime_call(Recorder& recorder, const CUpti_CallbackData& call) {
  const std::string_view name = stem_of(call.functionName);
  if (Unwatched::now() || name.find("cudaLaunch") == name.npos || name.ends_with("HostFunc"))
    return;
  if (call.callbackSite == CUPTI_API_ENTER) {
    has_seen_launch = false;
    return;
  }
  if (const int error = *static_cast<const int*>(call.functionReturnValue))
    recorder.fail("the original was refused a launch, with CUDA error " + std::to_string(error));
  else if (!has_seen_launch && vendor_library_on_stack().empty())
    recorder.fail("CUPTI did not show a launch that " + std::string(name) +
                  " made, so real CUDA cannot be recorded with this release");
}

void on_resource(CUpti_CallbackId event, const CUpti_ResourceData& data) {
  if (event == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) forget_context(data.context);
  if (event == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING) ++process().unloads;
  if (event != CUPTI_CBID_RESOURCE_MODULE_LOADED || !data.resourceDescriptor) return;
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
  if (!module.pCubin) return;
  DeviceNames names = names_in_cubin({module.pCubin, module.cubinSize});
  process().with_resources([&](Resources& resources) { resources.names.merge(std::move(names)); });
}

void CUPTIAPI on_event(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  Recorder& recorder = *Recorder::of_process();
  try {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
      on_driver_call(recorder, *static_cast<const CUpti_CallbackData*>(data));
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API)
      on_runtime_call(recorder, *static_cast<const CUpti_CallbackData*>(data));
    if (domain == CUPTI_CB_DOMAIN_RESOURCE)
      on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
  } catch (const std::exception& error) {
    recorder.fail(std::string("the recorder failed: ") + error.what());
  }
}

void subscribe() {
  const auto check = [](CUptiResult result) {
    if (result == CUPTI_SUCCESS) return;
    const char* text = "an unknown error";
    CUPORT_CUPTI(cuptiGetResultString)(result, &text);
    throw std::runtime_error(std::string("CUPTI gave ") + text +
                             "; no other profiler may be at work, and CUPTI must suit the driver");
  };
  CUpti_SubscriberHandle subscriber = nullptr;
  check(CUPORT_CUPTI(cuptiSubscribe)(&subscriber, on_event, nullptr));
  for (const auto domain :
       {CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_RESOURCE})
    check(CUPORT_CUPTI(cuptiEnableDomain)(1, subscriber, domain));
  process().is_followed = true;
}

} // namespace
} // namespace cuport::cuda

// The driver calls this while it starts up, so nothing here may call the driver.
extern "C" int InitializeInjection() {
  cuport::capture::Recorder* recorder = cuport::capture::Recorder::of_process();
  try {
    if (recorder && !cuport::cuda::process().is_followed) cuport::cuda::subscribe();
  } catch (const std::exception& error) {
    recorder->fail(std::string("cannot follow real CUDA: ") + error.what());
  }
  return 1;
}
