#include "runtime_shim/device/program.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/ptx_text.h"
#include "runtime_shim/device/sm_90a.h"
#include "runtime_shim/opencl/compiler_rand.h"
#include "support/shared_library.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>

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
  // NVIDIA's driver would load its compiler only in the middle of the build.
  if (device.capabilities().nvidia_architecture != 0)
    const support::SharedLibrary compiler("libnvidia-nvvm.so.4", RTLD_LAZY | RTLD_LOCAL);
  separate_compilers_rand();
  status = clBuildProgram(program.get(), 1, &id, options.c_str(), nullptr, nullptr);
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

// A build from PTX ignores the option.
std::string with_limit_of(const std::string& options, std::string ptx) {
  const std::size_t at = options.find(kLimitOption);
  if (at == options.npos || ptx.find(".maxnreg") != ptx.npos) return ptx;
  return with_register_limit(std::move(ptx), std::stoul(options.substr(at + kLimitOption.size())));
}

// Builds it again from changed PTX, for what no option achieves.
void change_ptx(const Device& device, const std::string& options, bool adds_flushes,
                const NumberParameters& numbers, CachedProgram& entry, BuiltProgram& built) {
  std::string ptx = adds_flushes ? with_flushing_arithmetic(entry.binary) : entry.binary;
  // Registers are given out 8 at a time, so as many blocks stay resident as were counted on.
  if (ptx != entry.binary)
    ptx = with_register_limit(
        std::move(ptx),
        built.registers.count ? std::clamp((built.registers.count + 7) & ~7, 24, 255) : 255);
  ptx = with_pointers_as_numbers(std::move(ptx), numbers.entry, numbers.positions);
  if (ptx == entry.binary) return;
  entry.binary = with_limit_of(options, std::move(ptx));
  built.program = from_binary(device, entry.binary, options);
  if (!built.program)
    throw Error(cudaErrorNoKernelImageForDevice, "the driver refused the kernel's changed PTX");
}

// Assembles only the changed PTX. No program if that fails, as it does if the source has a comment
// in its assembly, and then the usual way tells whether the source is at fault.
BuiltProgram with_numbers_at_once(const Device& device, std::string_view source,
                                  const std::string& options, const NumberParameters& numbers,
                                  std::string& ptx) {
  // The driver looks such a kernel up in what it has assembled.
  if (source.find("reqd_work_group_size") != source.npos) return {};
  try {
    ptx = without_hiding(
        binary_of(from_source(device, hidden_from_assembler(source), options).program.get()));
  } catch (const Error&) {
    return {};
  }
  if (ptx.empty()) return {};
  ptx = with_limit_of(options,
                      with_pointers_as_numbers(std::move(ptx), numbers.entry, numbers.positions));
  // The driver says nothing of registers if its own cache has the text.
  ptx.insert(ptx.find("\n.version") + 1, "// " + unique_number() + '\n');
  const ClProgram program = from_binary(device, ptx, options);
  if (!program) return {};
  const RegisterUse registers = registers_in(build_log(program.get(), device.capabilities().id));
  return {registers.count ? program : ClProgram(), registers};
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

BuiltProgram build_program(const Device& device, std::string_view source,
                           const std::string& options, const NumberParameters& numbers) {
  const Unlocked unlocked(Unlocked::For::Build);
  const Capabilities& capabilities = device.capabilities();
  const std::string whole = whole_options(capabilities, options);
  if (capabilities.quirks.slow_binaries) return from_source(device, source, whole);

  const BinaryCache cache(settings().cache_folder);
  const bool is_for_sm_90a = options.find(kSm90aOption) != options.npos;
  const bool adds_flushes =
      capabilities.quirks.flushes_in_part && whole.find("-cl-denorms-are-zero") != whole.npos;
  std::string changes = adds_flushes ? " .ftz" : "";
  for (const std::uint32_t position : numbers.positions) changes += " #" + std::to_string(position);
  const std::string key = cache_key(capabilities, source, whole + changes);
  if (const std::optional<CachedProgram> cached = cache.load(key)) {
    // NVIDIA's binary is PTX, which may not hold the limit. The driver's own cache serves then.
    if (numbers.positions.empty() && whole.find(kLimitOption) != std::string::npos &&
        cached->binary.find(".maxnreg") == std::string::npos)
      return {from_source(device, source, whole).program, cached->registers};
    // The driver's own cache has what it assembled under the options of that time.
    if (const ClProgram program = from_binary(device, cached->binary, is_for_sm_90a ? "" : whole))
      return {program, cached->registers, true};
  }

  if (std::string ptx; !numbers.positions.empty() && !adds_flushes) {
    const BuiltProgram built = with_numbers_at_once(device, source, whole, numbers, ptx);
    if (built.program) {
      cache.store(key, {ptx, built.registers});
      return built;
    }
  }
  BuiltProgram built = from_source(device, source, whole);
  if (is_for_sm_90a)
    built = {rebuilt_for_sm_90a(device.context(), capabilities.id, built.program.get())};
  else if (capabilities.quirks.register_options && built.registers.count == 0)
    built.registers = registers_of(device, source, whole);
  CachedProgram entry{binary_of(built.program.get()), built.registers};
  if (!changes.empty()) change_ptx(device, whole, adds_flushes, numbers, entry, built);
  if (!entry.binary.empty()) cache.store(key, entry);
  return built;
}

} // namespace cuport::runtime
