#include "runtime_shim/memory/shadow.h"

#include "runtime_shim/device/program.h"
#include "runtime_shim/queue/enqueue.h"

namespace cuport::runtime {
namespace {

// Each group has a part. Storage is padded, so the last vector may reach beyond the allocation.
constexpr std::string_view kSource = R"(
__kernel void find_changes(__global const uint4* mirror, __global uint4* copy, ulong vectors) {
  __global uchar* const changed = (__global uchar*)(copy + vectors) + get_group_id(0);
  if (get_local_id(0) == 0) *changed = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  const ulong first = (ulong)get_group_id(0) * PART, end = min(first + PART, vectors);
  for (ulong at = first + get_local_id(0); at < end; at += get_local_size(0)) {
    const uint4 value = mirror[at];
    if (all(value == copy[at])) continue;
    copy[at] = value;
    *changed = 1;
  }
}
)";

constexpr std::size_t kVectorBytes = 16;

std::size_t units_in(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit; }

struct Finder {
  ClKernel kernel;
};

void pass(const Device& device, cl_kernel kernel, cl_uint position, const Storage& storage) {
  if (device.addressing() == Addressing::Buffers)
    return set_argument(kernel, position, storage.buffer.handle());
  check(clSetKernelArgSVMPointer(kernel, position, storage.address), "pass an address");
}

} // namespace

Shadow::Shadow(Device& device, std::size_t bytes)
    : device_(device), bytes_(bytes), distrusted_(units_in(bytes, kPartBytes), true),
      copy_(allocate_storage(device, StorageKind::Device,
                             bytes + kVectorBytes + distrusted_.size())) {}

std::shared_ptr<Shadow> Shadow::make(Device& device, std::size_t bytes) {
  constexpr std::size_t kLargestMovedWhole = 1 << 20, kShareOfFree = 4;
  const Capabilities& capabilities = device.capabilities();
  const std::uint64_t free =
      std::min(capabilities.global_bytes - bytes_in_use(device), capabilities.available_bytes());
  if (bytes <= kLargestMovedWhole || bytes > free / kShareOfFree) return nullptr;
  try {
    return std::make_shared<Shadow>(device, bytes);
  } catch (const Error& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
    return nullptr;
  }
}

void Shadow::distrust(const Parts& parts) {
  for (std::size_t part = 0; part < parts.size(); ++part)
    if (parts[part]) distrusted_[part] = true;
}

Parts Shadow::find_changes(const Storage& mirror) {
  if (!device_.state<Finder>().kernel) {
    const std::string options = "-DPART=" + std::to_string(kPartBytes / kVectorBytes);
    ClKernel built = make_kernel(build_program(device_, kSource, options).program, "find_changes");
    device_.state<Finder>().kernel = std::move(built);
  }
  const cl_kernel kernel = device_.state<Finder>().kernel.get();
  const std::size_t vectors = units_in(bytes_, kVectorBytes), parts = distrusted_.size();
  pass(device_, kernel, 0, mirror);
  pass(device_, kernel, 1, copy_);
  set_argument(kernel, 2, cl_ulong{vectors});
  const std::size_t group = std::min<std::size_t>(256, device_.capabilities().max_group_size);
  const std::size_t items = parts * group;
  check(enqueue_kernel(device_.service_queue(), kernel, {&items, 1}, &group), "compare memory");
  check_execution(device_, clFinish(device_.service_queue()));

  std::vector<unsigned char> found(parts);
  read_now(device_, copy_.buffer, copy_.offset + vectors * kVectorBytes, parts, found.data());
  distrust(Parts(found.begin(), found.end()));
  return std::exchange(distrusted_, Parts(parts));
}

} // namespace cuport::runtime
