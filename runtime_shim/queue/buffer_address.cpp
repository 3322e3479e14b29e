#include "runtime_shim/queue/buffer_address.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/stamp.h"

#include <array>

namespace cuport::runtime {
namespace {

constexpr std::string_view kSource = R"(
__kernel void tell_address(__global ulong* answer, __global void* buffer) { *answer = (ulong)buffer; }
__kernel void add_through(__global const ulong* direct, ulong stored) {
  *(__global ulong*)stored += *direct;
}
)";

// The address must not move, and kernels must see what copies wrote and the reverse, although the
// driver is never told that they use the buffer.
bool addresses_hold(const Device& device, const AddressProbe& probe, cl_kernel add) {
  std::array<cl_ulong, 4> words{};
  const ClMemory buffer = make_buffer(device, sizeof words);
  std::byte* const address = address_of(device, probe, buffer.get());
  const ClMemory other = make_buffer(device, sizeof words);
  if (address_of(device, probe, other.get()) == address) return false;
  if (address_of(device, probe, buffer.get()) != address) return false;

  if (probe.takes_numbers)
    set_argument(add, 0, address + 2 * sizeof(cl_ulong));
  else
    check(clSetKernelArgSVMPointer(add, 0, address + 2 * sizeof(cl_ulong)), "pass an address");
  set_argument(add, 1, address + 3 * sizeof(cl_ulong));
  for (const cl_ulong term : {5, 9}) {
    words = {0, 0, term, 100};
    write_now(device, buffer.get(), 0, sizeof words, words.data());
    run_group_now(device, add, 1);
    read_now(device, buffer.get(), 0, sizeof words, words.data());
    if (words[3] != 100 + term) return false;
  }
  return true;
}

// OpenCL 1.2 refuses such a launch.
bool skips_empty_launches(const Device& device, const AddressProbe& probe) {
  const ClMemory buffer = make_buffer(device, 1);
  const std::size_t none[] = {0, 0, 0}, group[] = {1, 1, 1};
  cl_ulong answer = 0;
  write_now(device, probe.answer.get(), 0, sizeof answer, &answer);
  set_argument(probe.kernel.get(), 1, buffer.get());
  if (enqueue_kernel(device.service_queue(), probe.kernel.get(), none, group) != CL_SUCCESS)
    return false;
  read_now(device, probe.answer.get(), 0, sizeof answer, &answer);
  return answer == 0;
}

std::string probe_source() { return std::string(kSource).append(kClockKernel); }

NumberParameters probe_numbers() { return {"add_through", {0}}; }

AddressProbe try_probe(const Device& device, bool takes_numbers) {
  const std::string what = takes_numbers ? "addresses as numbers" : "buffer addresses";
  try {
    const ClProgram program = build_program(device, probe_source(), "",
                                            takes_numbers ? probe_numbers() : NumberParameters())
                                  .program;
    AddressProbe probe{make_kernel(program, "tell_address"), make_buffer(device, sizeof(cl_ulong)),
                       takes_numbers};
    set_argument(probe.kernel.get(), 0, probe.answer.get());
    if (addresses_hold(device, probe, make_kernel(program, "add_through").get())) {
      probe.skips_empty_launches = skips_empty_launches(device, probe);
      prepare_clock_kernel(device, program);
      return probe;
    }
    trace(what + " failed their self-check");
  } catch (const Error& error) {
    trace(what + " failed their self-check: " + error.what());
  }
  return {};
}

} // namespace

void compile_address_probe(const Capabilities& device) {
  compile_early(device, probe_source(), "", probe_numbers());
}

AddressProbe checked_address_probe(const Device& device) {
  if (device.capabilities().quirks.vendor == Vendor::Nvidia)
    if (AddressProbe probe = try_probe(device, true); probe.kernel) return probe;
  return try_probe(device, false);
}

std::byte* address_of(const Device& device, const AddressProbe& probe, cl_mem buffer) {
  const cl_command_queue queue = device.service_queue();
  const std::size_t one = 1;
  set_argument(probe.kernel.get(), 1, buffer);
  require(enqueue_kernel(queue, probe.kernel.get(), {&one, 1}, &one) == CL_SUCCESS,
          cudaErrorMemoryAllocation);
  std::byte* address = nullptr;
  read_now(device, probe.answer.get(), 0, sizeof address, static_cast<void*>(&address));
  return address;
}

} // namespace cuport::runtime
