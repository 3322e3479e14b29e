#include "runtime_shim/device/device_list.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/amd_cards.h"
#include "runtime_shim/opencl/drivers.h"
#include "support/environment.h"

#include <pthread.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <ranges>

namespace cuport::runtime {
namespace {

using support::variable;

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

std::string name_of(cl_platform_id platform) {
  std::array<char, 256> name{};
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr);
  return name.data();
}

// `problems` gets a sentence for each platform that has none.
std::vector<Capabilities> all_devices(bool prefers_gpus, std::vector<std::string>& problems) {
  const LargeStacks large_stacks;
  std::vector<Capabilities> gpus, others;
  for (const cl_platform_id platform : prefers_gpus ? find_gpu_platforms() : find_platforms()) {
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS ||
        count == 0) {
      problems.push_back("The OpenCL platform '" + name_of(platform) + "' has no device.");
      continue;
    }
    std::vector<cl_device_id> ids(count);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS)
      continue;
    std::vector<Capabilities> devices(count);
    std::ranges::transform(ids, devices.begin(), read_capabilities);
    if (devices[0].quirks.vendor == Vendor::Amd) identify_amd_cards(devices);
    for (Capabilities& device : devices)
      (device.is_gpu ? gpus : others).push_back(std::move(device));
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
  for (const auto field : {&Capabilities::platform, &Capabilities::name, &Capabilities::amd_target,
                           &Capabilities::device_version})
    for (std::size_t index = 0; index < devices.size(); ++index)
      if (mentions(devices[index].*field, wanted)) return index;
  return std::nullopt;
}

auto split_at_commas(std::string_view text) {
  const auto as_text = [](auto part) { return std::string_view(part.begin(), part.end()); };
  return text | std::views::split(',') | std::views::transform(as_text);
}

// As nvidia-smi writes it.
std::string uuid_text(const Capabilities& device) {
  std::string text = "GPU";
  for (std::size_t at = 0; at < device.uuid.size(); ++at) {
    if (at == 0 || (at >= 4 && at <= 10 && at % 2 == 0)) text += '-';
    for (const int shift : {4, 0}) text += "0123456789abcdef"[device.uuid[at] >> shift & 15];
  }
  return text;
}

std::optional<std::size_t> ordinal_in(std::string_view entry) {
  entry.remove_prefix(std::min(entry.find_first_not_of(' '), entry.size()));
  std::size_t ordinal = 0;
  if (std::from_chars(entry.data(), entry.data() + entry.size(), ordinal).ec != std::errc())
    return std::nullopt;
  return ordinal;
}

// An entry of CUDA_VISIBLE_DEVICES is an ordinal, or enough of a UUID to name one device.
std::optional<std::size_t> device_named(const DeviceList& list, std::string_view entry) {
  if (const auto ordinal = ordinal_in(entry))
    return *ordinal < list.visible.size() ? std::optional(list.visible[*ordinal]) : std::nullopt;
  const auto matches = [&](std::size_t index) {
    return entry.starts_with("GPU-") && uuid_text(list.devices[index]).starts_with(entry);
  };
  if (std::ranges::count_if(list.visible, matches) != 1) return std::nullopt;
  return *std::ranges::find_if(list.visible, matches);
}

// Slurm gives AMD's runtime the same list under other names.
bool driver_applies(const Capabilities& device, std::string_view mask) {
  return device.quirks.vendor == Vendor::Nvidia ||
         (device.quirks.vendor == Vendor::Amd &&
          (variable("ROCR_VISIBLE_DEVICES") == mask || variable("GPU_DEVICE_ORDINAL") == mask));
}

// The list ends at the first entry that names no device, and a repeated one voids it.
// A single device that was asked for by other means is hidden only by a list that can name none.
std::vector<std::size_t> unmasked(const DeviceList& list, std::string_view mask, bool was_chosen) {
  if (!ordinal_in(mask) && !mask.starts_with("GPU-") && !mask.starts_with("MIG-")) return {};
  if ((was_chosen && list.visible.size() == 1) ||
      driver_applies(list.devices[list.visible[0]], mask))
    return list.visible;
  std::vector<std::size_t> kept;
  for (const std::string_view entry : split_at_commas(mask)) {
    const std::optional<std::size_t> index = device_named(list, entry);
    if (!index) break;
    if (std::ranges::count(kept, *index) > 0) return {};
    kept.push_back(*index);
  }
  return kept;
}

void choose_visible(DeviceList& list, const std::string& choice) {
  list.visible = pick_devices(list.devices, choice);
  if (list.visible.empty()) {
    list.notes.push_back("CUPORT_DEVICE is '" + choice +
                         "', which matches no device. `cuport devices` lists them.");
  } else if (const auto mask = support::optional_variable("CUDA_VISIBLE_DEVICES")) {
    list.visible = unmasked(list, *mask, !choice.empty() || list.devices[0].quirks.runs_cuda);
    if (list.visible.empty())
      list.notes.push_back("CUDA_VISIBLE_DEVICES is '" + *mask + "', which hides every device.");
  }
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
  for (const std::string_view wanted : split_at_commas(choice)) {
    const std::optional<std::size_t> index = find_device(devices, wanted);
    if (!index) return {};
    picked.push_back(*index);
  }
  return picked;
}

DeviceList list_devices(Listing listing) {
  const Settings asked = read_settings();
  std::vector<std::string> empty_platforms;
  DeviceList list{
      .devices = all_devices(listing == Listing::Visible && asked.device.empty(), empty_platforms)};
  if (!asked.problem.empty())
    list.notes.push_back(asked.problem + '.');
  else if (!list.devices.empty())
    choose_visible(list, asked.device);
  if (!list.devices.empty() && list.devices[0].is_gpu) return list;

  const bool has_reference = !asked.reference_library.empty();
  std::vector<std::string> problems = driver_problems(!list.devices.empty());
  problems.insert(problems.end(), empty_platforms.begin(), empty_platforms.end());
  for (const char* name : {"ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
    if (const auto mask = support::optional_variable(name); mask && !has_reference)
      problems.push_back(std::string(name) + " is '" + *mask +
                         "', and AMD's OpenCL runtime is missing or has no such card.");
  if (problems.empty() && list.devices.empty())
    problems.emplace_back("No OpenCL device was found. Install your GPU's driver, or PoCL "
                          "(Debian: pocl-opencl-icd) to run on the CPU.");
  if (!problems.empty() && !list.visible.empty() && list.devices[list.visible[0]].is_cpu)
    problems.emplace_back("There is no GPU, so programs run on the CPU.");
  list.notes.insert(list.notes.end(), problems.begin(), problems.end());
  return list;
}

} // namespace cuport::runtime
