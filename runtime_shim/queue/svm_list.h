// The blocks of SVM that are in use on a device, and what kernels are told of them.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

void list_svm(const Device& device, void* block);
void unlist_svm(const Device& device, void* block);

// What one kernel has been told.
struct SvmDeclaration {
  std::uint64_t version = 0;
  bool lists_any = false;
};

// The kernel may reach all of the device's SVM. False if it must be made anew: its list names freed
// memory, and OpenCL takes no empty one.
bool declare_all_svm(Device& device, cl_kernel kernel, SvmDeclaration& declared);

} // namespace cuport::runtime
