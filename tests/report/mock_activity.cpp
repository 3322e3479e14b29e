// Stands in for NVIDIA's driver, CUPTI's activity records and cuBLAS at once. Nothing is computed:
// each call is reported with the time that its caller names.
#include <cupti.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

namespace {

union Record {
  CUpti_Activity any;
  CUpti_ActivityKernel4 kernel;
  CUpti_ActivityMemcpy copy;
};

CUpti_CallbackFunc callback;
CUpti_BuffersCallbackRequestFunc request;
CUpti_BuffersCallbackCompleteFunc complete;
std::set<CUpti_ActivityKind> enabled;
std::vector<Record>& records = *new std::vector<Record>; // Needed by handlers at exit.

std::uint32_t report_call(CUpti_CallbackDomain domain, CUpti_CallbackId id, const char* name) {
  static std::uint32_t calls = 0;
  CUpti_CallbackData call = {.functionName = name, .correlationId = ++calls};
  for (const auto site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    call.callbackSite = site;
    if (callback) callback(nullptr, domain, id, &call);
  }
  return calls;
}

template <class Kind>
void add(Kind Record::* member, Kind record, const char* call, std::uint64_t microseconds) {
  record.correlationId = report_call(CUPTI_CB_DOMAIN_DRIVER_API, 0, call);
  record.start = 1000;
  record.end = 1000 + 1000 * microseconds;
  if (enabled.contains(record.kind)) records.emplace_back().*member = record;
}

} // namespace

extern "C" {

void mock_launch(const char* name, int blocks, int threads, int microseconds) {
  add(&Record::kernel,
      {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
       .gridX = blocks,
       .gridY = 1,
       .gridZ = 1,
       .blockX = threads,
       .blockY = 1,
       .blockZ = 1,
       .name = name},
      "cuLaunchKernel", microseconds);
}
void mock_copy(int microseconds) {
  add(&Record::copy, {.kind = CUPTI_ACTIVITY_KIND_MEMCPY}, "cuMemcpy", microseconds);
}
// What was not flushed is lost.
void mock_reset() {
  report_call(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020,
              "cudaDeviceReset");
  records.clear();
}
int cublasDgemm_v2(void*, int, int, int, int, int, void*, void*, int, void*, int, void*, void*,
                   int) {
  mock_launch("inside_cublas", 1, 1, 300);
  mock_copy(200);
  return 0;
}

CUresult cuInit(unsigned) {
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}
CUresult cuCtxSynchronize() { return CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice*) { return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int, CUdevice) {
  return std::strcpy(name, "Mock GPU"), CUDA_SUCCESS;
}
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice) { return uuid->bytes[0] = '\xAB', CUDA_SUCCESS; }
CUresult cuDeviceGetPCIBusId(char* address, int, CUdevice) {
  return std::strcpy(address, "0000:3B:00.0"), CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute, CUdevice) {
  return *value = 8, CUDA_SUCCESS;
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return *bytes = 1024, CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return *version = 12040, CUDA_SUCCESS; }

CUptiResult cuptiGetResultString(CUptiResult, const char** text) {
  return *text = "a mock error", CUPTI_SUCCESS;
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc function, void*) {
  callback = function;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  enabled.insert(kind);
  return std::getenv("MOCK_REFUSES") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc give,
                                           CUpti_BuffersCallbackCompleteFunc take) {
  request = give;
  complete = take;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityFlushAll(uint32_t) {
  uint8_t* buffer = nullptr;
  size_t size = 0, most = 0;
  request(&buffer, &size, &most);
  const size_t used = records.size() * sizeof(Record);
  std::memcpy(buffer, records.data(), used);
  records.clear();
  complete(nullptr, 0, buffer, size, used);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, CUpti_Activity** record) {
  uint8_t* const next = *record ? reinterpret_cast<uint8_t*>(*record) + sizeof(Record) : buffer;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t*) {
  return CUPTI_SUCCESS;
}
}
