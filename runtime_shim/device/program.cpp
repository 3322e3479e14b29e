#include "runtime_shim/device/program.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/nvidia_compiler.h"
#include "runtime_shim/device/ptx_text.h"
#include "runtime_shim/device/sm_90a.h"
#include "runtime_shim/opencl/compiler_rand.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace cuport::runtime {
namespace {

std::string whole_options(const Capabilities& device, const std::string& options) {
  std::string whole = "-w";
  if (!device.quirks.macro.empty()) {
    whole.append(" -D").append(device.quirks.macro);
    if (device.nvidia_architecture) whole += '=' + std::to_string(device.nvidia_architecture);
  }
  if (device.quirks.register_options) whole += " -cl-nv-verbose";
  return options.empty() ? whole : whole + ' ' + options;
}

std::string build_log(cl_program program, cl_device_id device) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  log.resize(std::strlen(log.c_str()));
  return log;
}

std::string binary_of(cl_program program) {
  std::size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* to = binary.data();
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof to, static_cast<void*>(&to), nullptr))
    return {};
  return binary;
}

// None if the driver no longer takes the binary.
ClProgram from_binary(cl_context context, cl_device_id id, const std::string& binary,
                      const std::string& options) {
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  ClProgram program(clCreateProgramWithBinary(context, 1, &id, &size, &bytes, nullptr, nullptr));
  if (!program || clBuildProgram(program.get(), 1, &id, options.c_str(), nullptr, nullptr))
    return {};
  return program;
}

ClProgram from_binary(const Device& device, const std::string& binary, const std::string& options) {
  return from_binary(device.context(), device.capabilities().id, binary, options);
}

BuiltProgram from_source(const Device& device, std::string_view source,
                         const std::string& options) {
  const cl_device_id id = device.capabilities().id;
  const char* text = source.data();
  const std::size_t size = source.size();
  cl_int status = CL_SUCCESS;
  const ClProgram program(clCreateProgramWithSource(device.context(), 1, &text, &size, &status));
  check(status, "create a program");
  {
    const bool is_nvidia = device.capabilities().quirks.vendor == Vendor::Nvidia;
    const auto turn = is_nvidia ? take_nvidias_compiler() : std::unique_lock<std::mutex>();
    separate_compilers_rand();
    status = clBuildProgram(program.get(), 1, &id, options.c_str(), nullptr, nullptr);
  }
  const std::string log = build_log(program.get(), id);
  if (status != CL_SUCCESS) {
    throw Error(cudaErrorNoKernelImageForDevice, "the OpenCL compiler of " +
                                                     device.capabilities().name + " gave status " +
                                                     std::to_string(status) + ":\n" + log);
  }
  const std::string_view warning = device.capabilities().quirks.emulated_sub_groups;
  if (!warning.empty() && options.find("-DCUPORT_SUB_GROUP_SIZE") != std::string::npos &&
      log.find(warning) != std::string::npos)
    throw Error(cudaErrorNoKernelImageForDevice, "the driver would only emulate its sub-groups");
  return {program, registers_in(log)};
}

std::string unique_number() {
  return std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
}

// The driver says nothing of a build that it finds in its own cache. One more constant, which no
// earlier build had, makes it compile again.
RegisterUse registers_of(const Device& device, std::string_view source,
                         const std::string& options) {
  const std::string unique = "\n__constant ulong __cuport_built_at = " + unique_number() + ";\n";
  return from_source(device, std::string(source) + unique, options).registers;
}

constexpr std::string_view kLimitOption = "-cl-nv-maxrregcount=";
constexpr std::string_view kFlushOption = "-cl-denorms-are-zero";

// All that is asked of one build.
struct Request {
  Request(const Capabilities& target, std::string_view text, const std::string& own_options,
          const NumberParameters& parameters)
      : device(target), source(text), options(whole_options(device, own_options)),
        numbers(parameters), adds_flushes(device.quirks.flushes_in_part && has(kFlushOption)) {
    std::string changes = adds_flushes ? " .ftz" : "";
    for (const std::uint32_t position : numbers.positions)
      changes += " #" + std::to_string(position);
    key = cache_key(device, source, options + changes);
  }

  bool has(std::string_view option) const { return options.find(option) != options.npos; }

  unsigned register_limit() const { // Or 0.
    const std::size_t at = options.find(kLimitOption);
    return at == options.npos ? 0 : std::stoul(options.substr(at + kLimitOption.size()));
  }

  // What no option achieves.
  std::string changed(std::string ptx) const {
    if (has(kFastDivideOption)) ptx = with_fast_divisions(ptx);
    if (adds_flushes) ptx = with_flushing_arithmetic(ptx);
    return with_pointers_as_numbers(std::move(ptx), numbers.entry, numbers.positions);
  }

  const Capabilities& device;
  std::string_view source;
  std::string options;
  const NumberParameters& numbers;
  bool adds_flushes;
  std::string key;
};

// A build from PTX ignores the option.
std::string with_limit_of(const Request& request, std::string ptx) {
  if (request.register_limit() == 0 || ptx.find(".maxnreg") != ptx.npos) return ptx;
  return with_register_limit(std::move(ptx), request.register_limit());
}

// Builds it again from changed PTX.
void change_ptx(const Device& device, const Request& request, CachedProgram& entry,
                BuiltProgram& built) {
  std::string ptx = request.changed(entry.binary);
  if (ptx == entry.binary) return;
  // Registers are given out 8 at a time, so as many blocks stay resident as were counted on.
  if (request.adds_flushes && built.registers.count != 0)
    ptx =
        with_register_limit(std::move(ptx), std::clamp((built.registers.count + 7) & ~7, 24, 255));
  entry.binary = with_limit_of(request, std::move(ptx));
  built.program = from_binary(device, entry.binary, request.options);
  if (!built.program)
    throw Error(cudaErrorNoKernelImageForDevice, "the driver refused the kernel's changed PTX");
}

// Assembles only the changed PTX. No program if that fails, as it does if the source has a comment
// in its assembly, and then the usual way tells whether the source is at fault.
BuiltProgram with_numbers_at_once(const Device& device, const Request& request, std::string& ptx) {
  // The driver looks such a kernel up in what it has assembled.
  if (request.source.find("reqd_work_group_size") != request.source.npos) return {};
  try {
    ptx = without_hiding(binary_of(
        from_source(device, hidden_from_assembler(request.source), request.options).program.get()));
  } catch (const Error&) {
    return {};
  }
  if (ptx.empty()) return {};
  ptx = with_limit_of(request, request.changed(ptx));
  // The driver says nothing of registers if its own cache has the text.
  ptx.insert(ptx.find("\n.version") + 1, "// " + unique_number() + '\n');
  const ClProgram program = from_binary(device, ptx, request.options);
  if (!program) return {};
  const RegisterUse registers = registers_in(build_log(program.get(), request.device.id));
  return {registers.count ? program : ClProgram(), registers};
}

BuiltProgram built_by_driver(const Device& device, const Request& request) {
  const BinaryCache cache(settings().cache_folder);
  if (std::string ptx; !request.numbers.positions.empty() && !request.adds_flushes) {
    const BuiltProgram built = with_numbers_at_once(device, request, ptx);
    if (built.program) {
      cache.store(request.key, {ptx, built.registers});
      return built;
    }
  }
  BuiltProgram built = from_source(device, request.source, request.options);
  if (request.has(kSm90aOption))
    built = {rebuilt_for_sm_90a(device.context(), request.device.id, built.program.get())};
  else if (request.device.quirks.register_options && built.registers.count == 0)
    built.registers = registers_of(device, request.source, request.options);
  CachedProgram entry{binary_of(built.program.get()), built.registers};
  if (request.adds_flushes || !request.numbers.positions.empty())
    change_ptx(device, request, entry, built);
  if (!entry.binary.empty()) cache.store(request.key, entry);
  return built;
}

struct Binary : CachedProgram {
  bool from_cache = false;
};

std::optional<Binary> cached_binary(const Request& request) {
  std::optional<CachedProgram> cached = BinaryCache(settings().cache_folder).load(request.key);
  return cached ? std::optional(Binary{std::move(*cached), true}) : std::nullopt;
}

std::optional<Binary> compiled_directly(const Request& request) {
  std::optional<std::string> ptx = compile_to_ptx(request.device, request.source, request.options);
  if (!ptx) return std::nullopt;
  if (request.has(kSm90aOption)) ptx = uncovered_for_sm_90a(*ptx);
  std::optional<MachineCode> code =
      assemble(request.device, request.changed(*ptx), request.register_limit());
  if (!code) return std::nullopt;
  return Binary{{std::move(code->binary), registers_in(code->log)}};
}

// Binaries that wait for their context. Builds run without the runtime's lock.
class EarlyBinaries {
public:
  void add(const Request& request, Binary binary) {
    const std::lock_guard guard(mutex_);
    by_key_.emplace(request.key, std::move(binary));
  }

  std::optional<Binary> take(const Request& request) {
    const std::lock_guard guard(mutex_);
    auto found = by_key_.extract(request.key);
    return found ? std::optional(std::move(found.mapped())) : std::nullopt;
  }

private:
  std::mutex mutex_;
  std::map<std::string, Binary> by_key_;
};

// NVIDIA's own binary is PTX, which may not hold the limit.
bool lacks_limit(const Request& request, const std::string& binary) {
  return request.numbers.positions.empty() && request.has(kLimitOption) &&
         !binary.starts_with("\177ELF") && binary.find(".maxnreg") == binary.npos;
}

// The greatest of the numbers that stand before each `unit`.
std::uint16_t greatest_before(const std::string& log, std::string_view unit) {
  unsigned long greatest = 0;
  for (std::size_t at = log.find(unit, 1); at != std::string::npos; at = log.find(unit, at + 1)) {
    const std::size_t start = log.find_last_not_of("0123456789", at - 1) + 1;
    if (start < at) greatest = std::max(greatest, std::strtoul(&log[start], nullptr, 10));
  }
  return static_cast<std::uint16_t>(std::min<unsigned long>(greatest, UINT16_MAX));
}

} // namespace

std::string cache_key(const Capabilities& device, std::string_view source,
                      const std::string& options) {
  std::string key;
  for (const std::string& part : {device.platform, device.name + device.amd_target,
                                  device.device_version, device.driver_version, options})
    key += part + '\0';
  return key.append(source);
}

RegisterUse registers_in(const std::string& log) {
  return {greatest_before(log, " registers"), greatest_before(log, " bytes spill stores")};
}

ClProgram rebuilt_for_sm_90a(cl_context context, cl_device_id device, cl_program built) {
  ClProgram program = from_binary(context, device, uncovered_for_sm_90a(binary_of(built)), "");
  if (!program) throw Error(cudaErrorNoKernelImageForDevice, "the driver refused PTX for sm_90a");
  return program;
}

void compile_early(const Capabilities& device, std::string_view source, const std::string& options,
                   const NumberParameters& numbers) {
  const Unlocked unlocked(Unlocked::For::Build);
  const Request request(device, source, options, numbers);
  std::optional<Binary> binary = cached_binary(request);
  if (!binary) binary = compiled_directly(request);
  if (binary) support::never_destroyed<EarlyBinaries>().add(request, std::move(*binary));
}

BuiltProgram build_program(const Device& device, std::string_view source,
                           const std::string& options, const NumberParameters& numbers) {
  const Unlocked unlocked(Unlocked::For::Build);
  const Request request(device.capabilities(), source, options, numbers);
  if (request.device.quirks.slow_binaries) return from_source(device, source, request.options);

  std::optional<Binary> found = support::never_destroyed<EarlyBinaries>().take(request);
  if (!found) found = cached_binary(request);
  if (!found) return built_by_driver(device, request);
  if (lacks_limit(request, found->binary)) // The driver's own cache serves then.
    return {from_source(device, source, request.options).program, found->registers};
  // The driver's own cache has what it assembled under the options of that time.
  const ClProgram program =
      from_binary(device, found->binary, request.has(kSm90aOption) ? "" : request.options);
  if (!program) {
    trace("the driver refused a binary, and builds it anew");
    return built_by_driver(device, request);
  }
  if (!found->from_cache) BinaryCache(settings().cache_folder).store(request.key, *found);
  return {program, found->registers, found->from_cache};
}

} // namespace cuport::runtime
