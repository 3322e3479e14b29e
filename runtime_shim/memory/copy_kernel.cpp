#include "runtime_shim/memory/copy_kernel.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/opencl/held_arguments.h"
#include "runtime_shim/queue/build_pauses.h"
#include "runtime_shim/queue/drain.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/svm_list.h"

namespace cuport::runtime {
namespace {

constexpr std::size_t kPieceBytes = 16, kPiecesPerItem = 4, kGroupSize = 256;

// A piece is 16 bytes of a row. Without `from` it is filled.
constexpr std::string_view kSource = R"(
#define AT(type, address) ((__global type*)(address))
void move_piece(ulong x, ulong to, ulong to_row, ulong to_slice, ulong from, ulong from_row,
                ulong from_slice, ulong original, ulong value, ulong width, ulong height,
                ulong depth) {
  ulong y = 0, z = 0;
  if (height * depth > 1) {
    const ulong pieces = (width + 15) / 16, row = x / pieces;
    x %= pieces, y = row % height, z = row / height;
  }
  x *= 16;
  if (x >= width || z >= depth) return;
  to += z * to_slice + y * to_row + x;
  if (from) from += z * from_slice + y * from_row + x;
  if (original) original += x;
  const uint bytes = min(width - x, (ulong)16);
  if (bytes == 16 && (to | from | original) % 16 == 0) {
    const uint4 piece = from ? *AT(uint4, from) : (uint4)((uint)value);
    const uint4 change = original ? piece ^ *AT(uint4, original) : (uint4)(~0u);
    if (!(change.x | change.y | change.z | change.w)) return;
    if (all(as_uchar16(change) != (uchar16)0)) {
      *AT(uint4, to) = piece;
      return;
    }
  }
  for (uint i = 0; i < bytes; ++i) {
    const uchar byte = from ? AT(uchar, from)[i] : (uchar)(value >> i % 4 * 8);
    if (!original || byte != AT(uchar, original)[i]) AT(volatile uchar, to)[i] = byte;
  }
}
__kernel void move_box(ulong to, ulong to_row, ulong to_slice, ulong from, ulong from_row,
                       ulong from_slice, ulong original, ulong value, ulong width, ulong height,
                       ulong depth) {
  for (uint i = 0; i < PIECES; ++i)
    move_piece(((ulong)get_group_id(0) * PIECES + i) * get_local_size(0) + get_local_id(0), to,
               to_row, to_slice, from, from_row, from_slice, original, value, width, height, depth);
}
)";

std::string build_options() { return "-DPIECES=" + std::to_string(kPiecesPerItem); }

struct CopyKernel {
  ClKernel kernel;
  SvmDeclaration declared;
  HeldArguments arguments;
};

void move_box(Queue& queue, const Strided& to, const Strided& from, const void* original,
              std::uint32_t value, const cudaExtent& box) {
  Device& device = queue.device();
  ClKernel& kernel = device.state<CopyKernel>().kernel;
  if (!kernel) {
    const BuildPause pause(queue);
    prepare_copy_kernel(device);
    queue.follow_default_rules();
  }
  if (device.capabilities().is_cpu) drain_at_exit();
  if (device.capabilities().quirks.orders_by_memory)
    declare_all_svm(device, kernel.get(), device.state<CopyKernel>().declared);
  const auto number = [](const void* address) { return reinterpret_cast<cl_ulong>(address); };
  HeldArguments& held = device.state<CopyKernel>().arguments;
  cl_uint position = 0;
  for (const cl_ulong argument :
       {number(to.start), to.row_pitch, to.slice_pitch, number(from.start), from.row_pitch,
        from.slice_pitch, number(original), cl_ulong{value}, box.width, box.height, box.depth})
    check(held.set(kernel.get(), position++, sizeof argument, &argument), "copy memory");
  const std::size_t pieces = (box.width + kPieceBytes - 1) / kPieceBytes * box.height * box.depth;
  const std::size_t group = std::min(kGroupSize, device.capabilities().max_group_size);
  const std::size_t items =
      (pieces + group * kPiecesPerItem - 1) / (group * kPiecesPerItem) * group;
  if (items == 0) return;
  check(enqueue_kernel(queue.handle(), kernel.get(), {&items, 1}, &group), "copy memory");
}

} // namespace

void prepare_copy_kernel(Device& device) {
  ClKernel& kernel = device.state<CopyKernel>().kernel;
  const ResourceLock lock(&kernel);
  if (kernel) return;
  kernel = make_kernel(build_program(device, kSource, build_options()).program, "move_box");
}

void compile_copy_kernel(const Capabilities& device) {
  compile_early(device, kSource, build_options());
}

bool has_copy_kernel(Device& device) {
  return static_cast<bool>(device.state<CopyKernel>().kernel);
}

void copy_by_kernel(Queue& queue, const Strided& to, const Strided& from, const cudaExtent& box) {
  move_box(queue, to, from, nullptr, 0, box);
}

void fill_by_kernel(Queue& queue, const Strided& to, FillPattern value, const cudaExtent& box) {
  move_box(queue, to, {}, nullptr, value.word, box);
}

void copy_changes_by_kernel(Queue& queue, void* to, const void* from, const void* original,
                            std::size_t bytes) {
  move_box(queue, {to}, {from}, original, 0, {bytes, 1, 1});
}

} // namespace cuport::runtime
