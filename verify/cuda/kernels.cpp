#include "verify/cuda/kernels.h"

#include "support/descriptor.h"
#include "verify/capture/recorder.h"
#include "verify/cuda/driver.h"
#include "verify/cuda/resources.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace cuport::cuda {
namespace {

using recording::Callee;
using recording::CalleeKind;

constexpr const char* kThisProgram = "/proc/self/exe";

// A program may be far larger than the parts of it that are read. Empty if it cannot be opened.
class MappedFile {
public:
  explicit MappedFile(const std::string& path) {
    const support::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const off_t size = lseek(file.number(), 0, SEEK_END);
    if (size <= 0) return;
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start != MAP_FAILED) bytes_ = {static_cast<const char*>(start), std::size_t(size)};
  }
  ~MappedFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return bytes_; }

private:
  std::string_view bytes_;
};

std::string name_of_function(CUfunction function) {
  const char* name = nullptr;
  require(CUPORT_DRIVER(cuFuncGetName)(&name, function), "name a kernel");
  return name;
}

std::vector<std::string> kernels_of(CUmodule module) {
  unsigned count = 0;
  if (CUPORT_DRIVER(cuModuleGetFunctionCount)(&count, module) != CUDA_SUCCESS) return {};
  std::vector<CUfunction> functions(count);
  if (CUPORT_DRIVER(cuModuleEnumerateFunctions)(functions.data(), count, module) != CUDA_SUCCESS)
    return {};
  std::vector<std::string> names;
  for (CUfunction function : functions)
    if (const char* name; CUPORT_DRIVER(cuFuncGetName)(&name, function) == CUDA_SUCCESS)
      names.emplace_back(name);
  std::ranges::sort(names);
  return names;
}

} // namespace

recording::CalleePointer Kernels::intern(Callee callee) {
  for (auto [known, end] = callees_.equal_range(callee.symbol); known != end; ++known)
    if (*known->second == callee) return known->second;
  return callees_.emplace(callee.symbol, std::make_shared<Callee>(callee))->second;
}

const KernelFacts& Kernels::find(CUcontext context, CUfunction handle, const char* symbol) {
  if (const unsigned now = process().unloads; std::exchange(unloads_, now) != now) {
    kernels_.clear();
    modules_.clear();
  }
  const auto [place, is_new] = kernels_.try_emplace({context, handle});
  KernelFacts& facts = place->second;
  if (!is_new) return facts;
  if (const std::string library = vendor_library_on_stack(); !library.empty())
    return facts = {intern({CalleeKind::Other, "kernels of " + library}),
                    "they belong to a routine of NVIDIA's that cuport does not record", library};
  try {
    facts = examine(handle);
  } catch (const std::exception& error) {
    facts = {intern({CalleeKind::Kernel, symbol ? symbol : "an unknown kernel"}), error.what()};
  }
  return facts;
}

KernelFacts Kernels::examine(CUfunction handle) {
  // The runtime launches a CUkernel where a CUfunction is declared. Asked about the wrong kind of
  // handle, cuFuncGetModule gives an error, whereas cuKernelGetFunction is known to crash.
  CUfunction function = handle;
  CUmodule module = nullptr;
  if (CUPORT_DRIVER(cuFuncGetModule)(&module, function) != CUDA_SUCCESS) {
    require(CUPORT_DRIVER(cuKernelGetFunction)(&function, reinterpret_cast<CUkernel>(handle)),
            "find a kernel's function");
    require(CUPORT_DRIVER(cuFuncGetModule)(&module, function), "find a kernel's module");
  }
  // Under lazy loading, the driver would load it only after the callback at the launch's entry.
  CUPORT_DRIVER(cuFuncLoad)(function);
  if (!modules_.contains(module)) modules_[module] = examine(module);

  const std::string symbol = name_of_function(function);
  const ModuleFacts& neighbourhood = modules_[module];
  KernelFacts facts = {
      .callee = intern({CalleeKind::Kernel, symbol, neighbourhood.file, neighbourhood.kernels}),
      .module = &neighbourhood};
  // The driver gives no count: the first index that it calls invalid is the end.
  for (KernelFacts::Parameter next;; facts.parameters.push_back(next)) {
    const CUresult result = CUPORT_DRIVER(cuFuncGetParamInfo)(function, facts.parameters.size(),
                                                              &next.offset, &next.size);
    if (result == CUDA_ERROR_INVALID_VALUE) break;
    require(result, "learn a kernel's parameters");
  }
  const bool is_known = process().with_resources([&](const Resources& resources) {
    facts.may_repeat = !resources.names.unrepeatable.contains(symbol);
    return resources.names.kernels.contains(symbol);
  });
  facts.may_print = !facts.may_repeat || !is_known;
  if (!is_known)
    capture::Recorder::of_process()->note(
        "the recorder could not read some kernels' code, so their __device__ and __constant__ "
        "variables may be missing; build the original for this GPU's -arch, uncompressed");
  return facts;
}

// Names of variables are not kept by module, since CUPTI does not say which CUmodule a cubin
// becomes. The driver knows which of them are this one's.
ModuleFacts Kernels::examine(CUmodule module) {
  ModuleFacts facts = {read_program_behind(module), kernels_of(module)};
  for (const std::string& name :
       process().with_resources([](const Resources& r) { return r.names.variables; })) {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    if (CUPORT_DRIVER(cuModuleGetGlobal)(&address, &size, module, name.c_str()) == CUDA_SUCCESS)
      facts.variables.push_back({recording::MemoryKind::Variable, address, size, name, facts.file});
  }
  return facts;
}

// Gives the module's source, if it can be told. Names come from the file as well as from CUPTI,
// which may keep quiet about a module that is loaded from within one of its callbacks.
std::string Kernels::read_program_behind(CUmodule module) {
  std::string path = kThisProgram;
  std::uint64_t linked_at = 0;
  for (const auto& [library, code] :
       process().with_resources([](const Resources& r) { return r.libraries; })) {
    Dl_info info;
    link_map* object = nullptr;
    CUmodule its_module = nullptr;
    if (!dladdr1(code, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) ||
        !vendor_library_at(code).empty() ||
        CUPORT_DRIVER(cuLibraryGetModule)(&its_module, library) != CUDA_SUCCESS ||
        its_module != module)
      continue;
    if (*object->l_name) path = object->l_name;
    linked_at = reinterpret_cast<std::uintptr_t>(code) - object->l_addr;
    break;
  }
  const MappedFile program(path);
  if (programs_read_.insert(path).second) {
    DeviceNames names = names_in_program(program.bytes());
    process().with_resources([&](Resources& r) { r.names.merge(std::move(names)); });
  }
  return linked_at ? source_of_device_code(program.bytes(), linked_at) : "";
}

} // namespace cuport::cuda
