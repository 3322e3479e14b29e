#include "runtime_shim/device/capabilities.h"

#include "runtime_shim/include/cuport/tools/reference.h"

#include <CL/cl_ext.h>

#include <algorithm>

namespace cuport::runtime {
namespace {

struct Driver {
  std::string_view platform; // Part of the platform's name.
  Quirks quirks;
};

constexpr Driver kDrivers[] = {
    {"NVIDIA CUDA",
     {.vendor = Vendor::Nvidia,
      .macro = "CUPORT_NVIDIA",
      .prefers_buffer_addresses = true,
      .true_group_limit = 1024,
      .large_static_local = true,
      .register_options = true,
      .flushes_in_part = true,
      .starts_unflushed = true,
      .checks_pointer_arguments = true,
      .reaches_pinned_memory = true,
      .pages_memory = true}},
    {"AMD Accelerated",
     {.vendor = Vendor::Amd,
      .macro = "CUPORT_AMD",
      .true_group_limit = 1024,
      .declare_groups_above = 256,
      .flush_drains = true,
      .orders_by_memory = true,
      .markers_borrow_times = true,
      .writes_back_svm_buffers = true,
      .fine_svm_stays_on_host = true,
      .spills_buffers = true}},
    {"Intel",
     {.vendor = Vendor::Intel,
      .reaches_host_memory = true,
      .runs_on_threads = true,
      .borrows_waiting_thread = true,
      .emulated_sub_groups = "was not vectorized"}},
    {reference::kPlatformName,
     {.slow_binaries = true, .reaches_host_memory = true, .runs_cuda = true}},
    {"rusticl", {.macro = "CUPORT_NO_CLOCK"}}, // Its compiler would end the process.
    {"Oclgrind", {.runs_in_flush = true}},
    {"Portable Computing Language",
     {.vendor = Vendor::Pocl,
      .slow_binaries = true,
      .builds_for_each_shape = true,
      .reaches_host_memory = true,
      .runs_on_threads = true,
      .imitates_sub_groups = true}},
};

// The most shared memory that one block can have, in KiB, by NVIDIA's architecture.
std::uint64_t nvidia_shared_kib(unsigned architecture) {
  if (architecture < 70) return 48;
  switch (architecture) {
  case 70:
  case 72: return 96;
  case 75: return 64;
  case 80:
  case 87: return 163;
  case 90:
  case 100:
  case 103: return 227;
  default: return 99;
  }
}

// A query that the driver does not know gives zero, or nothing.
template <class T> T number(cl_device_id device, cl_device_info name) {
  T value{};
  return clGetDeviceInfo(device, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <class List, class Query, class Object>
List list(Query query, Object object, cl_uint name) {
  std::size_t bytes = 0;
  if (query(object, name, 0, nullptr, &bytes) != CL_SUCCESS) return {};
  List values(bytes / sizeof(typename List::value_type), 0);
  if (query(object, name, bytes, values.data(), nullptr) != CL_SUCCESS) return {};
  return values;
}

template <class Query, class Object> std::string text(Query query, Object object, cl_uint name) {
  auto value = list<std::string>(query, object, name);
  value.erase(value.find_last_not_of(std::string_view(" \0", 2)) + 1);
  return value;
}

// The runtime names a device after its processor, which several products share.
void read_amd_identity(Capabilities& device) {
  device.amd_target = device.name;
  device.amd_processor = device.name.substr(0, device.name.find(':'));
  if (const std::string board = text(clGetDeviceInfo, device.id, CL_DEVICE_BOARD_NAME_AMD);
      !board.empty()) {
    // A card that is newer than the system's list of products is "AMD Radeon Graphics".
    const bool names_model = board.find_first_of("0123456789") != std::string::npos;
    device.name = names_model ? board : board + " (" + device.amd_processor + ")";
  }
  // It leaves out the domain, which identify_amd_cards adds.
  const auto place = number<cl_device_topology_amd>(device.id, CL_DEVICE_TOPOLOGY_AMD).pcie;
  if (place.type != CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) return;
  device.pci_bus = static_cast<cl_uchar>(place.bus);
  device.pci_device = static_cast<cl_uchar>(place.device);
}

void read_identity(Capabilities& device) {
  const cl_device_id id = device.id;
  device.name = text(clGetDeviceInfo, id, CL_DEVICE_NAME);
  device.platform =
      text(clGetPlatformInfo, number<cl_platform_id>(id, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
  device.driver_version = text(clGetDeviceInfo, id, CL_DRIVER_VERSION);
  device.device_version = text(clGetDeviceInfo, id, CL_DEVICE_VERSION);
  device.extensions = text(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS);
  const auto type = number<cl_device_type>(id, CL_DEVICE_TYPE);
  device.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
  device.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
  for (const Driver& driver : kDrivers)
    if (device.platform.find(driver.platform) != std::string::npos) device.quirks = driver.quirks;
  device.quirks.reaches_host_memory &= device.is_cpu;
  device.quirks.runs_on_threads &= device.is_cpu;
  device.quirks.borrows_waiting_thread &= device.is_cpu;

  if (device.quirks.vendor == Vendor::Amd) read_amd_identity(device);
  if (device.has_extension("cl_khr_pci_bus_info")) {
    const auto bus = number<cl_device_pci_bus_info_khr>(id, CL_DEVICE_PCI_BUS_INFO_KHR);
    device.pci_domain = bus.pci_domain;
    device.pci_bus = bus.pci_bus;
    device.pci_device = bus.pci_device;
  }
  if (device.has_extension("cl_khr_device_uuid"))
    device.uuid = number<decltype(device.uuid)>(id, CL_DEVICE_UUID_KHR);
  if (device.quirks.vendor == Vendor::Nvidia) {
    device.nvidia_architecture = 10 * number<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                 number<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    device.quirks.pages_memory =
        device.nvidia_architecture >= 60; // Older ones take no page faults.
  }
}

void read_execution(Capabilities& device) {
  const cl_device_id id = device.id;
  device.compute_units = number<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
  device.clock_mhz = number<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  device.max_group_size = std::clamp<std::size_t>(
      number<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), device.quirks.true_group_limit, 1024);
  auto shape = list<std::vector<std::size_t>>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  shape.resize(3, 1);
  for (std::size_t axis = 0; axis < 3; ++axis)
    device.max_group_shape[axis] = std::min(shape[axis], device.max_group_size);
  if (device.has_extension("cl_intel_required_subgroup_size")) {
    device.sub_group_sizes =
        list<std::vector<std::size_t>>(clGetDeviceInfo, id, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  }
  device.doubles = number<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  device.precise_divide_sqrt = (number<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

void read_memory(Capabilities& device) {
  const cl_device_id id = device.id;
  device.global_bytes = number<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.max_allocation_bytes = number<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.constant_bytes = number<cl_ulong>(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  device.cache_bytes = number<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device.local_bytes = number<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  device.static_local_bytes =
      device.quirks.large_static_local
          ? (nvidia_shared_kib(device.nvidia_architecture) << 10) - kDriversLocalBytes
          : device.local_bytes;
  device.buffer_alignment = std::max(number<cl_uint>(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1U);
  const auto svm = number<cl_device_svm_capabilities>(id, CL_DEVICE_SVM_CAPABILITIES);
  device.coarse_svm = (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0;
  device.fine_svm = (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
  device.svm_atomics = (svm & CL_DEVICE_SVM_ATOMICS) != 0;
  device.unified_memory = number<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  device.quirks.fine_svm_stays_on_host &= !device.unified_memory; // There it is the device's too.
  if (!device.coarse_svm) device.quirks = without_svm(device.quirks);
  device.error_correction = number<cl_bool>(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;

  device.images = number<cl_bool>(id, CL_DEVICE_IMAGE_SUPPORT) != 0;
  const auto size = [id](cl_device_info name) { return number<std::size_t>(id, name); };
  device.max_image_2d = {size(CL_DEVICE_IMAGE2D_MAX_WIDTH), size(CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
  device.max_image_3d = {size(CL_DEVICE_IMAGE3D_MAX_WIDTH), size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                         size(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
}

} // namespace

Quirks without_svm(Quirks quirks) {
  quirks.flush_drains = quirks.orders_by_memory = false;
  quirks.writes_back_svm_buffers = quirks.fine_svm_stays_on_host = false;
  return quirks;
}

bool Capabilities::has_extension(std::string_view extension) const {
  return (' ' + extensions + ' ').find(' ' + std::string(extension) + ' ') != std::string::npos;
}

std::uint64_t Capabilities::available_bytes() const {
  std::array<std::size_t, 2> kibibytes{}; // In all, and in one piece.
  if (quirks.vendor != Vendor::Amd ||
      clGetDeviceInfo(id, CL_DEVICE_GLOBAL_FREE_MEMORY_AMD, sizeof kibibytes, &kibibytes, nullptr))
    return global_bytes;
  return std::min<std::uint64_t>(kibibytes[0] << 10, global_bytes);
}

Capabilities read_capabilities(cl_device_id id) {
  Capabilities device;
  device.id = id;
  read_identity(device);
  read_execution(device);
  read_memory(device);
  return device;
}

} // namespace cuport::runtime
