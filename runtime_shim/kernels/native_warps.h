// Which forms of a kernel are right on a device.
//
// AMD's wavefronts and Khronos sub-groups stand in for warps only if lanes follow the order of the
// work-items, and no specification promises that. So the device shows it first, once.
#pragma once

#include "module/source.h"
#include "runtime_shim/device/device.h"

#include <span>
#include <string>

namespace cuport::runtime {

bool suits(Device& device, module::Target target);

// Whether AMD's matrix instructions deal out their elements to the lanes as the support code
// expects. True for a processor that has none.
bool matrix_units_agree(Device& device);

// How a block's warps must lie in AMD's wavefronts, for a form that suits the device.
enum class WarpPlacement : std::uint8_t { Packed, Spread, Impossible };
WarpPlacement placement_of(Device& device, const module::Form& form,
                           const module::GroupSize& block);

// What forms for Target::SubGroups are built with, on a device that suits them.
unsigned sub_group_size(Device& device);
std::string sub_group_options(const Capabilities& device, unsigned size);
std::string sub_group_attribute(const Capabilities& device);

// The self-check, apart from the device, for tests.
constexpr unsigned kProbeItems = 160; // Leaves the last group of 64 half full.
struct LaneReport {
  std::uint32_t lane;
  std::uint32_t partner; // The work-item that a shuffle from lane ^ 31 gave.
  std::uint32_t votes;   // The 32 bits around this lane of a ballot on item % 3 == 0.
};
std::string lane_probe_source(module::Target target, const std::string& attribute);
// 32 or 64, or 0 if the lanes cannot serve as warps.
unsigned width_shown_by(std::span<const LaneReport, kProbeItems> reports);

} // namespace cuport::runtime
