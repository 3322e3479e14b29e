#include "runtime_shim/device/device.h"

#include "runtime_shim/base/exit_handlers.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/device_list.h"
#include "runtime_shim/device/paged_memory.h"
#include "runtime_shim/opencl/observer.h"
#include "support/never_destroyed.h"

#include <CL/cl_ext.h>

namespace cuport::runtime {
namespace {

void apply_memory_choice(Capabilities& device) {
  MemoryChoice choice = settings().memory;
  if (choice == MemoryChoice::Fine) device.quirks.fine_svm_stays_on_host = false;
  if (choice == MemoryChoice::Automatic || choice == MemoryChoice::Fine) return;
  // The driver would not know which memory a kernel uses.
  if (choice == MemoryChoice::Addresses && device.quirks.orders_by_memory)
    choice = MemoryChoice::Coarse;
  if (choice == MemoryChoice::Buffers) device.quirks = without_svm(device.quirks);
  device.fine_svm = device.svm_atomics = false;
  device.coarse_svm &= choice != MemoryChoice::Buffers;
  device.quirks.prefers_buffer_addresses = choice == MemoryChoice::Addresses;
  device.quirks.checks_pointer_arguments |= choice == MemoryChoice::Addresses;
  device.quirks.reaches_host_memory = false;
  for (bool* quirk : {&device.quirks.reaches_pinned_memory, &device.quirks.pages_memory})
    *quirk = choice == MemoryChoice::Addresses && (*quirk || device.quirks.runs_on_threads);
}

struct Devices {
  Devices() {
    if (settings().reference_library.empty()) hold_exit_handlers();
    const std::vector<int> earlier = paging_descriptors();
    const DeviceList list = list_devices(Listing::Visible);
    watch_process();
    const bool can_page = find_paging(earlier);
    for (const std::size_t index : list.visible) {
      visible.push_back(list.devices[index]);
      visible.back().quirks.pages_memory &= can_page;
      apply_memory_choice(visible.back());
    }

    // A program that finds itself on a CPU beside an unlisted GPU should hear of it too.
    if (visible.empty() || settings().device.empty())
      for (const std::string& note : list.notes) report(note);
  }

  std::vector<Capabilities> visible;
};

} // namespace

void Device::open() {
  const Unlocked unlocked(Unlocked::For::Build);
  cl_int status = CL_SUCCESS;
  context_ = ClContext(clCreateContext(nullptr, 1, &capabilities_.id, nullptr, nullptr, &status));
  if (status != CL_SUCCESS) {
    throw Error(cudaErrorDevicesUnavailable, "OpenCL could not open " + capabilities_.name +
                                                 " (status " + std::to_string(status) + ")");
  }
  service_queue_ = make_queue();
}

void Device::set_address_probe(AddressProbe probe) {
  address_probe_ = std::move(probe);
  if (address_probe_.kernel)
    addressing_ = Addressing::BufferAddresses;
  else if (capabilities_.coarse_svm)
    addressing_ = Addressing::Svm;
}

ClQueue Device::make_queue(bool profiles, int priority) const {
  const cl_command_queue_properties properties =
      profiles || observer ? CL_QUEUE_PROFILING_ENABLE : 0;
  cl_int status = CL_SUCCESS;
  const std::array<cl_queue_properties, 5> urgent{
      CL_QUEUE_PROPERTIES, properties, CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR, 0};
  const cl_device_id id = capabilities_.id;
  ClQueue queue(priority == 0
                    ? clCreateCommandQueue(context(), id, properties, &status)
                    : clCreateCommandQueueWithProperties(context(), id, urgent.data(), &status));
  check(status, "create a queue");
  return queue;
}

void Device::fail(cudaError_t error) {
  if (failure_ == cudaSuccess) failure_ = error;
}

std::shared_ptr<void>& Device::state_slot(const void* key) {
  for (const Slot& slot : slots_)
    if (slot.key == key) return *slot.value;
  return *slots_.emplace_back(Slot{key, std::make_unique<std::shared_ptr<void>>()}).value;
}

void* Device::remember(std::size_t& number, void* state) {
  static constinit std::size_t kinds = 0;
  if (number == 0) number = ++kinds;
  if (number >= known_.size()) known_.resize(number + 1);
  return known_[number] = state;
}

void Device::clear() {
  failure_ = cudaSuccess;
  // A library's state may call the API as it goes, so the newest goes first, and off the list.
  while (!slots_.empty()) {
    const Slot last = std::move(slots_.back());
    slots_.pop_back();
    known_.clear();
  }
}

// OpenCL has one level above the usual one.
int greatest_priority(const Capabilities& device) {
  return device.has_extension("cl_khr_priority_hints") ? -1 : 0;
}

int device_count() {
  require_driver();
  const std::size_t count = support::never_destroyed<Devices>().visible.size();
  require(count > 0, cudaErrorNoDevice);
  return static_cast<int>(count);
}

const Capabilities& capabilities_of(int ordinal) {
  require(ordinal < device_count() && ordinal >= 0, cudaErrorInvalidDevice);
  return support::never_destroyed<Devices>().visible[ordinal];
}

} // namespace cuport::runtime
