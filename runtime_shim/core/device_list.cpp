#include "runtime_shim/core/capabilities.h"
#include "runtime_shim/core/settings.h"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <cctype>
#include <optional>

namespace cuport::runtime {
namespace {

// PoCL starts its threads when devices are listed, and keeps the private memory of a whole block on
// one of their stacks. Pages that are never touched cost nothing.
class LargeStacks {
public:
  LargeStacks() : usual_(set_default(kBytes)) {}
  LargeStacks(const LargeStacks&) = delete;
  LargeStacks& operator=(const LargeStacks&) = delete;
  ~LargeStacks() { set_default(usual_); }

private:
  static constexpr std::size_t kBytes = 128 << 20;

  // Returns the size that it replaced.
  static std::size_t set_default(std::size_t bytes) {
    pthread_attr_t attributes;
    std::size_t before = 0;
    if (pthread_getattr_default_np(&attributes) != 0) return 0;
    pthread_attr_getstacksize(&attributes, &before);
    if (pthread_attr_setstacksize(&attributes, bytes) == 0) pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    return before;
  }

  std::size_t usual_;
};

std::vector<Capabilities> all_devices() {
  const LargeStacks large_stacks;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  if (clGetPlatformIDs(count, platforms.data(), nullptr) != CL_SUCCESS) return {};

  std::vector<Capabilities> gpus, others;
  for (const cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl_device_id> ids(count);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS)
      continue;
    for (const cl_device_id id : ids) {
      Capabilities device = read_capabilities(id);
      (device.is_gpu ? gpus : others).push_back(std::move(device));
    }
  }
  gpus.insert(gpus.end(), others.begin(), others.end());
  return gpus;
}

bool mentions(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

std::optional<std::size_t> find_device(const std::vector<Capabilities>& devices,
                                       std::string_view wanted) {
  if (wanted.empty()) return std::nullopt;
  // A longer number is part of a name, such as 4090.
  if (wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string_view::npos) {
    const std::size_t index = std::stoul(std::string(wanted));
    return index < devices.size() ? std::optional(index) : std::nullopt;
  }
  // Platforms go first, or "intel" would pick PoCL on an Intel processor.
  for (const auto field :
       {&Capabilities::platform, &Capabilities::name, &Capabilities::device_version})
    for (std::size_t index = 0; index < devices.size(); ++index)
      if (mentions(devices[index].*field, wanted)) return index;
  return std::nullopt;
}

bool nvidia_is_unlisted(const std::vector<Capabilities>& devices) {
  for (const Capabilities& device : devices)
    if (device.quirks.vendor == Vendor::Nvidia) return false;
  void* const library = dlopen("libnvidia-opencl.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (library) dlclose(library);
  return library != nullptr;
}

} // namespace

std::vector<std::size_t> pick_devices(const std::vector<Capabilities>& devices,
                                      std::string_view choice) {
  std::vector<std::size_t> picked;
  if (choice.empty()) {
    // A program that shares its work among all devices must not get a CPU beside its GPUs.
    for (std::size_t index = 0; index < devices.size(); ++index)
      if (devices[index].platform == devices[0].platform &&
          devices[index].is_gpu == devices[0].is_gpu)
        picked.push_back(index);
    return picked;
  }
  for (std::size_t start = 0; start <= choice.size();) {
    const std::size_t end = std::min(choice.find(',', start), choice.size());
    const std::optional<std::size_t> index =
        find_device(devices, choice.substr(start, end - start));
    if (!index) return {};
    picked.push_back(*index);
    start = end + 1;
  }
  return picked;
}

DeviceList list_devices() {
  DeviceList list;
  if (!load_opencl()) {
    list.notes.emplace_back("OpenCL's loader, libOpenCL.so.1, is missing. Install it (Debian: "
                            "ocl-icd-libopencl1) and a driver.");
    return list;
  }
  list.devices = all_devices();
  const Settings asked = read_settings();
  list.visible = pick_devices(list.devices, asked.device);
  if (list.devices.empty()) {
    list.notes.emplace_back("No OpenCL device was found. Install your GPU's driver, or PoCL "
                            "(Debian: pocl-opencl-icd) to run on the CPU.");
  } else if (list.visible.empty()) {
    list.notes.push_back("CUPORT_DEVICE is '" + asked.device +
                         "', which matches no device. `cuport devices` lists them.");
  }
  if (!asked.problem.empty()) {
    list.visible.clear();
    list.notes.push_back(asked.problem + '.');
  }
  if (nvidia_is_unlisted(list.devices)) {
    list.notes.emplace_back(
        "NVIDIA's OpenCL driver is installed but offers no device. If it has no ICD file, write "
        "the line libnvidia-opencl.so.1 to nvidia.icd, in /etc/OpenCL/vendors or in a folder that "
        "OCL_ICD_VENDORS names.");
  }
  return list;
}

} // namespace cuport::runtime
