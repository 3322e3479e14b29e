#include "runtime_shim/device/program.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/ptx_text.h"
#include "runtime_shim/device/sm_90a.h"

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

// The driver says nothing of a build that it finds in its own cache. One more constant, which no
// earlier build had, makes it compile again.
RegisterUse registers_of(const Device& device, std::string_view source,
                         const std::string& options) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  const std::string unique =
      "\n__constant ulong __cuport_built_at = " + std::to_string(now) + ";\n";
  return from_source(device, std::string(source) + unique, options).registers;
}

void flush_everywhere(const Device& device, const std::string& options, CachedProgram& entry,
                      BuiltProgram& built) {
  std::string ptx = with_flushing_arithmetic(entry.binary);
  if (ptx == entry.binary) return;
  // Registers are given out 8 at a time, so as many blocks stay resident as were counted on.
  entry.binary = with_register_limit(
      std::move(ptx),
      built.registers.count ? std::clamp((built.registers.count + 7) & ~7, 24, 255) : 255);
  built.program = from_binary(device, entry.binary, options);
  if (!built.program)
    throw Error(cudaErrorNoKernelImageForDevice, "the driver refused the kernel's PTX with -ftz");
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
                           const std::string& options) {
  const Unlocked unlocked(Unlocked::For::Build);
  const Capabilities& capabilities = device.capabilities();
  const std::string whole = whole_options(capabilities, options);
  if (capabilities.quirks.slow_binaries) return from_source(device, source, whole);

  const BinaryCache cache(settings().cache_folder);
  const bool adds_flushes =
      capabilities.quirks.flushes_in_part && whole.find("-cl-denorms-are-zero") != whole.npos;
  const std::string key = cache_key(capabilities, source, adds_flushes ? whole + " .ftz" : whole);
  if (const std::optional<CachedProgram> cached = cache.load(key)) {
    // NVIDIA's binary is PTX, which may not hold the limit. The driver's own cache serves then.
    if (whole.find("-cl-nv-maxrregcount") != std::string::npos &&
        cached->binary.find(".maxnreg") == std::string::npos)
      return {from_source(device, source, whole).program, cached->registers};
    if (const ClProgram program = from_binary(device, cached->binary, whole))
      return {program, cached->registers, true};
  }

  BuiltProgram built = from_source(device, source, whole);
  if (options.find(kSm90aOption) != options.npos)
    built = {rebuilt_for_sm_90a(device.context(), capabilities.id, built.program.get())};
  else if (capabilities.quirks.register_options && built.registers.count == 0)
    built.registers = registers_of(device, source, whole);
  CachedProgram entry{binary_of(built.program.get()), built.registers};
  if (adds_flushes) flush_everywhere(device, whole, entry, built);
  if (!entry.binary.empty()) cache.store(key, entry);
  return built;
}

} // namespace cuport::runtime
