#include "runtime_shim/streams/operations.h"

#include "runtime_shim/commands/allocation.h"
#include "runtime_shim/commands/array_copy.h"
#include "runtime_shim/commands/host_call.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/queue/open_devices.h"
#include "runtime_shim/streams/events.h"

namespace cuport::runtime {
namespace {

template <class Kind> Operation stored(Kind command, Device& device = current_device()) {
  return Operation::of(std::make_shared<Kind>(std::move(command)), device);
}

Operation launch_of(const cudaKernelNodeParams& launch) {
  require(!launch.extra);
  return stored(Launch(current_device(), launch.func,
                       shape_of(launch.gridDim, launch.blockDim, launch.sharedMemBytes),
                       launch.kernelParams));
}

Operation copy_of(const cudaMemcpy3DParms& copy) {
  Operation operation = copy.srcArray || copy.dstArray
                            ? stored(texture::ArrayCopy::of_3d(copy, Call::Asynchronous))
                            : stored(Copy(box_at(copy.dstPtr, copy.dstPos, copy.extent),
                                          box_at(copy.srcPtr, copy.srcPos, copy.extent),
                                          copy.extent, copy.kind, Call::Asynchronous));
  operation.parameters.memcpy.copyParams = copy;
  return operation;
}

Operation child_of(const Graph& graph) {
  // Their memory and their conditions would have two owners.
  require(!graph.has(cudaGraphNodeTypeMemAlloc) && !graph.has(cudaGraphNodeTypeMemFree) &&
              !graph.has(cudaGraphNodeTypeConditional),
          cudaErrorNotSupported);
  return {.parameters = {.type = cudaGraphNodeTypeGraph}, .bodies = {graph.clone()}};
}

Operation allocation_of(const cudaMemAllocNodeParams& allocation) {
  require(allocation.bytesize != 0 &&
          allocation.poolProps.location.type == cudaMemLocationTypeDevice);
  Device& device = device_at(allocation.poolProps.location.id);
  return stored(Allocate(device, allocation.bytesize), device);
}

Operation conditional_of(const cudaGraphNodeParams& parameters) {
  constexpr unsigned kMostBodies[] = {2, 1, 1 << 16};
  const cudaConditionalNodeParams& node = parameters.conditional;
  require(static_cast<unsigned>(node.type) < std::size(kMostBodies) && node.size != 0 &&
          node.size <= kMostBodies[node.type]);
  Operation operation{.parameters = parameters, .condition = find_condition(node.handle)};
  operation.device = &operation.condition->value->device;
  while (operation.bodies.size() < node.size) operation.bodies.push_back(Graph::make());
  return operation;
}

} // namespace

Operation operation_of(const cudaGraphNodeParams& parameters) {
  switch (parameters.type) {
  case cudaGraphNodeTypeEmpty: return {};
  case cudaGraphNodeTypeKernel: return launch_of(parameters.kernel);
  case cudaGraphNodeTypeMemcpy: return copy_of(parameters.memcpy.copyParams);
  case cudaGraphNodeTypeMemset: return stored(Fill(parameters.memset, Call::Asynchronous));
  case cudaGraphNodeTypeHost: return stored(HostCall(parameters.host));
  case cudaGraphNodeTypeGraph: return child_of(*find_graph(parameters.graph.graph));
  case cudaGraphNodeTypeWaitEvent:
    return stored(WaitForEvent(find_event(parameters.eventWait.event)));
  case cudaGraphNodeTypeEventRecord: {
    const std::shared_ptr<Event> event = find_event(parameters.eventRecord.event);
    return stored(RecordEvent(event), event->device);
  }
  case cudaGraphNodeTypeMemAlloc: return allocation_of(parameters.alloc);
  case cudaGraphNodeTypeMemFree: return stored(Free(parameters.free.dptr));
  case cudaGraphNodeTypeConditional: return conditional_of(parameters);
  default: throw Error(cudaErrorInvalidValue);
  }
}

cudaGraphNodeParams shown_parameters(Node& node) {
  const Operation& operation = node.operation;
  cudaGraphNodeParams parameters = operation.parameters;
  node.shown_bodies.clear();
  for (const auto& body : operation.bodies) node.shown_bodies.push_back(body->handle());
  if (parameters.type == cudaGraphNodeTypeGraph) parameters.graph.graph = node.shown_bodies.front();
  if (operation.condition) parameters.conditional.phGraph_out = node.shown_bodies.data();
  if (parameters.type != cudaGraphNodeTypeKernel) return parameters;

  const auto* launch = dynamic_cast<const Launch*>(operation.command.get());
  // CUDA answers so for a library's kernels, which the program has not registered.
  if (!launch) throw Error(cudaErrorInvalidDeviceFunction);
  node.shown_addresses.clear();
  node.shown_arguments.clear();
  for (const std::span<const std::byte> value : launch->arguments())
    node.shown_addresses.push_back(
        node.shown_arguments.emplace_back(value.begin(), value.end()).data());
  parameters.kernel.kernelParams = node.shown_addresses.data();
  return parameters;
}

} // namespace cuport::runtime
