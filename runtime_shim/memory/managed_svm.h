// Managed memory on a card whose fine-grained SVM is host memory.
//
// It is coarse-grained SVM under host pages: one address, RAM for the host and video memory for
// kernels. OpenCL does not promise that this works, so each device first shows that it does.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// What becomes of the device's memory when host pages are laid over it.
enum class UnderHostPages : std::uint8_t {
  Unusable,
  StaysApart,
  FollowsHost, // The device uses the host's page tables, so it has moved to the new pages too.
};

UnderHostPages test_host_pages(Device& device);

} // namespace cuport::runtime
