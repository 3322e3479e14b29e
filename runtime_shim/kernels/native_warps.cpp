#include "runtime_shim/kernels/native_warps.h"

#include "module/source.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/queue/enqueue.h"

#include <algorithm>
#include <map>
#include <optional>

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

// Multiplies small whole numbers with each instruction that translator/builtins/warp_amd_matrix.cl
// uses. A lane has some values of k for one line of each factor, and gets a part of that column.
constexpr std::string_view kMatrixProbe = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
int left(int row, int k) { return (row * (k + 1) + 3 * k) % 17 - 8; }
int right(int k, int column) { return (column * (2 * k + 3) + k * k) % 17 - 8; }
#define BFLOAT(value) (as_uint((float)(value)) >> 16)
#define TRY(Element, convert, Factor, depth, Sum, count, row, product) {  \
  union { Element each[sizeof(Factor) / sizeof(Element)]; Factor all; } a, b; \
  const int held = sizeof(Factor) / sizeof(Element);                      \
  for (int i = 0; i < held; ++i) {                                        \
    a.each[i] = convert(left(line, (part * held + i) % depth));           \
    b.each[i] = convert(right((part * held + i) % depth, line));          \
  }                                                                       \
  const Sum##count zero = 0;                                              \
  union { Sum##count all; Sum each[count]; } d = {product};               \
  for (int i = 0; i < count; ++i) {                                       \
    int sum = 0;                                                          \
    for (int k = 0; k < depth; ++k) sum += left(row, k) * right(k, line); \
    agrees &= d.each[i] == sum;                                           \
  }                                                                       \
}
#define MFMA(Element, convert, Factor, depth, Sum, row, name) \
  TRY(Element, convert, Factor, depth, Sum, 4, row, __builtin_amdgcn_mfma_##name(a.all, b.all, zero, 0, 0, 0))
#define WMMA(Element, convert, Factor, Sum, product) \
  TRY(Element, convert, Factor, 16, Sum, 8, 2 * i + part % 2, __builtin_amdgcn_wmma_##product)
__kernel void probe(__global uint* reports) {
  const int line = get_local_id(0) % 16, part = get_local_id(0) / 16;
  uint agrees = 1;
#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
  MFMA(half, (float), half4, 16, float, 4 * part + i, f32_16x16x16f16)
  MFMA(short, BFLOAT, short4, 16, float, 4 * part + i, f32_16x16x16bf16_1k)
  MFMA(float, , float, 4, float, 4 * part + i, f32_16x16x4f32)
  MFMA(double, , double, 4, double, part + 4 * i, f64_16x16x4f64)
#ifdef __gfx90a__
  MFMA(char, , int, 16, int, 4 * part + i, i32_16x16x16i8)
#else
  MFMA(char, , long, 32, int, 4 * part + i, i32_16x16x32_i8)
#endif
#elif defined(__GFX11__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
  WMMA(half, (float), half16, float, f32_16x16x16_f16_w32(a.all, b.all, zero))
  WMMA(short, BFLOAT, short16, float, f32_16x16x16_bf16_w32(a.all, b.all, zero))
  WMMA(char, , int4, int, i32_16x16x16_iu8_w32(true, a.all, true, b.all, zero, false))
#endif
  reports[get_local_id(0)] = agrees;
}
)";

// Runs one work-group with an item for each report. They stay as they are if it cannot be run.
template <class Report, std::size_t kItems>
void run_probe(const Device& device, std::string_view source, const std::string& options,
               std::array<Report, kItems>& reports) {
  try {
    const ClKernel probe = make_kernel(build_program(device, source, options).program, "probe");
    const ClMemory buffer = make_buffer(device, sizeof reports);
    set_argument(probe.get(), 0, buffer.get());
    run_group_now(device, probe.get(), kItems);
    read_now(device, buffer.get(), 0, sizeof reports, reports.data());
  } catch (const Error& error) {
    trace(error.what());
  }
}

bool checked_matrix_units(const Device& device) {
  std::array<std::uint32_t, 64> reports{};
  run_probe(device, kMatrixProbe, "", reports);
  const bool agree = std::ranges::count(reports, 1) == std::ssize(reports);
  if (agree)
    trace("the matrix units passed the self-check");
  else
    report("the matrix units of " + device.capabilities().name +
           " failed the self-check; emulating tensor cores");
  return agree;
}

unsigned measured_width(const Device& device, Target target, const std::string& attribute,
                        const std::string& options) {
  std::array<LaneReport, kProbeItems> reports{};
  run_probe(device, lane_probe_source(target, attribute), options, reports);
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

struct MatrixUnits {
  std::optional<bool> agree;
};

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

bool matrix_units_agree(Device& device) {
  std::optional<bool>& agree = device.state<MatrixUnits>().agree;
  if (agree) return *agree;
  const ResourceLock lock(&agree);
  if (!agree) agree = checked_matrix_units(device);
  return *agree;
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
