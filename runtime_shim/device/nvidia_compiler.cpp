#include "runtime_shim/device/nvidia_compiler.h"

#include "runtime_shim/opencl/compiler_rand.h"
#include "support/shared_library.h"

#include <cstdlib>
#include <memory>
#include <vector>

namespace cuport::runtime {
namespace {

using support::SharedLibrary;

constexpr const char* kCompilerLibrary = "libnvidia-nvvm.so.4";

bool is_loaded(const char* library) {
  return static_cast<bool>(SharedLibrary(library, RTLD_LAZY | RTLD_NOLOAD));
}

struct Compiler {
  bool is_whole() const { return compile && free_log && free_ptx; }

  SharedLibrary library{kCompilerLibrary, RTLD_LAZY | RTLD_LOCAL};
  using Compile = int(const char** texts, unsigned count, const std::size_t* sizes,
                      const char* options, char** log, char** ptx);
  Compile* compile = library.find<Compile>("NvCliCompileProgram");
  void (*free_log)(char*) = library.find<void(char*)>("NvCliCompileLogFree");
  void (*free_ptx)(char*) = library.find<void(char*)>("NvCliCompiledProgramFree");
};

const Compiler& loaded_compiler() {
  static const Compiler compiler;
  return compiler;
}

struct Assembler {
  // One of a job's results, which takes a call for its size and another for its bytes.
  struct Result {
    Result(const SharedLibrary& library, const std::string& name)
        : measure(library.find<int(void*, std::size_t*)>(name + "Size")),
          fetch(library.find<int(void*, char*)>(name)) {}

    std::string of(void* job) const {
      std::size_t size = 0;
      if (measure(job, &size) != 0) return {};
      std::string bytes(size + 1, '\0'); // A text's size leaves out its end.
      return size != 0 && fetch(job, bytes.data()) == 0 ? bytes.substr(0, size) : "";
    }

    int (*measure)(void*, std::size_t*);
    int (*fetch)(void*, char*);
  };

  bool is_whole() const {
    return create && run && destroy && binary.measure && binary.fetch && log.measure && log.fetch;
  }

  SharedLibrary library{"libnvidia-ptxjitcompiler.so.1", RTLD_LAZY | RTLD_LOCAL};
  using Create = int(void** job, std::size_t size, const char* ptx);
  using Run = int(void* job, int count, const char* const* options);
  Create* create = library.find<Create>("nvPTXCompilerCreate");
  Run* run = library.find<Run>("nvPTXCompilerCompile");
  int (*destroy)(void**) = library.find<int(void**)>("nvPTXCompilerDestroy");
  Result binary{library, "nvPTXCompilerGetCompiledProgram"};
  Result log{library, "nvPTXCompilerGetInfoLog"};
};

std::string architecture_of(const Capabilities& device) {
  return "sm_" + std::to_string(device.nvidia_architecture);
}

} // namespace

std::unique_lock<std::mutex> take_nvidias_compiler() {
  static constinit std::mutex mutex;
  loaded_compiler();
  return std::unique_lock(mutex);
}

bool compiles_without_context(const Capabilities& device) {
  constexpr long kOldestDriver = 575, kNewestDriver = 595;
  constexpr unsigned kFirstWithOtherCompiler = 100;
  const long driver = std::strtol(device.driver_version.c_str(), nullptr, 10);
  return device.nvidia_architecture != 0 && device.nvidia_architecture < kFirstWithOtherCompiler &&
         driver >= kOldestDriver && driver <= kNewestDriver &&
         (!is_loaded("libOpenCL.so.1") || !is_loaded(kCompilerLibrary));
}

std::optional<std::string> compile_to_ptx(const Capabilities& device, std::string_view source,
                                          const std::string& options) {
  const std::unique_lock turn = take_nvidias_compiler();
  const Compiler& compiler = loaded_compiler();
  if (!compiler.is_whole()) return std::nullopt;
  separate_compilers_rand();
  const std::string whole =
      options + " -cl-nv-arch " + architecture_of(device) + " -nv-m64 -cl-nv-cstd=CL1.2";
  const std::string copy(source);
  const char* text = copy.c_str();
  const std::size_t size = copy.size();
  char *log = nullptr, *ptx = nullptr;
  const int status = compiler.compile(&text, 1, &size, whole.c_str(), &log, &ptx);
  const std::unique_ptr<char, void (*)(char*)> owned_log(log, compiler.free_log),
      owned_ptx(ptx, compiler.free_ptx);
  if (status != 0 || !ptx) return std::nullopt;
  return ptx;
}

std::optional<MachineCode> assemble(const Capabilities& device, const std::string& ptx,
                                    unsigned register_limit) {
  static const Assembler assembler;
  void* job = nullptr;
  if (!assembler.is_whole() || assembler.create(&job, ptx.size(), ptx.c_str()) != 0)
    return std::nullopt;
  const std::unique_ptr<void*, int (*)(void**)> owner(&job, assembler.destroy);
  const std::string target =
      "--gpu-name=" + architecture_of(device) + (device.nvidia_architecture == 90 ? "a" : "");
  const std::string limit = "--maxrregcount=" + std::to_string(register_limit);
  std::vector<const char*> options{target.c_str(), "--verbose", "--reserve-null-pointer",
                                   "-pic=false"};
  if (register_limit != 0) options.push_back(limit.c_str());
  if (assembler.run(job, static_cast<int>(options.size()), options.data()) != 0)
    return std::nullopt;
  MachineCode code{assembler.binary.of(job), assembler.log.of(job)};
  if (code.binary.empty()) return std::nullopt;
  return code;
}

} // namespace cuport::runtime
