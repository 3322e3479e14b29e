#include "runtime_shim/kernels/native_warps.h"

#include "module/source.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/queue/enqueue.h"

#include <algorithm>
#include <map>

namespace cuport::runtime {
namespace {

using module::Target;

constexpr std::string_view kAmdProbe = R"(
  uint lane = __builtin_amdgcn_mbcnt_lo(~0u, 0u);
#if __AMDGCN_WAVEFRONT_SIZE__ != 32
  lane = __builtin_amdgcn_mbcnt_hi(~0u, lane);
#endif
  const uint fetched = __builtin_amdgcn_ds_bpermute(4 * (lane ^ 31), item);
  // The same lane again, by the five swaps of the support code's wave_swap.
  int swapped = __builtin_amdgcn_update_dpp(0, (int)item, 0xB1, 15, 15, true);
  swapped = __builtin_amdgcn_update_dpp(0, swapped, 0x4E, 15, 15, true);
  swapped = __builtin_amdgcn_update_dpp(0, swapped, 0x128, 15, 15, true);
#if __has_builtin(__builtin_amdgcn_permlanex16)
  swapped = __builtin_amdgcn_update_dpp(0, swapped, 0x164, 15, 15, true);
#else
  swapped = __builtin_amdgcn_ds_swizzle(swapped, 4 << 10 | 31);
#endif
  const uint partner = __builtin_amdgcn_ds_swizzle(swapped, 16 << 10 | 31) == fetched ? fetched : item;
  const uint votes = __builtin_amdgcn_uicmp(item % 3, 0u, /* equal */ 32) >> (lane & 32);
)";

constexpr std::string_view kSubGroupProbe = R"(
  const uint lane = get_sub_group_local_id();
  const uint partner = sub_group_shuffle(item, lane ^ 31);
  const uint4 ballot = sub_group_ballot(item % 3 == 0);
  const uint votes = lane < 32 ? ballot.x : ballot.y;
)";

unsigned measured_width(const Device& device, Target target, const std::string& attribute,
                        const std::string& options) {
  std::array<LaneReport, kProbeItems> reports{};
  try {
    const ClKernel probe = make_kernel(
        build_program(device, lane_probe_source(target, attribute), options).program, "probe");
    const ClMemory buffer = make_buffer(device, sizeof reports);
    set_argument(probe.get(), 0, buffer.get());
    run_group_now(device, probe.get(), kProbeItems);
    read_now(device, buffer.get(), 0, sizeof reports, reports.data());
  } catch (const Error& error) {
    trace(error.what());
  }
  const unsigned width = width_shown_by(reports);
  trace(std::string(module::name_of(target)) + " forms " + (width ? "passed" : "failed") +
        " the self-check" + (width ? ", with " + std::to_string(width) + " lanes" : ""));
  return width;
}

unsigned checked_sub_group_size(const Device& device) {
  const Capabilities& capabilities = device.capabilities();
  const std::vector<std::size_t>& offered = capabilities.sub_group_sizes;
  const unsigned asked = settings().sub_group_size;
  if (!capabilities.quirks.imitates_sub_groups &&
      capabilities.has_extension("cl_khr_subgroup_shuffle") &&
      capabilities.has_extension("cl_khr_subgroup_ballot")) {
    for (const unsigned size : {32U, 64U}) {
      if (asked && size != asked) continue;
      // A device that lists no sizes may still use one of these.
      if (!offered.empty() && std::ranges::find(offered, size) == offered.end()) continue;
      if (measured_width(device, Target::SubGroups, sub_group_attribute(capabilities),
                         sub_group_options(capabilities, size)) == size)
        return size;
    }
  }
  if (asked) {
    report("CUPORT_SUB_GROUP_SIZE is " + std::to_string(asked) + ", but " + capabilities.name +
           " has no such sub-groups; using portable forms");
  }
  return 0;
}

struct Widths {
  std::map<Target, unsigned> checked;
};

unsigned width_of(Device& device, Target target) {
  std::map<Target, unsigned>& checked = device.state<Widths>().checked;
  if (checked.contains(target)) return checked[target];
  const ResourceLock lock(&checked);
  if (!checked.contains(target)) {
    checked[target] = target == Target::Amd ? measured_width(device, target, "", "")
                                            : checked_sub_group_size(device);
  }
  return checked[target];
}

} // namespace

bool suits(Device& device, Target target) {
  if (target == Target::Portable) return true;
  if (settings().portable_only) return false;
  const Vendor vendor = device.capabilities().quirks.vendor;
  if (target == Target::Nvidia) return vendor == Vendor::Nvidia;
  if (target == Target::Amd && vendor != Vendor::Amd) return false;
  return width_of(device, target) != 0;
}

WarpPlacement placement_of(Device& device, const module::Form& form,
                           const module::GroupSize& block) {
  using module::WarpNeed;
  if (form.warp_need == WarpNeed::None) return WarpPlacement::Packed;
  if (block[0] % 32 != 0) return WarpPlacement::Impossible;
  if (form.warp_need == WarpNeed::WholeWarps || width_of(device, Target::Amd) == 32 ||
      (form.warp_need == WarpNeed::WholeWaves && block[0] % 64 == 0))
    return WarpPlacement::Packed;
  const std::size_t threads = block[0] * block[1] * block[2];
  return 2 * threads <= device.capabilities().max_group_size ? WarpPlacement::Spread
                                                             : WarpPlacement::Impossible;
}

unsigned sub_group_size(Device& device) { return width_of(device, Target::SubGroups); }

std::string sub_group_options(const Capabilities& device, unsigned size) {
  return (device.device_version.starts_with("OpenCL 2") ? "-cl-std=CL2.0" : "-cl-std=CL3.0") +
         (" -cl-uniform-work-group-size -DCUPORT_SUB_GROUP_SIZE=" + std::to_string(size));
}

std::string sub_group_attribute(const Capabilities& device) {
  if (device.sub_group_sizes.empty()) return "";
  return "__attribute__((intel_reqd_sub_group_size(CUPORT_SUB_GROUP_SIZE)))";
}

std::string lane_probe_source(Target target, const std::string& attribute) {
  std::string source = "__kernel " + attribute + " void probe(__global uint* reports) {\n";
  source += "  const uint item = get_local_id(0);";
  source += target == Target::Amd ? kAmdProbe : kSubGroupProbe;
  return source + "  vstore3((uint3)(lane, partner, votes), item, reports);\n}\n";
}

unsigned width_shown_by(std::span<const LaneReport, kProbeItems> reports) {
  const unsigned width = reports[32].lane == 32 ? 64 : 32;
  for (unsigned item = 0; item < kProbeItems; ++item) {
    std::uint32_t votes = 0;
    for (unsigned bit = 0; bit < 32; ++bit)
      if ((item / 32 * 32 + bit) % 3 == 0) votes |= 1U << bit;
    const LaneReport& seen = reports[item];
    if (seen.lane != item % width || seen.partner != (item ^ 31) || seen.votes != votes) return 0;
  }
  return width;
}

} // namespace cuport::runtime
