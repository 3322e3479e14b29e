#include "runtime_shim/kernels/stalls.h"

#include "support/never_destroyed.h"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

namespace cuport::runtime {
namespace {

// In seconds. Where the host shares the memory, it may merely be slow to answer.
constexpr unsigned kPatience = 3, kPatienceWithHost = 30;

// As note_wait lays it out.
struct Board {
  std::atomic<std::uint32_t> has_moved, line, awaits_own_store;
  std::array<std::atomic<std::uint32_t>, 1024> blocks; // A hash set, in which 0 is no block.
};

struct Watched {
  Board board;
  std::string title;
  std::size_t blocks = 0; // The most that any launch has had.
  bool shares_memory = false;
};

// The kernels of one device.
struct Watch {
  std::map<const module::Kernel*, Watched> kernels;
  unsigned stalled_seconds = 0;
};

// Not under the runtime's lock, whose holder may be waiting for the stalled device.
struct Watches {
  std::mutex mutex;
  std::map<const Capabilities*, Watch> by_device;
};

[[noreturn]] void stop_stalled(const Capabilities& device, const Watched& kernel) {
  const std::string units = std::to_string(device.compute_units);
  const bool lacks_blocks = kernel.blocks > device.compute_units && kernel.board.awaits_own_store;
  std::string message = kernel.title + " waits at line " + std::to_string(kernel.board.line) +
                        (lacks_blocks ? " for blocks" : " for work") +
                        " that cannot start: " + device.name + " runs " + units +
                        " blocks at a time, and all of them are waiting. The launch has " +
                        std::to_string(kernel.blocks) + " blocks; have no more wait at once than " +
                        "cudaOccupancyMaxActiveBlocksPerMultiprocessor promises";
  if (device.quirks.vendor == Vendor::Pocl)
    message += ", or give PoCL more threads with POCL_MAX_PTHREAD_COUNT";
  stop_program(message);
}

// Wipes the boards, so that the next look finds only the blocks that are still waiting.
void look_at(const Capabilities& device, Watch& watch) {
  std::size_t waiting = 0;
  bool may_move = false, shares_memory = false;
  const Watched* culprit = nullptr;
  for (auto& [key, kernel] : watch.kernels) {
    Board& board = kernel.board;
    std::size_t count = 0;
    for (auto& block : board.blocks) count += block.load() != 0 && block.exchange(0) != 0;
    may_move |= board.has_moved.exchange(0) != 0;
    if (count == 0) continue;
    // What no block of this kernel can store, the host still may.
    const bool awaits_blocks = board.awaits_own_store && kernel.blocks > count;
    may_move |= kernel.shares_memory && !awaits_blocks;
    shares_memory |= kernel.shares_memory;
    waiting += count;
    culprit = &kernel;
  }
  if (may_move || !culprit || waiting < device.compute_units)
    watch.stalled_seconds = 0;
  else if (++watch.stalled_seconds >= (shares_memory ? kPatienceWithHost : kPatience))
    stop_stalled(device, *culprit);
}

[[noreturn]] void keep_watch() {
  auto& watches = support::never_destroyed<Watches>();
  for (;;) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const std::lock_guard lock(watches.mutex);
    for (auto& [device, watch] : watches.by_device) look_at(*device, watch);
  }
}

} // namespace

std::uintptr_t watch_for_stalls(const LoadedKernel& kernel, std::size_t blocks,
                                bool shares_memory) {
  auto& watches = support::never_destroyed<Watches>();
  const std::lock_guard lock(watches.mutex);
  if (watches.by_device.empty()) std::thread(keep_watch).detach();
  Watched& watched = watches.by_device[&kernel.device().capabilities()].kernels[&kernel.kernel()];
  if (watched.title.empty()) watched.title = kernel.title();
  watched.blocks = std::max(watched.blocks, blocks);
  watched.shares_memory |= shares_memory;
  return reinterpret_cast<std::uintptr_t>(&watched.board);
}

} // namespace cuport::runtime
