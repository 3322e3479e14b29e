// What the program has made through the driver and not yet destroyed, as CUPTI tells of it.
//
// Callbacks arrive on any thread, some while the driver holds its locks. So this has a lock of its
// own, which nobody may hold while calling the driver.
#pragma once

#include "verify/cuda/elf.h"
#include "verify/recording/recording.h"

#include <cuda.h>

#include <atomic>
#include <map>
#include <mutex>
#include <ranges>

namespace cuport::cuda {

struct Memory {
  CUcontext context = nullptr;
  recording::Allocation allocation;
};

struct TextureObject {
  CUcontext context = nullptr;
  CUDA_RESOURCE_DESC resource = {};
  CUDA_TEXTURE_DESC settings = {};
  bool has_view = false;
};

// An event behind work that only the host can end: a host function, or a wait for a value.
struct Gate {
  CUcontext context = nullptr;
  CUevent event = nullptr;
  bool has_held = false; // The recorder has given up waiting for it once.
};

struct Resources {
  std::map<std::uint64_t, Memory> memory; // By the address that the program was given.
  std::uint64_t bytes = 0;                // Of all that.
  std::vector<std::uint64_t> new_pinned;  // The device's addresses of these are not known yet.
  std::map<std::uint64_t, TextureObject> textures, surfaces;
  std::map<CUlibrary, const void*> libraries; // And the device code that each was loaded from.
  std::vector<Gate> gates;
  DeviceNames names; // Of all modules together.

  // Of what holds an address from `first` to `last`.
  auto memory_between(std::uint64_t first, std::uint64_t last) {
    auto start = memory.upper_bound(first);
    if (start != memory.begin())
      if (const auto& [address, below] = *std::prev(start); first - address < below.allocation.size)
        --start;
    return std::ranges::subrange(start, memory.upper_bound(last));
  }
};

struct Process {
  std::atomic<bool> is_followed = false; // CUPTI has taken our subscription.
  std::atomic<int> graph_captures = 0;
  std::atomic<unsigned> unloads = 0; // When this changes, handles of functions may be used anew.

  template <class Action> auto with_resources(Action action) {
    const std::lock_guard lock(mutex_);
    return action(resources_);
  }

private:
  std::mutex mutex_;
  Resources resources_;
};

// It is never destroyed, since a program may use CUDA as it exits.
Process& process();

// For a successful call of the driver, whose name is without any "_v2" or "_ptsz".
void track_call(std::string_view name, const void* parameters, CUcontext context);
void forget_context(CUcontext context);

} // namespace cuport::cuda
