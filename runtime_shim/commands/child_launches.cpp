#include "runtime_shim/commands/child_launches.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/commands/reference.h"
#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/kernels/device_services.h"
#include "runtime_shim/memory/synchronize.h"
#include "support/never_destroyed.h"

#include <cuport/device_services.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <mutex>

namespace cuport::runtime {
namespace {

constexpr std::size_t kArgumentAlignment = 16;

struct Child {
  CuportLaunch launch;
  std::vector<std::byte> arguments;
  Unit* parents_unit;
};

// Parents take turns, since a device has one list.
struct Family {
  std::mutex turn;
};

// Of this thread's outermost launch. Children go to its front, so a long chain needs no stack.
constinit thread_local std::list<Child>* pending = nullptr;

void read(Queue& queue, void* to, const std::byte* from, std::size_t bytes) {
  Copy({to}, {from}, {bytes, 1, 1}, cudaMemcpyDeviceToHost, Call::Synchronous).run(queue);
}

std::list<Child> take_children(LoadedKernel& parent, Queue& queue) {
  const AllocationPointer list = service_memory(queue.device(), CUPORT_LAUNCH_LIST_SYMBOL);
  CuportLaunchList header{};
  read(queue, &header, list->start, sizeof header);
  if (header.used == 0) return {};
  std::vector<std::byte> bytes(std::min(header.used, header.capacity));
  read(queue, bytes.data(), list->start + sizeof header, bytes.size());
  Fill({list->start}, 0, {sizeof header.used, 1, 1}, Call::Asynchronous).run(queue);

  std::list<Child> children, tail;
  for (std::span rest(bytes); rest.size() >= sizeof(CuportLaunch);) {
    CuportLaunch launch{};
    std::memcpy(&launch, rest.data(), sizeof launch);
    require(launch.argument_bytes <= rest.size() - sizeof launch, cudaErrorLaunchFailure);
    const std::span arguments = rest.subspan(sizeof launch, launch.argument_bytes);
    (launch.is_tail ? tail : children)
        .push_back({launch, {arguments.begin(), arguments.end()}, &parent.unit()});
    rest = rest.subspan(sizeof launch + arguments.size());
  }
  children.splice(children.end(), tail);
  return children;
}

void run_transfer(const Child& child, Queue& queue) {
  CuportTransfer transfer{};
  require(child.arguments.size() == sizeof transfer, cudaErrorLaunchFailure);
  std::memcpy(&transfer, child.arguments.data(), sizeof transfer);
  const bool copies = child.launch.kernel == kCuportCopy;
  if (!find_place(transfer.to) || (copies && !find_place(transfer.from)))
    throw Error(cudaErrorIllegalAddress, "a kernel asked for a copy or a fill of memory that is "
                                         "not global memory");
  const Strided to = {transfer.to, transfer.to_pitch}, from = {transfer.from, transfer.from_pitch};
  const cudaExtent extent = {transfer.width, transfer.height, 1};
  if (copies)
    Copy(to, from, extent, cudaMemcpyDefault, Call::Asynchronous).run(queue);
  else
    Fill(to, static_cast<int>(transfer.value), extent, Call::Asynchronous).run(queue);
}

void run_child(Child& child, Queue& queue, const RunLaunch& run) {
  if (child.launch.kernel == kCuportCopy || child.launch.kernel == kCuportFill)
    return run_transfer(child, queue);
  const void* const stub = numbered_stub(*child.parents_unit, child.launch.kernel);
  const LoadedKernel& kernel = load_with_sizes(queue.device(), stub);
  std::vector<void*> arguments;
  std::size_t offset = 0;
  for (const std::size_t size : kernel.argument_sizes) {
    require(offset + size <= child.arguments.size(), cudaErrorLaunchFailure);
    arguments.push_back(child.arguments.data() + offset);
    offset += (size + kArgumentAlignment - 1) / kArgumentAlignment * kArgumentAlignment;
  }
  const unsigned *grid = child.launch.grid, *block = child.launch.block;
  try {
    run(stub,
        {{grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}, child.launch.shared_bytes},
        arguments.data());
  } catch (const Error& error) {
    if (*error.what() || error.code() > cudaErrorInvalidConfiguration) throw;
    throw Error(error.code(), "a kernel launched " + kernel.title() +
                                  " with a grid, a block or "
                                  "shared memory beyond the device's limits");
  }
}

// Under CUDA such a launch fails, and programs count on it doing nothing.
bool is_empty(const CuportLaunch& launch) {
  return std::ranges::count(launch.grid, 0U) + std::ranges::count(launch.block, 0U) != 0;
}

} // namespace

void run_with_children(LoadedKernel& parent, Queue& queue, const std::function<void()>& start,
                       const RunLaunch& run) {
  if (pending) {
    start();
    return pending->splice(pending->begin(), take_children(parent, queue));
  }
  std::unique_lock turn(support::never_destroyed<Family>().turn, std::defer_lock);
  {
    const Unlocked unlocked;
    turn.lock();
  }
  std::list<Child> children;
  pending = &children;
  const std::shared_ptr<void> ending(nullptr, [](void*) { pending = nullptr; });
  run_with_children(parent, queue, start, run);
  while (!children.empty()) {
    Child child = std::move(children.front());
    children.pop_front();
    if (!is_empty(child.launch)) run_child(child, queue, run);
  }
  // The next parent may be in another stream, and must find the list empty.
  synchronize(queue);
}

} // namespace cuport::runtime
