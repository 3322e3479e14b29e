// Copies and fills for memory that kernels can reach but for which OpenCL knows no buffer. A
// driver's own copy would take it for host memory, and draw its pages out of the device. They also
// serve for boxes in bare SVM, for which OpenCL has no command.
#pragma once

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/fill_pattern.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// Builds the kernel ahead of its first use. Gives the lock up.
void prepare_copy_kernel(Device& device);
void compile_copy_kernel(const Capabilities& device); // For that, before there is a context.
bool has_copy_kernel(Device& device);

// Addresses are the device's. Call these within a Submission.
void copy_by_kernel(Queue& queue, const Strided& to, const Strided& from, const cudaExtent& box);
void fill_by_kernel(Queue& queue, const Strided& to, FillPattern value, const cudaExtent& box);
// Stores only the bytes in which `from` differs from `original`, so others may write the rest.
void copy_changes_by_kernel(Queue& queue, void* to, const void* from, const void* original,
                            std::size_t bytes);

} // namespace cuport::runtime
