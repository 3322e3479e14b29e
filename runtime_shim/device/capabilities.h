// What each OpenCL device is, what it can do and where its driver departs from the specification.
//
// The rest of the shim asks these fields and never a driver's name.
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::runtime {

enum class Vendor : std::uint8_t { Other, Nvidia, Amd, Intel, Pocl };

// A driver may keep up to this much of a block's local memory for itself.
constexpr std::size_t kDriversLocalBytes = 64;

// One row of the table of drivers.
struct Quirks {
  Vendor vendor = Vendor::Other; // Whose driver it is: PoCL is Pocl on any hardware.
  std::string_view macro;        // Defined in every build, or empty.
  // SVM is slow to allocate, and a buffer has an address that kernels can keep.
  bool prefers_buffer_addresses = false;
  // Work-groups of this size run, whatever limit the driver reports. 0 to believe the driver.
  std::size_t true_group_limit = 0;
  // A group above this size needs reqd_work_group_size. 0 if none does.
  std::size_t declare_groups_above = 0;
  // A static __local array may exceed the limit that the driver reports for arguments.
  bool large_static_local = false;
  // Takes -cl-nv-maxrregcount and -cl-nv-verbose.
  bool register_options = false;
  // Its binaries are PTX, in which -cl-denorms-are-zero leaves some instructions as they were.
  bool flushes_in_part = false;
  // Kernels start without clFlush, which would add a quarter to the cost of a launch.
  bool starts_unflushed = false;
  // All commands start without clFlush, which holds later ones back until the device is idle. So
  // does asking whether a command has ended.
  bool flush_drains = false;
  // A kernel waits only for the earlier commands of its queue that name some of its memory.
  bool orders_by_memory = false;
  // A marker is given the time of a command near it, or the host's. queue/stamp.h has the remedy.
  bool markers_borrow_times = false;
  // A buffer that is laid over SVM is copied to the host when it is released.
  bool writes_back_svm_buffers = false;
  // Fine-grained SVM is host memory, and coarse-grained SVM may be used as host_pages.h describes.
  bool fine_svm_stays_on_host = false;
  // A buffer is put in host memory, with no error, when the card's is used up.
  bool spills_buffers = false;
  // clFlush runs the commands itself, so none may wait for the host.
  bool runs_in_flush = false;
  // The driver caches builds itself, and asking it for a binary costs a second compilation.
  bool slow_binaries = false;
  // The driver finishes building a kernel when it is first launched with each shape of group.
  bool builds_for_each_shape = false;
  // A launch fails if a pointer argument lies outside the driver's device memory, or is null.
  bool checks_pointer_arguments = false;
  // Kernels reach the memory of a CL_MEM_USE_HOST_PTR buffer at its host address.
  bool reaches_pinned_memory = false;
  // Managed memory can be that of paged_memory.h.
  bool pages_memory = false;
  // On a CPU, kernels reach any address of the process.
  bool reaches_host_memory = false;
  // On a CPU, each compute unit is a thread of this process, which runs one block at a time.
  bool runs_on_threads = false;
  // One of those threads is whichever waits for the kernel.
  bool borrows_waiting_thread = false;
  // It runs kernels and library calls from their CUDA source, and checks their every access.
  bool runs_cuda = false;
  // Its sub-group operations hold barriers of the whole work-group, so they go wrong in a branch.
  bool imitates_sub_groups = false;
  // What a build log says if sub-groups will be emulated, which gives wrong results. Or empty.
  std::string_view emulated_sub_groups;
};

// Leaves out those whose remedies need SVM. A flush after each command then keeps kernels in order.
Quirks without_svm(Quirks quirks);

struct Capabilities {
  cl_device_id id = nullptr;
  std::string name, platform, driver_version, device_version;
  std::string extensions; // Separated by spaces.
  Quirks quirks;
  bool is_gpu = false, is_cpu = false;

  unsigned compute_units = 0;
  unsigned clock_mhz = 0;
  std::size_t max_group_size = 0; // The largest block, at most 1024.
  std::array<std::size_t, 3> max_group_shape{};
  std::vector<std::size_t> sub_group_sizes; // Those that a kernel may require.
  unsigned nvidia_architecture = 0;         // 90 on an H100; 0 on other drivers.
  std::string amd_processor;                // "gfx90a" on an MI210; empty on other drivers.
  std::string amd_target;                   // With the features of its code: "gfx90a:xnack-".

  std::uint64_t global_bytes = 0, max_allocation_bytes = 0, constant_bytes = 0, cache_bytes = 0;
  unsigned memory_mhz = 0, memory_bus_bits = 0; // 0 if the device does not say.
  std::uint64_t local_bytes = 0;                // As the driver reports it.
  std::uint64_t static_local_bytes = 0;         // What a static __local array can really have.
  std::size_t buffer_alignment = 0;             // Of a sub-buffer, in bytes.
  bool coarse_svm = false, fine_svm = false, svm_atomics = false;
  bool unified_memory = false, error_correction = false;

  bool doubles = false, precise_divide_sqrt = false, images = false;
  std::array<std::size_t, 2> max_image_2d{};
  std::array<std::size_t, 3> max_image_3d{};

  unsigned pci_domain = 0, pci_bus = 0, pci_device = 0;
  std::array<unsigned char, 16> uuid{};

  bool has_extension(std::string_view extension) const;
  // What all processes have left of its memory now, or global_bytes if the driver does not say.
  std::uint64_t available_bytes() const;
};

Capabilities read_capabilities(cl_device_id id);

} // namespace cuport::runtime
