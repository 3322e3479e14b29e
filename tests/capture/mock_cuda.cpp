#include "tests/capture/mock_cuda.h"

#include <cupti.h>
#include <dlfcn.h>
#include <elf.h>

#include <cstring>
#include <deque>
#include <list>
#include <utility>

namespace {

struct Module;
struct Function {
  mock::Kernel kernel;
  Module* module;
  bool is_loaded = false;
};
struct Module {
  std::list<Function> functions;
  std::map<std::string, CUdeviceptr> variables;
  bool is_loaded = false;
};
struct Array {
  CUDA_ARRAY3D_DESCRIPTOR shape; // Of floats.
  std::vector<std::byte> texels;
};

const auto kContext = reinterpret_cast<CUcontext>(0x10);
CUpti_CallbackFunc subscriber = nullptr;
std::map<CUdeviceptr, std::vector<std::byte>> device_memory;
CUdeviceptr next_address = 0x7000'0000'0000;
std::list<Module> modules;
std::deque<std::function<void()>> queue;
CUresult sticky = CUDA_SUCCESS;
bool is_capturing = false, is_held = false;
unsigned long long next_texture = 1, next_surface = 1;

// A CUkernel is a function's address plus 1.
bool is_kernel(void* handle) { return reinterpret_cast<std::uintptr_t>(handle) & 1; }
Function& function_of(void* handle) {
  return *reinterpret_cast<Function*>(reinterpret_cast<std::uintptr_t>(handle) & ~1ul);
}

CUresult api(const char* name, const auto& parameters, const std::function<CUresult()>& body,
             CUpti_CallbackDomain domain = CUPTI_CB_DOMAIN_DRIVER_API) {
  CUresult result = CUDA_ERROR_UNKNOWN;
  CUpti_CallbackData data = {CUPTI_API_ENTER, name, &parameters, &result, nullptr, kContext};
  if (subscriber) subscriber(nullptr, domain, 1, &data);
  result = body();
  data.callbackSite = CUPTI_API_EXIT;
  if (subscriber) subscriber(nullptr, domain, 1, &data);
  return result;
}

void tell(CUpti_CallbackId event, void* descriptor) {
  const CUpti_ResourceData data = {kContext, {}, descriptor};
  if (subscriber) subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, event, &data);
}

CUdeviceptr allocate(std::size_t size) {
  device_memory[next_address].resize(size);
  return std::exchange(next_address, next_address + (size + 511) / 512 * 512);
}

CUresult drain() {
  if (is_capturing || is_held) std::abort();
  for (; !queue.empty(); queue.pop_front()) queue.front()();
  return sticky;
}

std::string cubin_of(const Module& module) {
  std::string text(1, '\0');
  const auto name = [&](const std::string& added) {
    return static_cast<Elf64_Word>(std::exchange(text, text + added + '\0').size());
  };
  std::vector<Elf64_Shdr> sections = {{}, {}, {.sh_type = SHT_SYMTAB, .sh_link = 1}};
  sections.push_back({name(".nv.global")});
  for (const Function& f : module.functions)
    sections.push_back({name(".nv.info." + f.kernel.symbol)});
  std::vector<Elf64_Sym> symbols;
  for (const auto& [symbol, address] : module.variables)
    symbols.push_back({name(symbol), STT_OBJECT, 0, 3, 0, device_memory[address].size()});

  symbols.push_back({name("vprintf")});

  std::string file(sizeof(Elf64_Ehdr), '\0');
  const auto append = [&](const auto& list, Elf64_Shdr& section) {
    section.sh_offset = file.size();
    section.sh_size = list.size() * sizeof list[0];
    file.append(reinterpret_cast<const char*>(list.data()), section.sh_size);
  };
  // An attribute of 4 bytes, which lists the functions that the driver must supply.
  const std::vector<std::uint32_t> externals = {0x04'0F'04, std::uint32_t(symbols.size() - 1)};
  for (std::size_t section = 4; const Function& f : module.functions)
    if (++section; f.kernel.prints) append(externals, sections[section - 1]);
  Elf64_Shdr table;
  append(text, sections[1]);
  append(symbols, sections[2]);
  append(sections, table);
  const Elf64_Ehdr header = {.e_ident = "\177ELF\2",
                             .e_machine = EM_CUDA,
                             .e_shoff = table.sh_offset,
                             .e_shnum = static_cast<Elf64_Half>(sections.size()),
                             .e_shstrndx = 1};
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

void load_function(Function& function) {
  function.is_loaded = true;
  if (std::exchange(function.module->is_loaded, true)) return;
  const std::string cubin = cubin_of(*function.module);
  CUpti_ModuleResourceData data = {1, cubin.size(), cubin.data()};
  tell(CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
}

std::size_t offset_of(const mock::Kernel& kernel, std::size_t parameter) {
  std::size_t offset = 0;
  for (std::size_t i = 0;; offset += kernel.parameter_sizes[i++]) {
    const std::size_t alignment = std::min<std::size_t>(kernel.parameter_sizes[i], 8);
    offset = (offset + alignment - 1) / alignment * alignment;
    if (i == parameter) return offset;
  }
}

CUresult enqueue(CUfunction handle, unsigned threads, void** arguments, void** extra) {
  if (threads > 1024) return CUDA_ERROR_INVALID_VALUE;
  if (is_capturing || sticky) return sticky;
  load_function(function_of(handle));
  const mock::Kernel& kernel = function_of(handle).kernel;
  std::vector<std::string> copies;
  for (std::size_t i = 0; i < kernel.parameter_sizes.size(); ++i)
    copies.emplace_back(arguments ? static_cast<char*>(arguments[i])
                                  : static_cast<char*>(extra[1]) + offset_of(kernel, i),
                        kernel.parameter_sizes[i]);
  queue.emplace_back([&kernel, copies]() mutable {
    std::vector<void*> addresses;
    for (std::string& copy : copies) addresses.push_back(copy.data());
    kernel.run(addresses.data());
  });
  return CUDA_SUCCESS;
}

template <class T, class U> CUresult give(T* to, U value) {
  *to = (T)value;
  return CUDA_SUCCESS;
}

} // namespace

std::vector<CUfunction> mock::load(std::vector<Kernel> kernels,
                                   const std::map<std::string, std::size_t>& variables) {
  Module& module = modules.emplace_back();
  for (const auto& [symbol, size] : variables) module.variables[symbol] = allocate(size);
  std::vector<CUfunction> handles;
  for (Kernel& kernel : kernels) {
    module.functions.push_back({std::move(kernel), &module});
    handles.push_back(
        reinterpret_cast<CUfunction>(reinterpret_cast<char*>(&module.functions.back()) + 1));
  }
  return handles;
}

void* mock::memory(CUdeviceptr address) {
  auto& [start, bytes] = *std::prev(device_memory.upper_bound(address));
  return &bytes.at(address - start);
}
void* mock::variable(const std::string& symbol) {
  for (Module& module : modules)
    if (module.variables.contains(symbol)) return memory(module.variables[symbol]);
  std::abort();
}
std::byte* mock::texels(CUarray array) { return reinterpret_cast<Array*>(array)->texels.data(); }
void mock::end_host_function() { is_held = false; }
void mock::fault() { sticky = CUDA_ERROR_ILLEGAL_ADDRESS; }
void mock::runtime_launch(const std::function<void()>& body) {
  api(
      "__cudaLaunchKernel_v13000", 0, [&] { return body(), CUDA_SUCCESS; },
      CUPTI_CB_DOMAIN_RUNTIME_API);
}
void mock::destroy_context() {
  tell(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, nullptr);
  device_memory.clear();
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  if (std::getenv("MOCK_PROFILER")) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  subscriber = callback;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain) {
  return CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult, const char** text) {
  return *text = "a refusal", CUPTI_SUCCESS;
}

CUresult cuInit(unsigned) {
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}
CUresult cuGetErrorName(CUresult, const char** name) { return give(name, nullptr); }
CUresult cuDriverGetVersion(int* version) { return give(version, 12040); }
CUresult cuDeviceGetName(char* name, int, CUdevice) {
  return std::strcpy(name, "Mock"), CUDA_SUCCESS;
}
CUresult cuCtxGetDevice(CUdevice* device) { return give(device, 0); }
CUresult cuCtxGetCurrent(CUcontext* context) { return give(context, kContext); }
CUresult cuCtxSynchronize() { return api("cuCtxSynchronize", 0, drain); }

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return api("cuMemAlloc_v2", cuMemAlloc_v2_params{address, size},
             [&] { return give(address, allocate(size)); });
}
CUresult cuMemFree(CUdeviceptr address) {
  return api("cuMemFree_v2", cuMemFree_v2_params{address},
             [&] { return drain(), device_memory.erase(address), CUDA_SUCCESS; });
}
CUresult cuMemHostAlloc(void** address, size_t size, unsigned flags) {
  return api("cuMemHostAlloc", cuMemHostAlloc_params{address, size, flags},
             [&] { return give(address, calloc(size, 1)); });
}
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* host, unsigned) {
  return give(address, host);
}
CUresult cuPointerGetAttribute(void* value, CUpointer_attribute, CUdeviceptr) {
  return give(static_cast<unsigned*>(value), 0);
}
CUresult cuIpcOpenMemHandle(CUdeviceptr* address, CUipcMemHandle, unsigned) {
  return give(address, allocate(64));
}
CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr address) {
  for (const auto& [at, bytes] : device_memory)
    if (address - at < bytes.size()) return *start = at, give(size, bytes.size());
  return CUDA_ERROR_NOT_FOUND;
}

// A copy does not wait for kernels in other streams, and one to the device may arrive late.
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return api("cuMemcpyDtoH_v2", 0, [&] {
    mock::memory(from + size - 1);
    return std::memcpy(to, mock::memory(from), size), sticky;
  });
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return api("cuMemcpyHtoD_v2", 0, [&] {
    queue.emplace_back([to, bytes = std::string(static_cast<const char*>(from), size)] {
      bytes.copy(static_cast<char*>(mock::memory(to)), bytes.size());
    });
    return sticky;
  });
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* d) {
  return give(array, new Array{*d, std::vector<std::byte>(4 * d->Width * d->Height * d->Depth)});
}
CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return give(shape, reinterpret_cast<Array*>(array)->shape);
}
CUresult cuMemcpy3D(const CUDA_MEMCPY3D* p) {
  const bool is_write = p->dstMemoryType == CU_MEMORYTYPE_ARRAY;
  auto& [shape, texels] = *reinterpret_cast<Array*>(is_write ? p->dstArray : p->srcArray);
  const auto [x, y, z] = is_write ? std::tie(p->dstXInBytes, p->dstY, p->dstZ)
                                  : std::tie(p->srcXInBytes, p->srcY, p->srcZ);
  if (x + p->WidthInBytes > 4 * shape.Width || y + p->Height > shape.Height || z >= shape.Depth ||
      p->Depth != 1)
    return CUDA_ERROR_INVALID_VALUE;
  for (std::size_t row = 0; row < p->Height; ++row) {
    std::byte* at = &texels[(z * shape.Height + y + row) * 4 * shape.Width + x];
    if (is_write)
      std::memcpy(at, static_cast<const char*>(p->srcHost) + row * p->srcPitch, p->WidthInBytes);
    else
      std::memcpy(static_cast<char*>(p->dstHost) + row * p->dstPitch, at, p->WidthInBytes);
  }
  return CUDA_SUCCESS;
}
CUresult cuTexObjectCreate(CUtexObject* handle, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view) {
  return api("cuTexObjectCreate", cuTexObjectCreate_params{handle, resource, settings, view},
             [&] { return give(handle, next_texture++); });
}
CUresult cuSurfObjectCreate(CUsurfObject* handle, const CUDA_RESOURCE_DESC* resource) {
  return api("cuSurfObjectCreate", cuSurfObjectCreate_params{handle, resource},
             [&] { return give(handle, next_surface++); });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  if (!is_kernel(kernel)) std::abort();
  return give(function, &function_of(kernel));
}
CUresult cuFuncGetModule(CUmodule* module, CUfunction f) {
  return is_kernel(f) ? CUDA_ERROR_INVALID_HANDLE : give(module, function_of(f).module);
}
CUresult cuFuncGetName(const char** name, CUfunction f) {
  return is_kernel(f) ? CUDA_ERROR_INVALID_HANDLE
                      : give(name, function_of(f).kernel.symbol.c_str());
}
CUresult cuFuncLoad(CUfunction f) { return load_function(function_of(f)), CUDA_SUCCESS; }
CUresult cuFuncGetParamInfo(CUfunction f, size_t index, size_t* offset, size_t* size) {
  const mock::Kernel& kernel = function_of(f).kernel;
  if (is_kernel(f) || !function_of(f).is_loaded) return CUDA_ERROR_INVALID_HANDLE;
  if (index >= kernel.parameter_sizes.size()) return CUDA_ERROR_INVALID_VALUE;
  return *offset = offset_of(kernel, index), give(size, kernel.parameter_sizes[index]);
}
CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return give(count, reinterpret_cast<Module*>(module)->functions.size());
}
CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned, CUmodule module) {
  for (Function& function : reinterpret_cast<Module*>(module)->functions)
    give(functions++, &function);
  return CUDA_SUCCESS;
}
CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
  return api("cuModuleGetGlobal_v2", cuModuleGetGlobal_v2_params{address, size, module, name}, [&] {
    auto& variables = reinterpret_cast<Module*>(module)->variables;
    if (!variables.contains(name)) return CUDA_ERROR_NOT_FOUND;
    return *address = variables[name], give(size, device_memory[*address].size());
  });
}

CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream stream,
                        void** arguments, void** extra) {
  return api(
      "cuLaunchKernel_ptsz",
      cuLaunchKernel_ptsz_params{f, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra},
      [&] { return enqueue(f, bx, arguments, extra); });
}
CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                                   unsigned by, unsigned bz, unsigned shared, CUstream stream,
                                   void** arguments) {
  return api("cuLaunchCooperativeKernel",
             cuLaunchCooperativeKernel_params{f, gx, gy, gz, bx, by, bz, shared, stream, arguments},
             [&] { return enqueue(f, bx, arguments, nullptr); });
}
CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction f, void** arguments,
                          void** extra) {
  return api("cuLaunchKernelEx", cuLaunchKernelEx_params{config, f, arguments, extra},
             [&] { return enqueue(f, config->blockDimX, arguments, extra); });
}
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return api("cuLaunchHostFunc", cuLaunchHostFunc_params{stream, function, data},
             [] { return give(&is_held, true); });
}
CUresult cuEventCreate(CUevent* event, unsigned) { return give(event, &is_held); }
CUresult cuEventRecord(CUevent, CUstream) { return CUDA_SUCCESS; }
CUresult cuEventQuery(CUevent) { return is_held ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; }
CUresult cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
CUresult cuStreamBeginCapture(CUstream, CUstreamCaptureMode) {
  return api("cuStreamBeginCapture_v2", 0, [] { return give(&is_capturing, true); });
}
CUresult cuStreamEndCapture(CUstream, CUgraph*) {
  return api("cuStreamEndCapture", 0, [] { return give(&is_capturing, false); });
}
CUresult cuGraphLaunch(CUgraphExec, CUstream) {
  return api("cuGraphLaunch", 0, [] { return CUDA_SUCCESS; });
}
