#include "runtime_shim/queue/svm_list.h"

#include "support/never_destroyed.h"

#include <map>

namespace cuport::runtime {
namespace {

struct SvmList {
  std::vector<void*> in_use;
  std::uint64_t version = 0; // Changes whenever in_use does.
  void* shared_by_all = nullptr;
};

// Outlives a reset, as the storage of managed variables does.
SvmList& list_of(const Device& device) {
  return support::never_destroyed<std::map<const Device*, SvmList>>()[&device];
}

} // namespace

void list_svm(const Device& device, void* block) {
  list_of(device).in_use.push_back(block);
  ++list_of(device).version;
}

void unlist_svm(const Device& device, void* block) {
  std::erase(list_of(device).in_use, block);
  ++list_of(device).version;
}

bool declare_all_svm(Device& device, cl_kernel kernel, SvmDeclaration& declared) {
  SvmList& svm = list_of(device);
  // Even the kernels of a program with no memory must wait for each other.
  if (device.capabilities().quirks.orders_by_memory && !svm.shared_by_all) {
    svm.shared_by_all = clSVMAlloc(device.context(), CL_MEM_READ_WRITE, 1, 0);
    require(svm.shared_by_all != nullptr, cudaErrorMemoryAllocation);
    list_svm(device, svm.shared_by_all);
  }
  if (declared.version == svm.version) return true;
  if (!svm.in_use.empty()) {
    check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                              svm.in_use.size() * sizeof(void*),
                              static_cast<const void*>(svm.in_use.data())),
          "declare the memory that a kernel may reach");
  }
  const bool listed_any = declared.lists_any;
  declared = {svm.version, !svm.in_use.empty()};
  return declared.lists_any || !listed_any;
}

} // namespace cuport::runtime
