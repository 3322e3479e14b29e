// Kernels, their arguments and their launches.
#include "tests/amd/driver/device.h"
#include "tests/amd/driver/footprint.h"
#include "tests/amd/driver/memory.h"
#include "tests/amd/driver/program.h"
#include "tests/amd/driver/queue.h"
#include "tests/amd/gpu/dispatch.h"

#include <algorithm>
#include <numeric>

struct _cl_kernel : gfx::Object {
  const gfx::Signature& signature;
  gfx::CodeObject& code;
  const gfx::Descriptor& descriptor;
  std::vector<gfx::u8> arguments;
  std::vector<size_t> local_sizes; // By parameter, for those that point into local memory.
  std::vector<const void*> declared_svm;
};

namespace gfx {
namespace {

constexpr u32 kDynamicStack = 16384;

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  for (const Signature& each : program->signatures)
    if (each.name == name)
      return created(new _cl_kernel{.signature = each,
                                    .code = *program->code,
                                    .descriptor = program->code->descriptor(each.symbol),
                                    .arguments = std::vector<u8>(each.argument_bytes),
                                    .local_sizes = std::vector<size_t>(each.parameters.size())},
                     status);
  return created<_cl_kernel>(nullptr, status, CL_INVALID_KERNEL_NAME);
}

cl_int set_bytes(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const Parameter& parameter = kernel->signature.parameters.at(index);
  if (size != parameter.size) return CL_INVALID_ARG_SIZE;
  std::memcpy(&kernel->arguments[parameter.offset], value, size);
  return CL_SUCCESS;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (index >= kernel->signature.parameters.size()) return CL_INVALID_ARG_INDEX;
  const std::string& kind = kernel->signature.parameters[index].kind;
  if (kind == "dynamic_shared_pointer") {
    kernel->local_sizes[index] = size;
    return size ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
  }
  if (kind != "global_buffer") return set_bytes(kernel, index, size, value);
  const cl_mem buffer = value ? *static_cast<const cl_mem*>(value) : nullptr;
  const u8* const address = buffer ? buffer->address : nullptr;
  return set_bytes(kernel, index, size, &address);
}

// Puts the dynamic local memory after the static, and returns the size of both. If there is a block
// of arguments, the addresses go into it.
u64 lay_out_local_memory(const _cl_kernel& kernel, u8* arguments) {
  u64 end = kernel.descriptor.local_bytes;
  for (size_t k = 0; k < kernel.local_sizes.size(); ++k) {
    const Parameter& parameter = kernel.signature.parameters[k];
    if (parameter.kind != "dynamic_shared_pointer") continue;
    end += -end & (std::max<u64>(parameter.pointee_alignment, 1) - 1);
    if (arguments) std::memcpy(arguments + parameter.offset, &end, sizeof(u32));
    end += kernel.local_sizes[k];
  }
  return end;
}

struct Shape {
  cl_uint axes;
  Triple origin{}, grid{1, 1, 1}, group{1, 1, 1};
};

cl_int check_shape(const Shape& shape, const Signature& signature) {
  const Triple &group = shape.group, &required = signature.required_shape;
  if (group[0] * group[1] * group[2] > signature.largest_group ||
      (required[0] && required != group))
    return CL_INVALID_WORK_GROUP_SIZE;
  for (int axis = 0; axis < 3; ++axis) {
    if (!group[axis] || shape.grid[axis] % group[axis]) return CL_INVALID_WORK_GROUP_SIZE;
    if (shape.grid[axis] >> 32) return CL_INVALID_GLOBAL_WORK_SIZE;
  }
  return CL_SUCCESS;
}

u64 hidden_argument(const std::string& kind, const Shape& shape) {
  const int axis = kind.back() - 'x';
  if (kind.starts_with("hidden_block_count")) return shape.grid[axis] / shape.group[axis];
  if (kind.starts_with("hidden_group_size")) return shape.group[axis];
  if (kind.starts_with("hidden_global_offset")) return shape.origin[axis];
  return kind == "hidden_grid_dims" ? shape.axes : 0;
}

// The arguments follow it, with some room after them, since kernels read ahead.
Packet* make_packet(const _cl_kernel& kernel, const Shape& shape) {
  auto* const packet = static_cast<Packet*>(allocate(4 * sizeof(Packet) + kernel.arguments.size()));
  u8* const arguments = reinterpret_cast<u8*>(packet + 1);
  std::copy(kernel.arguments.begin(), kernel.arguments.end(), arguments);
  for (const Parameter& parameter : kernel.signature.parameters)
    if (parameter.kind.starts_with("hidden_")) {
      const u64 value = hidden_argument(parameter.kind, shape);
      std::memcpy(arguments + parameter.offset, &value, std::min(parameter.size, sizeof value));
    }
  const Descriptor& descriptor = kernel.descriptor;
  *packet = {.axes = u16(shape.axes),
             .group = {u16(shape.group[0]), u16(shape.group[1]), u16(shape.group[2])},
             .grid = {u32(shape.grid[0]), u32(shape.grid[1]), u32(shape.grid[2])},
             .private_bytes = std::max(descriptor.private_bytes,
                                       descriptor.has_dynamic_stack() ? kDynamicStack : 0),
             .local_bytes = u32(lay_out_local_memory(kernel, arguments)),
             .kernel = &descriptor,
             .arguments = arguments};
  return packet;
}

std::shared_ptr<const Footprint> footprint_of(const _cl_kernel& kernel) {
  std::vector<const void*> pointers;
  for (const Parameter& parameter : kernel.signature.parameters)
    if (parameter.kind == "global_buffer")
      std::memcpy(static_cast<void*>(&pointers.emplace_back()), &kernel.arguments[parameter.offset],
                  sizeof(void*));
  return std::make_shared<Footprint>(kernel.signature.name, pointers, kernel.declared_svm);
}

cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info what, size_t size, const void* value) {
  if (what != CL_KERNEL_EXEC_INFO_SVM_PTRS || size == 0) return CL_INVALID_VALUE;
  const auto* const pointers = static_cast<const void* const*>(value);
  kernel->declared_svm.assign(pointers, pointers + size / sizeof(void*));
  return CL_SUCCESS;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* origin,
              const size_t* grid, const size_t* group, WAITS) {
  const Triple& required = kernel->signature.required_shape;
  Shape shape{axes};
  std::copy_n(grid, axes, shape.grid.begin());
  if (origin) std::copy_n(origin, axes, shape.origin.begin());
  if (group)
    std::copy_n(group, axes, shape.group.begin());
  else
    shape.group = required[0] ? required : Triple{std::gcd(grid[0], size_t{256}), 1, 1};
  if (const cl_int error = check_shape(shape, kernel->signature)) return error;
  if (lay_out_local_memory(*kernel, nullptr) > kLocalMemory) return CL_OUT_OF_RESOURCES;
  const auto footprint = footprint_of(*kernel);
  if (const auto earlier = exchange_last_kernel(queue, footprint))
    footprint->check_order_after(*earlier);
  return enqueue(queue, false, EVENTS, [kernel, footprint, packet = make_packet(*kernel, shape)] {
    footprint->check_before_running();
    footprint->check_reached(dispatch(*packet, kernel->code, kernel->signature.name));
    release(packet);
  });
}

cl_int work_group_info(cl_kernel kernel, cl_device_id, cl_kernel_work_group_info what, ASKED) {
  switch (what) {
  case CL_KERNEL_LOCAL_MEM_SIZE:
    return ANSWER((lay_out_local_memory(*kernel, nullptr) + 127) / 128 * 128);
  case CL_KERNEL_PRIVATE_MEM_SIZE: return ANSWER(u64{kernel->descriptor.private_bytes});
  case CL_KERNEL_WORK_GROUP_SIZE: return ANSWER(kernel->signature.largest_group);
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return ANSWER(u64(kernel->descriptor.lanes()));
  default: return CL_INVALID_VALUE;
  }
}

} // namespace

void add_kernel_calls() {
  calls.clCreateKernel = create_kernel;
  calls.clRetainKernel = calls.clReleaseKernel = kSucceed;
  calls.clSetKernelArg = set_argument;
  calls.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
    return set_bytes(kernel, index, sizeof pointer, &pointer);
  };
  calls.clSetKernelExecInfo = set_exec_info;
  calls.clGetKernelInfo = [](cl_kernel kernel, cl_kernel_info what, ASKED) {
    const auto is_given = [](const Parameter& each) { return !each.kind.starts_with("hidden_"); };
    if (what == CL_KERNEL_NUM_ARGS)
      return ANSWER(cl_uint(std::ranges::count_if(kernel->signature.parameters, is_given)));
    return what == CL_KERNEL_FUNCTION_NAME ? ANSWER.text(kernel->signature.name) : CL_INVALID_VALUE;
  };
  calls.clGetKernelWorkGroupInfo = work_group_info;
  calls.clEnqueueNDRangeKernel = launch;
}

} // namespace gfx
